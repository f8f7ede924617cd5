"""Runs the driver that HotSpot would choose for a class."""

from verifier.classfile.model import ClassFile, Member
from verifier.drivers.checking import check_method
from verifier.drivers.inference import infer_method
from verifier.findings.fault import Fault
from verifier.findings.traits import traits_of
from verifier.frames.frame import Frame
from verifier.frames.lattice import Lattice
from verifier.rules.state import MethodState


def verify_methods(cls: ClassFile, lattice: Lattice, *, always_infer: bool = False) -> list[MethodState]:
    """The outcome for each method that has code, in file order."""
    if always_infer or not cls.dialect.reads_frames:
        return infer_all(cls, lattice)
    by_frames = check_all(cls, lattice)
    if cls.dialect.old is None or all(state.is_sound() for state in by_frames) or any(map(_is_final, by_frames)):
        return by_frames
    # The old verifier gives a second chance, to the whole class.
    by_code = infer_all(cls, lattice)
    for first, second in zip(by_frames, by_code, strict=True):
        if first.doubts is not None:
            second.doubts = first.doubts | (second.doubts or {})
    return by_code


def check_all(cls: ClassFile, lattice: Lattice) -> list[MethodState]:
    return [checked(cls, method, lattice) for method in cls.methods if method.code is not None]


def infer_all(cls: ClassFile, lattice: Lattice) -> list[MethodState]:
    lattice = lattice.for_inference()
    return [inferred(cls, method, lattice) for method in cls.methods if method.code is not None]


def checked(cls: ClassFile, method: Member, lattice: Lattice) -> MethodState:
    """Take one method that has code up to its first fault, by its declared frames."""
    state = MethodState(cls, method, lattice)
    try:
        check_method(state)
    except Fault as fault:
        state.fail(fault)
    state.drop_frame()
    return state


def inferred(cls: ClassFile, method: Member, lattice: Lattice, trace: dict[int, Frame] | None = None) -> MethodState:
    """The same by the code alone. A `trace` gets the frame before each instruction."""
    state = MethodState(cls, method, lattice)
    try:
        infer_method(state, trace)
    except Fault as fault:
        state.fail(fault)
    state.drop_frame()
    return state


def _is_final(state: MethodState) -> bool:
    """HotSpot would have stopped at an exceeded limit before it met the fault."""
    within_limits = not state.stack_use.is_exceeded() and not state.locals_use.is_exceeded()
    return state.fault is not None and traits_of(state.fault.rule).ends_checking and within_limits
