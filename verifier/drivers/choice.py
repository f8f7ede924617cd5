"""Runs the driver that HotSpot would choose for a class."""

from verifier.classfile.model import ClassFile, Member
from verifier.classfile.versions import JAVA_6
from verifier.drivers.checking import check_method
from verifier.drivers.inference import infer_method
from verifier.findings.fault import Fault
from verifier.findings.traits import traits_of
from verifier.frames.lattice import Lattice
from verifier.rules.step import Step


def verify_methods(cls: ClassFile, lattice: Lattice, always_infer: bool = False) -> list[Step]:
    """The outcome for each method that has code, in file order. `lattice` must not be legacy."""
    if cls.major < JAVA_6 or always_infer:
        return _analyse_all(cls, lattice.as_legacy() if cls.major <= JAVA_6 else lattice, True)
    checked = _analyse_all(cls, lattice, False)
    if cls.major > JAVA_6 or all(step.is_sound() for step in checked) or any(map(_is_final, checked)):
        return checked
    # Version 50 gets a second chance from the old verifier, for the whole class.
    inferred = _analyse_all(cls, lattice.as_legacy(), True)
    for first, second in zip(checked, inferred, strict=True):
        if first.doubts is not None:
            second.doubts = first.doubts | (second.doubts or {})
    return inferred


def analyse(cls: ClassFile, method: Member, lattice: Lattice, infer: bool, trace: bool = False) -> Step:
    """Take one method that has code up to its first fault."""
    assert method.code is not None
    step = Step(cls, method, method.code, lattice)
    if trace:
        step.trace = {}
    try:
        if infer:
            infer_method(step)
        else:
            check_method(step)
    except Fault as fault:
        step.fail(fault)
    if not trace:
        step.drop_frame()
    return step


def _analyse_all(cls: ClassFile, lattice: Lattice, infer: bool) -> list[Step]:
    return [analyse(cls, method, lattice, infer) for method in cls.methods if method.code is not None]


def _is_final(step: Step) -> bool:
    """HotSpot would have stopped at an exceeded limit before it met the fault."""
    within_limits = not step.stack_use.is_exceeded() and not step.locals_use.is_exceeded()
    return step.fault is not None and traits_of(step.fault.rule).ends_checking and within_limits
