# uncompiled
"""Turns what a run does into events of plain data. Looking at a value never runs the program's code."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from verifier.classfile.decoder import Instruction
from verifier.classfile.describing import describe_instruction
from verifier.interpreter import utf16
from verifier.interpreter.code import Body
from verifier.interpreter.frame import Frame
from verifier.interpreter.model.binding import UNBOXED
from verifier.interpreter.model.number_text import primitive_text, real_text
from verifier.interpreter.types import FLOAT, LONG, STRING
from verifier.interpreter.values import BROKEN, SECOND_HALF, UNSET, VOID, Instance, Real, Value, Whole

_MARKS = {UNSET: "-", SECOND_HALF: "^", BROKEN: "!"}
_LONGEST_STRING = 24


class ReturnPoint(NamedTuple):
    method: str
    offset: int


class Call(NamedTuple):
    """`depth` counts the frames beneath. The first frame has nowhere to return to."""

    depth: int
    method: str
    max_stack: int
    locals: list[str]
    returns_to: ReturnPoint | None


class Step(NamedTuple):
    """An instruction, and the frame after it. If it threw, the frame's handler at `handler` is next."""

    depth: int
    offset: int
    instruction: str
    stack: list[str]
    locals: list[str]
    handler: int | None = None


class Return(NamedTuple):
    """`value` is None for a void method. If `is_thrown`, it is a throwable that the frame did not catch."""

    depth: int
    method: str
    value: str | None
    is_thrown: bool
    returns_to: ReturnPoint | None


Event: TypeAlias = Call | Step | Return


def show(value: Value) -> str:
    if isinstance(value, Whole):
        return f"{value.number}{'L' * (value.tag == LONG)}"
    if isinstance(value, Real):
        return real_text(value.number, value.tag == FLOAT) + ("f" if value.tag == FLOAT else "d")
    if not isinstance(value, Instance):
        return _MARKS.get(value) or value.describe()
    name = str(value.type).rpartition("/")[2]
    if value.type.name == STRING and isinstance(value.state, str):
        return f'"{utf16.join_pairs(value.state[:_LONGEST_STRING])}"' + "..." * (len(value.state) > _LONGEST_STRING)
    if value.type.name in UNBOXED and isinstance(value.state, int | float | str):
        return f"{name}({primitive_text(UNBOXED[value.type.name], value.state)})"
    return name.replace("[]", f"[{len(value.slots)}]", 1)


def snapshot(frame: Frame, instruction: Instruction, depth: int = 0, handler: int | None = None) -> Step:
    text = describe_instruction(frame.body.constants.pool, instruction)
    stack, slots = list(map(show, frame.operands())), list(map(show, frame.locals))
    return Step(depth, instruction.offset, text, stack, slots, handler)


class Tracer:
    """`peaks` holds the deepest that each method's operand stack has been."""

    def __init__(self, emit: Callable[[Event], None]) -> None:
        self._emit = emit
        self.peaks: dict[Body, int] = {}

    def entered(self, frames: list[Frame]) -> None:
        frame = frames[-1]
        self.peaks.setdefault(frame.body, 0)
        slots = list(map(show, frame.locals))
        self._emit(Call(len(frames) - 1, str(frame.body.site), len(frame.stack), slots, _return_point(frames)))

    def stepped(self, frames: list[Frame], instruction: Instruction, caught: Instance | None) -> None:
        frame = frames[-1]
        self.peaks[frame.body] = max(self.peaks[frame.body], frame.peak)
        self._emit(snapshot(frame, instruction, len(frames) - 1, caught and frame.instruction.offset))
        if frame.result is not None:
            self._left(frames, frame.result, False)

    def unwound(self, frames: list[Frame], throwable: Instance) -> None:
        self._emit(snapshot(frames[-1], frames[-1].instruction, len(frames) - 1))
        self._left(frames, throwable, True)

    def _left(self, frames: list[Frame], value: Value, is_thrown: bool) -> None:
        shown = None if value is VOID else show(value)
        self._emit(Return(len(frames) - 1, str(frames[-1].body.site), shown, is_thrown, _return_point(frames)))


def _return_point(frames: list[Frame]) -> ReturnPoint | None:
    if len(frames) < 2:
        return None
    caller = frames[-2]
    return ReturnPoint(str(caller.body.site), caller.instruction.offset + caller.instruction.length)
