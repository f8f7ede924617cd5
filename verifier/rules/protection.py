"""A protected member of a superclass in another package is reached only through this class (JVMS 4.10.1.8)."""

from typing import Final

from mypy_extensions import i64

from verifier.classfile import access, pool
from verifier.classfile.header import ABSENT
from verifier.classfile.symbols import INIT, OBJECT, intern, pair, text_of
from verifier.findings.fault import Fault
from verifier.frames import types
from verifier.frames.types import Type
from verifier.loading.hierarchy import LoadedClass
from verifier.rules.step import Step

_CLONE: Final = intern(b"clone")


def check_protected(step: Step, index: i64, receiver: Type) -> None:
    """`receiver` has just been popped."""
    subject = step.lattice.subject
    if subject is None or receiver == subject.name:
        return
    owner = step.lattice.superclass_named(step.pool.owner(index))
    if owner is None or (step.legacy and subject.is_interface()):  # To the old verifier, it has no superclass.
        return
    name = step.pool.member_name(index)
    key = pair(name, step.pool.descriptor(index))
    step.work += owner.depth
    declarer = owner.declarer_of(key)
    if declarer is None or declarer.header.flags_of(key) & access.PROTECTED == 0:
        return
    if subject.shares_package_with(declarer):
        return
    if step.pool.tag(index) == pool.FIELDREF and not step.legacy and _hidden_by_constant(owner, declarer, key):
        return
    if name == _CLONE and owner.name == OBJECT and types.is_array(receiver):
        return
    # Any object passes for an interface, but the type checker makes an exception here for Object itself.
    if receiver != OBJECT and step.accepts(subject.name, receiver):
        return
    raise _violation(step, declarer, text_of(name), types.describe(receiver))


def _hidden_by_constant(owner: LoadedClass, declarer: LoadedClass, key: i64) -> bool:
    """Field resolution tries a class's interfaces before its superclass."""
    ancestor: LoadedClass | None = owner
    while ancestor is not None and ancestor is not declarer:
        for interface in ancestor.interfaces:
            if any(each.header.flags_of(key) != ABSENT for each in [interface, *interface.all_supertypes()]):
                return True
        ancestor = ancestor.superclass
    return False


def _violation(step: Step, declarer: LoadedClass, name: str, found: str) -> Fault:
    expected = text_of(step.cls.name)
    member = f"{text_of(declarer.name)}.{name} is protected and in another package"
    if name == text_of(INIT):
        return Fault("protected-access", f"{member}, so only a constructor's super() may call it")
    message = f"{member}, so {step.instruction()} may use it only on {expected} or a subclass, not on {found}"
    return Fault("protected-access", message, expected=expected, found=found, stack_slot=step.depth)
