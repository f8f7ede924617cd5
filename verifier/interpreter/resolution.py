"""Loads classes for a run, and finds the field or method that a reference means (JVMS 5.3, 5.4)."""

from collections.abc import Callable
from typing import Final, final

from mypy_extensions import i64

from verifier.classfile import access
from verifier.classfile.model import ClassFile, Member
from verifier.classfile.symbols import text_of
from verifier.interpreter.code import Body, Constants, Native, Site
from verifier.interpreter.signals import Stop, missing, not_modelled
from verifier.interpreter.types import OBJECT, Type, Types
from verifier.interpreter.values import Value, zero_of
from verifier.interpreter.world import World

# Marks a static member among those that the model gives for a class.
STATIC_PREFIX: Final = "static "
_UNMODELLED_IN_OBJECT: Final = ("wait", "notify", "notifyAll", "finalize")

LINKED: Final = 0
INITIALIZED: Final = 1
FAILED: Final = 2


@final
class Field:
    """An instance field has a `slot` in each object; a static one holds its `value`."""

    def __init__(self, owner: "RuntimeClass", slot: i64, value: Value) -> None:
        self.owner: Final = owner
        self.slot: Final = slot
        self.is_static: Final = slot < 0
        self.value = value


@final
class Method:
    """Either a class file's `member`, or a `native` of the model."""

    def __init__(
        self, owner: "RuntimeClass", key: str, flags: i64, member: Member | None, native: Native | None
    ) -> None:
        self.owner: Final = owner
        self.key: Final = key
        self.flags: Final = flags
        self.is_static: Final = flags & access.STATIC != 0
        self.is_private: Final = flags & access.PRIVATE != 0
        self.is_abstract: Final = flags & access.ABSTRACT != 0
        self.member: Final = member
        self.native: Final = native
        self._body: Body | None = None

    def body(self) -> Body:
        if self._body is None:
            member, constants = self.member, self.owner.constants
            if member is None or constants is None or member.code is None:
                why = member.fault.message if member and member.fault else "it is native"
                raise Stop(f"{self.owner.type.name}.{self.key} has no code to run: {why}")
            self._body = Body(constants, member, member.code)
        return self._body

    def can_override(self, other: "Method") -> bool:
        if self.is_private or self.is_static:
            return False
        if other.flags & (access.PUBLIC | access.PROTECTED):
            return True
        return self.owner.type.name.rpartition("/")[0] == other.owner.type.name.rpartition("/")[0]


@final
class RuntimeClass:
    """One without `constants` belongs to the platform, and has only the members that the model gives."""

    def __init__(self, type: Type, parent: "RuntimeClass | None", is_interface: bool) -> None:
        self.type: Final = type
        self.parent: Final = parent
        self.is_interface: Final = is_interface
        # This class and its superclasses, upwards; and every interface that it has, however indirectly.
        self.chain: list[RuntimeClass] = []
        self.interfaces: Final[list[RuntimeClass]] = []
        self.constants: Constants | None = None
        self.fields: Final[dict[str, Field]] = {}
        self.methods: Final[dict[str, Method]] = {}
        self.blank: Final[list[Value]] = [] if parent is None else parent.blank.copy()
        self.selected: Final[dict[Site, Method]] = {}
        self.state: i64 = LINKED

    def define_from(self, cls: ClassFile) -> None:
        self.constants = Constants(cls, self.type.types)
        for field in cls.fields:
            zero = zero_of(self.type.types.of(text_of(field.descriptor)).tag)
            self.fields[field_key(field)] = Field(self, -1 if field.is_static() else len(self.blank), zero)
            if not field.is_static():
                self.blank.append(zero)
        for method in cls.methods:
            self.methods[method.label()] = Method(self, method.label(), method.flags, method, None)

    def define_natives(self, natives: dict[str, Native]) -> None:
        for marked, native in natives.items():
            key = marked.removeprefix(STATIC_PREFIX)
            flags = access.PUBLIC if key == marked else access.PUBLIC | access.STATIC
            self.methods[key] = Method(self, key, flags, None, native)

    def has_default_methods(self) -> bool:
        return any(not method.is_abstract and not method.is_static for method in self.methods.values())


def field_key(field: Member) -> str:
    return f"{text_of(field.name)}:{text_of(field.descriptor)}"


