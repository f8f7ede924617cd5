"""The world of `verify run`: a real heap, real calls, and classes initialized on first use."""

from collections.abc import Callable
from typing import Final, NamedTuple, Protocol, final

from mypy_extensions import i64

from verifier.classfile import access, tables
from verifier.classfile import opcodes as op
from verifier.classfile import pool as tags
from verifier.classfile.decoder import Instruction
from verifier.classfile.describing import describe_constant
from verifier.classfile.model import ClassFile
from verifier.classfile.symbols import symbol_of
from verifier.interpreter import budget as costs
from verifier.interpreter import utf16
from verifier.interpreter.budget import Allowance, Budget
from verifier.interpreter.code import Body, Constants, Native, Site
from verifier.interpreter.execution import step
from verifier.interpreter.frame import Frame
from verifier.interpreter.resolution import (
    FAILED,
    INITIALIZED,
    Field,
    Linker,
    Method,
    RuntimeClass,
    field_key,
)
from verifier.interpreter.signals import Thrown, missing, not_modelled
from verifier.interpreter.throwables import CAUSE, MAX_TRACE_LENGTH, Details, Place, details_of
from verifier.interpreter.types import REFERENCE, STRING, Lineage, Type, Types
from verifier.interpreter.values import NULL, Instance, Value, zero_of
from verifier.interpreter.world import World


class Library(NamedTuple):
    """`lineage` gives None for a missing class; `load` does so for one of the platform too."""

    lineage: Callable[[str], Lineage | None]
    load: Callable[[str], ClassFile | None]


class Console(NamedTuple):
    """What System.out and System.err write with. Each is given UTF-16 units."""

    out: Callable[[str], None]
    err: Callable[[str], None]


class Platform(Protocol):
    def members(self, machine: "Machine", type: Type) -> dict[str, Native]: ...

    def call_site(self, machine: "Machine", constants: Constants, index: int) -> Native: ...


class Watcher(Protocol):
    """Sees a run as it goes. The last of `frames` is the one concerned."""

    def entered(self, frames: list[Frame]) -> None: ...

    def stepped(self, frames: list[Frame], instruction: Instruction, caught: Instance | None) -> None: ...

    def unwound(self, frames: list[Frame], throwable: Instance) -> None: ...


