"""The smallest max_stack and max_locals that HotSpot accepts for a method as it stands."""

from mypy_extensions import i64

from verifier.classfile.decoder import mnemonic, opcode_at
from verifier.classfile.model import ClassFile, Member
from verifier.classfile.versions import JAVA_6
from verifier.drivers.choice import analyse
from verifier.findings.records import Limit
from verifier.frames import extent
from verifier.frames.extent import Extent
from verifier.frames.lattice import Lattice
from verifier.rules.step import Step


def measure(cls: ClassFile) -> list[Step]:
    """An analysis of each method that has code, made without loading any class."""
    blind = Lattice(None, None, False)
    methods = [method for method in cls.methods if method.code is not None]
    if cls.major <= JAVA_6:
        inferred = [analyse(cls, method, blind.as_legacy(), True) for method in methods]
        if cls.major < JAVA_6 or all(step.fault is None for step in inferred):
            return inferred
    return [_measure_by_frames(cls, method, blind) for method in methods]


def _measure_by_frames(cls: ClassFile, method: Member, blind: Lattice) -> Step:
    """Where the frames are missing or wrong, the code alone decides."""
    checked = analyse(cls, method, blind, False)
    return checked if checked.fault is None else analyse(cls, method, blind, True)


def limit_of(step: Step, use: Extent) -> Limit:
    """`use` is the step's `stack_use` or `locals_use`."""
    if step.fault is not None:
        return Limit(use.declared, None)
    offset = setting_offset(use)
    return Limit(use.declared, use.needed(), reason_for(step, use), None if offset == extent.NOWHERE else offset)


def setting_offset(use: Extent) -> i64:
    return use.used_at if _is_set_by_instruction(use) else use.reserved_at


def reason_for(step: Step, use: Extent) -> str:
    """What sets the figure."""
    if use.needed() == 0:
        return ""
    if _is_set_by_instruction(use):
        return f"{mnemonic(opcode_at(step.code, use.used_at))} at {use.used_at}"
    if use.reserved_by == extent.BY_ARGUMENTS:
        return "the arguments"
    if use.reserved_by == extent.BY_DEBUG_TABLE:
        return "the local variable table"
    return f"the {use.reserved_by} at {use.reserved_at}"


def _is_set_by_instruction(use: Extent) -> bool:
    return use.used > use.reserved or (use.used == use.reserved > 0 and use.reserved_by != extent.BY_ARGUMENTS)