@final
class Linker:
    """`load` gives None for a class of the platform, whose members then come from `model`."""

    def __init__(
        self,
        world: World,
        types: Types,
        load: Callable[[str], ClassFile | None],
        model: Callable[[Type], dict[str, Native]],
    ) -> None:
        self._world: Final = world
        self._types: Final = types
        self._load: Final = load
        self._model: Final = model
        self._loading: Final[set[Type]] = set()
        self.classes: Final[dict[Type, RuntimeClass]] = {}

    def link(self, type: Type) -> RuntimeClass:
        linked = self.classes.get(type)
        if linked is None:
            if type in self._loading:
                raise self._world.error("ClassCircularityError", type.name)
            self._loading.add(type)
            try:
                linked = self.define(type, None if type.component is not None else self._load(type.name))
            finally:
                self._loading.remove(type)
        return linked

    def define(self, type: Type, cls: ClassFile | None) -> RuntimeClass:
        lineage = type.lineage()
        if lineage is None:
            raise missing(type)
        parent = None if lineage.superclass is None else self.link(self._types.named(lineage.superclass))
        linked = RuntimeClass(type, parent, lineage.is_interface)
        linked.chain = [linked] if parent is None else [linked, *parent.chain]
        interfaces = [] if parent is None else parent.interfaces.copy()
        for name in lineage.interfaces:
            interface = self.link(self._types.named(name))
            interfaces += [*interface.interfaces, interface]
        linked.interfaces.extend(dict.fromkeys(interfaces))
        if cls is None:
            linked.define_natives(self._model(type))
        else:
            linked.define_from(cls)
        self.classes[type] = linked
        return linked

    def field(self, site: Site) -> Field:
        owner = self.link(site.owner)
        for holder in [owner, *owner.interfaces, *owner.chain[1:]]:
            if site.key in holder.fields:
                return holder.fields[site.key]
            # The model gives a constant as a method that makes its value.
            maker = holder.methods[site.key].native if site.key in holder.methods else None
            if maker is not None:
                holder.fields[site.key] = Field(holder, -1, maker([]))
                return holder.fields[site.key]
        raise self._absent(owner, site, "NoSuchFieldError")

    def resolve(self, site: Site) -> Method | None:
        """None where only the platform can have declared it, as with an interface's abstract method."""
        owner = self.link(site.owner)
        for holder in [owner] if site.is_constructor else owner.chain:
            if site.key in holder.methods:
                return holder.methods[site.key]
        inherited = [] if site.is_constructor else self._inherited(owner, site.key)
        if inherited:
            return inherited[0]
        if not _may_be_unmodelled(owner, site):
            raise self._world.error("NoSuchMethodError", str(site))
        return None

    def select(self, start: RuntimeClass, site: Site, resolved: Method | None) -> Method:
        """The implementation that an instance of `start` has (JVMS 5.4.6)."""
        for holder in start.chain:
            method = holder.methods.get(site.key)
            if method is not None and (method is resolved or method.can_override(resolved or method)):
                return method
        defaults = [method for method in self._inherited(start, site.key) if not method.is_abstract]
        if len(defaults) > 1:
            raise self._world.error("IncompatibleClassChangeError", f"Conflicting default methods: {site}")
        if not defaults:
            raise self._absent(start, site, "AbstractMethodError")
        return defaults[0]

    def _inherited(self, start: RuntimeClass, key: str) -> list[Method]:
        """The declarations in its interfaces that none of the others overrides."""
        declared = [holder.methods[key] for holder in start.interfaces if key in holder.methods]
        visible = [method for method in declared if not method.is_static and not method.is_private]
        return [method for method in visible if not any(method.owner in other.owner.interfaces for other in visible)]

    def _absent(self, start: RuntimeClass, site: Site, error: str) -> Exception:
        return not_modelled(str(site)) if _may_be_unmodelled(start, site) else self._world.error(error, str(site))


def _may_be_unmodelled(start: RuntimeClass, site: Site) -> bool:
    holders = [start] if site.is_constructor else start.chain + start.interfaces
    return site.name in _UNMODELLED_IN_OBJECT or any(
        holder.constants is None and holder.type.name != OBJECT for holder in holders
    )