@final
class Machine(World):
    """After a Violation or a Stop, `frames` still says where it happened."""

    def __init__(
        self,
        library: Library,
        platform: Platform,
        console: Console,
        allowance: Allowance,
        watcher: Watcher | None,
    ) -> None:
        self.types: Final = Types(library.lineage)
        self.frames: Final[list[Frame]] = []
        self.console: Final = console
        self._platform: Final = platform
        self._watcher: Final = watcher
        self._frame_slots: i64 = 0
        self._native_calls: i64 = 0
        self._identities: i64 = 0
        # Objects of which there is one for each key: interned strings, classes, small boxes.
        self.canonical: Final[dict[tuple[str, object], Instance]] = {}
        self.budget: Final = Budget(allowance, self._roots)
        self.linker: Final = Linker(self, self.types, library.load, self._members)

    def _members(self, type: Type) -> dict[str, Native]:
        return self._platform.members(self, type)

    def _roots(self) -> list[Value]:
        roots: list[Value] = list(self.canonical.values())
        for frame in self.frames:
            roots += frame.locals + frame.stack
        for linked in self.linker.classes.values():
            roots += [field.value for field in linked.fields.values()]
        return roots

    # Calls

    def call(self, method: Method, arguments: list[Value]) -> Value:
        if method.native is not None:
            return self._call_native(method.native, arguments)
        if method.is_abstract:
            raise self.error("AbstractMethodError", f"{method.owner.type.name}.{method.key}")
        frame = self._enter(method.body(), arguments)
        try:
            result = self._run(frame)
        except Thrown as thrown:
            if self._watcher is not None:
                self._watcher.unwound(self.frames, thrown.throwable)
            self._leave()
            raise thrown.with_traceback(None) from None
        self._leave()
        return result

    def _call_native(self, native: Native, arguments: list[Value]) -> Value:
        self._check_room(0)
        self.budget.count_work(costs.NATIVE_CALL_BYTES)
        self._native_calls += 1
        try:
            return native(arguments)
        except RecursionError:
            raise self.error("StackOverflowError") from None
        finally:
            self._native_calls -= 1

    def _check_room(self, slots: i64) -> None:
        depth = len(self.frames) + self._native_calls
        if depth >= costs.MAX_CALL_DEPTH or self._frame_slots + slots > costs.MAX_FRAME_SLOTS:
            raise self.error("StackOverflowError")

    def _enter(self, body: Body, arguments: list[Value]) -> Frame:
        size = body.code.max_stack + body.code.max_locals
        self._check_room(size)
        self.budget.count_work(size)
        frame = Frame(body, body.code.max_stack, body.code.max_locals)
        self.frames.append(frame)
        self._frame_slots += size
        frame.receive(arguments)
        if self._watcher is not None:
            self._watcher.entered(self.frames)
        return frame

    def _leave(self) -> None:
        frame = self.frames.pop()
        self._frame_slots -= len(frame.stack) + len(frame.locals)

    def _run(self, frame: Frame) -> Value:
        while frame.result is None:
            instruction = frame.instruction
            self.budget.count_instruction()
            caught = step(frame, self)
            if self._watcher is not None:
                self._watcher.stepped(self.frames, instruction, caught)
        return frame.result

    def invoke(self, operation: i64, site: Site, arguments: list[Value]) -> Value:
        if site.target is None:
            site.target = self.linker.resolve(site)
        resolved = site.target if isinstance(site.target, Method) else None
        if resolved is not None and resolved.is_static != (operation == op.INVOKESTATIC):
            raise self._wrong_kind(site, resolved.is_static)
        if operation == op.INVOKESTATIC or site.is_constructor:
            if resolved is None:
                raise not_modelled(str(site))
            self.initialize(resolved.owner)
            return self.call(resolved, arguments)
        receiver = self.instance(arguments[0])
        if resolved is not None and resolved.is_private:
            return self.call(resolved, arguments)
        start = self._start_of_super_call(site) if operation == op.INVOKESPECIAL else receiver.type
        return self.call(self._select(self.linker.link(start), site, resolved), arguments)

    def _start_of_super_call(self, site: Site) -> Type:
        caller = self.linker.link(self.frames[-1].body.site.owner)
        names_a_superclass = caller.parent is not None and self.linker.link(site.owner) in caller.parent.chain
        return caller.parent.type if caller.parent is not None and names_a_superclass else site.owner

    def _select(self, start: RuntimeClass, site: Site, resolved: Method | None) -> Method:
        method = start.selected.get(site)
        if method is None:
            if not start.type.is_subtype_of(site.owner):
                lacks = f"does not implement the requested interface {site.owner.java_name()}"
                raise self.error("IncompatibleClassChangeError", f"Class {start.type.java_name()} {lacks}")
            method = start.selected[site] = self.linker.select(start, site, resolved)
        return method

    def site(self, owner: str, name: str, descriptor: str) -> Site:
        return Site(self.types.named(owner), name, symbol_of(descriptor))

    def invoke_dynamic(self, constants: Constants, index: int, arguments: list[Value]) -> Value:
        target = constants.call_sites.get(index)
        if target is None:
            target = constants.call_sites[index] = self._platform.call_site(self, constants, index)
        return self._call_native(target, arguments)

    def _wrong_kind(self, site: Site, is_static: bool) -> Thrown:
        return self.error("IncompatibleClassChangeError", f"{site} is {'' if is_static else 'not '}static")

    # Classes (JVMS 5.5)

    def resolve(self, type: Type) -> Type:
        named = type.innermost()
        if named.tag == REFERENCE and named.lineage() is None:
            raise missing(named)
        return type

    def initialize(self, linked: RuntimeClass) -> None:
        if linked.state == INITIALIZED:
            return
        if linked.state == FAILED:
            raise self.error("NoClassDefFoundError", f"Could not initialize class {linked.type.java_name()}")
        linked.state = INITIALIZED
        try:
            self._run_initializers(linked)
        except Thrown as thrown:
            linked.state = FAILED
            if thrown.throwable.type.is_subtype_of(self.types.named("java/lang/Error")):
                raise
            wrapper = self.error("ExceptionInInitializerError")
            details_of(wrapper.throwable).values[CAUSE] = thrown.throwable
            raise wrapper from None

    def _run_initializers(self, linked: RuntimeClass) -> None:
        constants = linked.constants
        if constants is None:
            return
        for field in constants.cls.fields:
            index = tables.constant_value(constants.cls, field)
            if index is not None:
                linked.fields[field_key(field)].value = self.constant(constants, index)
        if linked.parent is not None and not linked.is_interface:
            self.initialize(linked.parent)
            for interface in linked.interfaces:
                if interface.has_default_methods():
                    self.initialize(interface)
        if "<clinit>()V" in linked.methods:
            self.call(linked.methods["<clinit>()V"], [])

    def constant(self, constants: Constants, index: int) -> Value:
        value = constants.values.get(index)
        if value is None:
            value = constants.values[index] = constants.number(index) or self._reference(constants, index)
        return value

    def _reference(self, constants: Constants, index: int) -> Value:
        tag = constants.pool.expect(index, tags.LOADABLE, "ldc")
        if tag == tags.STRING:
            return self.canonical_object(STRING, utf16.split_pairs(constants.pool.text(index)))
        if tag == tags.CLASS:
            return self.canonical_object("java/lang/Class", self.resolve(constants.type(index)))
        raise not_modelled(f"the {tags.TAG_NAMES[tag]} constant {describe_constant(constants.pool, index)}")

    # Objects

    def make(self, type: Type, slots: list[Value], state: object = None) -> Instance:
        self.budget.reserve(costs.size_of(slots, state))
        return Instance(type, slots, state)

    def string(self, text: str) -> Instance:
        """`text` is in UTF-16 units, one to a character."""
        return self.make(self.types.named(STRING), [], text)

    def canonical_object(self, name: str, state: object) -> Instance:
        if (name, state) not in self.canonical:
            self.canonical[name, state] = self.make(self.types.named(name), [], state)
        return self.canonical[name, state]

    def identity_hash(self, instance: Instance) -> int:
        if instance.identity == 0:
            self._identities += 1
            instance.identity = self._identities * 0x4F1BBCDD & 0x7FFFFFFF
        return instance.identity

    def instance(self, reference: Value) -> Instance:
        if not isinstance(reference, Instance):
            raise self.error("NullPointerException")
        return reference

    def allocate(self, type: Type) -> Instance:
        linked = self.linker.link(type)
        if linked.constants is not None and linked.constants.cls.flags & (access.ABSTRACT | access.INTERFACE):
            raise self.error("InstantiationError", type.java_name())
        self.initialize(linked)
        return self.make(type, linked.blank.copy())

    def error(self, name: str, message: str | None = None) -> Thrown:
        details = Details(self.trace(), NULL if message is None else self.string(message))
        return Thrown(self.make(self.types.named(name if "/" in name else f"java/lang/{name}"), [], details))

    def trace(self) -> list[Place]:
        """The innermost call comes first."""
        return [Place(frame.body, frame.instruction.offset) for frame in self.frames[:~MAX_TRACE_LENGTH:-1]]

    def _field(self, site: Site, is_static: bool) -> Field:
        if not isinstance(site.target, Field):
            site.target = self.linker.field(site)
        field = site.target
        if field.is_static != is_static:
            raise self._wrong_kind(site, field.is_static)
        if is_static:
            self.initialize(field.owner)
        return field

    def get_field(self, site: Site, holder: Value | None) -> Value:
        field = self._field(site, holder is None)
        return field.value if holder is None else self.instance(holder).slots[field.slot]

    def put_field(self, site: Site, holder: Value | None, value: Value) -> None:
        field = self._field(site, holder is None)
        if field.owner.constants is None:
            raise self.error("IllegalAccessError", f"{site} is final")
        if holder is None:
            field.value = value
        else:
            self.instance(holder).slots[field.slot] = value

    def cast(self, instance: Instance, type: Type) -> Value:
        source, target = instance.type.java_name(), type.java_name()
        source_home, target_home = self._home(instance.type), self._home(type)
        homes = f"{source} is in {source_home}; {target} is in {target_home}"
        if source_home == target_home:
            homes = f"{source} and {target} are in {source_home}"
        raise self.error("ClassCastException", f"class {source} cannot be cast to class {target} ({homes})")

    def _home(self, type: Type) -> str:
        if type.innermost().tag == REFERENCE and self.linker.link(type.innermost()).constants is not None:
            return "unnamed module of loader 'app'"
        return "module java.base of loader 'bootstrap'"

    def lock(self, reference: Value, change: i64) -> None:
        instance = self.instance(reference)
        if instance.locks + change < 0:
            raise self.error("IllegalMonitorStateException", "current thread is not owner")
        instance.locks += change

    # Arrays

    def new_array(self, type: Type, lengths: list[int]) -> Instance:
        count, size = 1, 0
        for length in lengths:
            if length < 0:
                raise self.error("NegativeArraySizeException", str(length))
            size += count * (costs.OBJECT_BYTES + costs.SLOT_BYTES * length)
            count *= length
        self.budget.reserve(size)
        return _blank_array(type, lengths)

    def array_length(self, array: Value) -> int:
        return len(self.instance(array).slots)

    def _elements(self, array: Value, index: int) -> list[Value]:
        elements = self.instance(array).slots
        if not 0 <= index < len(elements):
            message = f"Index {index} out of bounds for length {len(elements)}"
            raise self.error("ArrayIndexOutOfBoundsException", message)
        return elements

    def get_element(self, array: Value, index: int, tag: i64) -> Value:
        return self._elements(array, index)[index]

    def put_element(self, array: Value, index: int, value: Value) -> None:
        elements = self._elements(array, index)
        if isinstance(value, Instance) and not value.type.is_subtype_of(self.instance(array).type.element()):
            raise self.error("ArrayStoreException", value.type.java_name())
        elements[index] = value


def _blank_array(type: Type, lengths: list[int]) -> Instance:
    if len(lengths) == 1:
        return Instance(type, [zero_of(type.element().tag)] * lengths[0])
    return Instance(type, [_blank_array(type.element(), lengths[1:]) for _ in range(lengths[0])])
