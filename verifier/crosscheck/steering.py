"""A world in which anything can happen that the declared types allow, so that any method can run alone."""

import math
from typing import Final, final

from librt.random import Random
from mypy_extensions import i64

from verifier.classfile import opcodes as op
from verifier.classfile import pool as tags
from verifier.classfile.symbols import text_of
from verifier.interpreter import arithmetic
from verifier.interpreter.code import CALL_SITES, Constants, Site
from verifier.interpreter.frame import Frame
from verifier.interpreter.signals import Thrown
from verifier.interpreter.types import DOUBLE, FLOAT, REFERENCE, STRING, THROWABLE, UNUSABLE, Type, Types
from verifier.interpreter.values import NULL, VOID, Instance, Value, zero_of
from verifier.interpreter.world import World

_WHOLES: Final = [0, 1, 1, 2, 3, 7, -1, -2, 100, 255, 65536, 2**31 - 1, -(2**31), 2**63 - 1, -(2**63)]
_REALS: Final = [0.0, -0.0, 1.0, -1.5, 0.1, 1e10, 1e300, math.inf, math.nan]
_CONSTANT_CLASSES: Final = {
    tags.STRING: STRING,
    tags.CLASS: "java/lang/Class",
    tags.METHOD_TYPE: "java/lang/invoke/MethodType",
    tags.METHOD_HANDLE: "java/lang/invoke/MethodHandle",
}
_ODDS_OF_NULL: Final = 16
_ODDS_OF_THROWING: Final = 8


@final
class Steering(World):
    """Whatever is read from outside the frame is arbitrary, and whatever is written there is forgotten.

    The first time that an instruction runs, a branch goes every way, the other ways in copies of the frame
    that wait in `pending`; and nothing throws that need not, so the code behind it gets its turn.
    """

    def __init__(self, types: Types, seed: i64) -> None:
        self._types: Final = types
        self._random: Final = Random(seed)
        self.pending: Final[list[Frame]] = []
        self.is_first_visit = True

    def arbitrary(self, type: Type) -> Value:
        if type.tag == REFERENCE:
            return NULL if self._random.randrange(_ODDS_OF_NULL) == 0 else Instance(type, [])
        if type.tag == FLOAT or type.tag == DOUBLE:
            return arithmetic.real(type.tag, _REALS[self._random.randrange(len(_REALS))])
        if type.tag == UNUSABLE:
            return VOID
        number = _WHOLES[self._random.randrange(len(_WHOLES))]
        return arithmetic.narrowed(arithmetic.whole(type.tag, number), type)

    def fork_into_handler(self, frame: Frame, target: i64, catch_type: int) -> None:
        """The JVM may throw at any instruction (JVMS 2.10)."""
        caught = frame.body.constants.type(catch_type) if catch_type else self._types.named(THROWABLE)
        fork = frame.copy()
        fork.enter_handler(target, Instance(caught, []))
        self.pending.append(fork)

    def branch(self, frame: Frame, offset: i64) -> i64:
        if self.is_first_visit:
            instruction = frame.instruction
            ways = dict.fromkeys(instruction.targets)
            if instruction.operation != op.TABLESWITCH and instruction.operation != op.LOOKUPSWITCH:
                ways[instruction.offset + instruction.length] = None
            for way in ways:
                if way != offset:
                    fork = frame.copy()
                    fork.go_to(way)
                    self.pending.append(fork)
        return offset

    def _reach(self, reference: Value | None) -> None:
        """Leave the frame, through a reference or statically."""
        if self.is_first_visit:
            return
        if reference is NULL:
            raise self.error("NullPointerException")
        if self._random.randrange(_ODDS_OF_THROWING) == 0:
            raise self.error("RuntimeException" if self._random.randrange(2) == 0 else "Error")

    def error(self, name: str, message: str | None = None) -> Thrown:
        return Thrown(Instance(self._types.named(f"java/lang/{name}"), []))

    def constant(self, constants: Constants, index: int) -> Value:
        tag = constants.pool.expect(index, tags.LOADABLE, "ldc")
        if tag == tags.DYNAMIC:
            return self.arbitrary(self._types.of(text_of(constants.pool.descriptor(index))))
        return constants.number(index) or Instance(self._types.named(_CONSTANT_CLASSES[tag]), [])

    def allocate(self, type: Type) -> Instance:
        return Instance(type, [])

    def get_field(self, site: Site, holder: Value | None) -> Value:
        self._reach(holder)
        return self.arbitrary(site.result)

    def put_field(self, site: Site, holder: Value | None, value: Value) -> None:
        self._reach(holder)

    def invoke(self, operation: i64, site: Site, arguments: list[Value]) -> Value:
        self._reach(None if operation == op.INVOKESTATIC else arguments[0])
        return self.arbitrary(site.result)

    def invoke_dynamic(self, constants: Constants, index: int, arguments: list[Value]) -> Value:
        self._reach(None)
        return self.arbitrary(constants.site(index, CALL_SITES).result)

    def new_array(self, type: Type, lengths: list[int]) -> Instance:
        return Instance(type, [])

    def array_length(self, array: Value) -> int:
        self._reach(array)
        return self._random.randrange(4)

    def get_element(self, array: Value, index: int, tag: i64) -> Value:
        self._reach(array)
        return self.arbitrary(array.type.element()) if isinstance(array, Instance) else zero_of(tag)

    def put_element(self, array: Value, index: int, value: Value) -> None:
        self._reach(array)

    def cast(self, instance: Instance, type: Type) -> Value:
        self._reach(instance)
        return Instance(type, [])

    def lock(self, reference: Value, change: i64) -> None:
        self._reach(reference)
