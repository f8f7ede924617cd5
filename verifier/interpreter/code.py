"""A method's code and its class's constants, decoded once for execution."""

from collections.abc import Callable
from typing import Final, TypeAlias, final

from mypy_extensions import i64

from verifier.classfile import pool as tags
from verifier.classfile.decoder import Instruction, decode
from verifier.classfile.model import ClassFile, Code, Member
from verifier.classfile.names import is_method_descriptor, split_method_descriptor
from verifier.classfile.symbols import INIT, Symbol, text_of
from verifier.interpreter.signals import Violation
from verifier.interpreter.types import DOUBLE, FLOAT, INT, LONG, OBJECT, Type, Types
from verifier.interpreter.values import Real, Value, Whole

Native: TypeAlias = Callable[[list[Value]], Value]

FIELDS: Final = 1 << tags.FIELDREF
METHODS: Final = 1 << tags.METHODREF | 1 << tags.INTERFACE_METHODREF
CALL_SITES: Final = 1 << tags.INVOKE_DYNAMIC


@final
class Site:
    """A field or method as code refers to it. For a field, `result` is its type."""

    def __init__(self, owner: Type, name: str, descriptor: Symbol) -> None:
        self.owner: Final = owner
        self.name: Final = name
        self.is_constructor: Final = name == "<init>"
        is_method = is_method_descriptor(descriptor)
        parameters, result = split_method_descriptor(descriptor) if is_method else ([], text_of(descriptor))
        self.key: Final = name + ("" if is_method else ":") + text_of(descriptor)
        self.parameters: Final = [owner.types.of(parameter) for parameter in parameters]
        self.result: Final = owner.types.of(result)
        # What the world that runs the code has linked it to.
        self.target: object = None

    def __str__(self) -> str:
        return f"{self.owner.name}.{self.key}"


@final
class Constants:
    """A class's constant pool, in terms of run-time types."""

    def __init__(self, cls: ClassFile, types: Types) -> None:
        self.cls: Final = cls
        self.pool: Final = cls.pool
        self.types: Final = types
        self.owner: Final = types.named(text_of(cls.name))
        self._sites: Final[dict[int, Site]] = {}
        self._types: Final[dict[int, Type]] = {}
        # What the world that runs the code has linked its constants and dynamic call sites to.
        self.values: Final[dict[int, Value]] = {}
        self.call_sites: Final[dict[int, Native]] = {}

    def type(self, index: int) -> Type:
        found = self._types.get(index)
        if found is None:
            found = self._types[index] = self.types.named(text_of(self.pool.class_name(index)))
        return found

    def site(self, index: int, kinds: i64) -> Site:
        """A dynamic call site has this class for its owner."""
        tag = self.pool.expect(index, kinds, "this instruction")
        site = self._sites.get(index)
        if site is None:
            owner = self.type(self.pool.first(index)) if tag <= tags.INTERFACE_METHODREF else self.owner
            site = Site(owner, text_of(self.pool.member_name(index)), self.pool.descriptor(index))
            self._sites[index] = site
        return site

    def number(self, index: int) -> Value | None:
        """None for a constant of another kind."""
        tag = self.pool.tag(index)
        if tag == tags.INTEGER or tag == tags.LONG:
            return Whole(INT if tag == tags.INTEGER else LONG, int(self.pool.number(index)))
        if tag == tags.FLOAT or tag == tags.DOUBLE:
            return Real(FLOAT if tag == tags.FLOAT else DOUBLE, float(self.pool.number(index)))
        return None


@final
class Body:
    """A method with code."""

    def __init__(self, constants: Constants, member: Member, code: Code) -> None:
        self.constants: Final = constants
        self.member: Final = member
        self.code: Final = code
        self.site: Final = Site(constants.owner, text_of(member.name), member.descriptor)
        self.must_initialize: Final = member.name == INIT and constants.owner.name != OBJECT
        self.handlers: Final = code.handlers()
        self.instructions: Final = decode(code)
        self._at: Final[list[Instruction | None]] = [None] * code.length
        for instruction in self.instructions:
            self._at[instruction.offset] = instruction

    def instruction_at(self, offset: i64) -> Instruction:
        instruction = self._at[offset] if 0 <= offset < len(self._at) else None
        if instruction is None:
            if offset == len(self._at):
                raise Violation("control runs off the end of the code")
            raise Violation(f"control passes to offset {offset}, where no instruction starts")
        return instruction
