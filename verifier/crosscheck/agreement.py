"""Whether a concrete frame is an instance of an inferred one. Subtyping is the interpreter's own."""

from typing import Final, final

from mypy_extensions import i64

from verifier.classfile.symbols import FIRST_SYMBOL, text_of
from verifier.frames import types as abstract
from verifier.frames.frame import THIS_UNINITIALIZED
from verifier.frames.frame import Frame as InferredFrame
from verifier.interpreter.frame import Frame
from verifier.interpreter.types import DOUBLE, FLOAT, INT, LONG, Type, Types
from verifier.interpreter.values import NULL, SECOND_HALF, THIS, Instance, ReturnAddress, Uninitialized, Value


@final
class Judge:
    def __init__(self, types: Types) -> None:
        self._types: Final = types
        self._classes: Final[dict[int, Type]] = {}

    def mismatch(self, frame: Frame, inferred: InferredFrame | None) -> str | None:
        if inferred is None:
            return "the instruction runs, but inference found no way to reach it"
        if frame.depth != len(inferred.stack):
            return f"the stack has depth {frame.depth}, but depth {len(inferred.stack)} was inferred"
        for slot in range(frame.depth):
            if not self._is_instance(frame.stack[slot], inferred.stack[slot]):
                return _mismatch(f"stack slot {slot}", frame.stack[slot], inferred.stack[slot])
        for slot in range(len(inferred.locals)):
            type = inferred.usable_local(slot)
            if type != abstract.TOP:
                if slot >= len(frame.locals):
                    return f"local {slot} was inferred, but the computed max_locals is {len(frame.locals)}"
                if not self._is_instance(frame.locals[slot], type):
                    return _mismatch(f"local {slot}", frame.locals[slot], type)
        if frame.awaits_super and inferred.flags & THIS_UNINITIALIZED == 0:
            return "`this` is not yet initialized, but was inferred to be"
        return None

    def _is_instance(self, value: Value, type: i64) -> bool:
        if type == abstract.TOP:
            return True
        if isinstance(value, Instance):
            if abstract.is_unknown(type):
                return value.type.component is not None or not abstract.is_array(type)
            return type >= FIRST_SYMBOL and value.type.fits(self._class(type))
        if value is NULL:
            return abstract.is_object(type)
        if value is SECOND_HALF:
            return abstract.is_upper_half(type)
        if isinstance(value, Uninitialized):
            return type == (
                abstract.UNINITIALIZED_THIS if value.offset == THIS else abstract.uninitialized(value.offset)
            )
        if isinstance(value, ReturnAddress):
            return type == abstract.return_address(value.subroutine)
        return (
            (value.tag == INT and type == abstract.INT)
            or (value.tag == LONG and type == abstract.LONG)
            or (value.tag == FLOAT and type == abstract.FLOAT)
            or (value.tag == DOUBLE and type == abstract.DOUBLE)
        )

    def _class(self, symbol: int) -> Type:
        found = self._classes.get(symbol)
        if found is None:
            found = self._classes[symbol] = self._types.named(text_of(symbol))
        return found


def _mismatch(place: str, value: Value, type: i64) -> str:
    return f"{place} holds {value.describe()}, but {abstract.describe(type)} was inferred"
