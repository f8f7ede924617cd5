"""Computes the limits and frames that a class's assembler text leaves out."""

# uncompiled

from collections.abc import Sequence
from typing import NamedTuple

from verifier.assembly.code import DEFAULT_LIMIT, Omissions
from verifier.classfile.model import ClassFile
from verifier.classfile.reader import read_class
from verifier.classfile.stackmap import u2_bytes
from verifier.classfile.versions import JAVA_6
from verifier.classfile.writer import draft_class
from verifier.classpath.source import Source
from verifier.drivers.limits import measure
from verifier.engine.session import Session, Subject
from verifier.findings.fault import Fault
from verifier.repair.changes import FRAMES, Obstacle, differences
from verifier.repair.editing import declarable
from verifier.repair.mending import write_frames

_LIMITS_BEFORE_CODE = 8


class Remark(NamedTuple):
    """Something that was done to a method, or could not be, and that its text does not show."""

    method: str
    offset: int | None
    message: str


class Completion(NamedTuple):
    """`obstacles` say why a method got no frames."""

    data: bytes
    remarks: Sequence[Remark] = ()
    obstacles: Sequence[Remark] = ()


def leaves_work(omissions: Sequence[Omissions]) -> bool:
    return any(map(any, omissions))


def complete(session: Session, source: Source, omissions: Sequence[Omissions]) -> Completion | None:
    """None for a class that is too malformed to be analysed. The session must not check limits."""
    try:
        subject = session.open(source)
    except Fault:
        return None
    cls = subject.cls
    if len(cls.methods) != len(omissions):  # The text has patched the count.
        return None
    labels = [method.label() for method in cls.methods]
    by_label = dict(zip(labels, omissions, strict=True))
    open_frames = {label for label, each in by_label.items() if each.frames or each.is_edited}
    framed = _with_frames(subject, open_frames) if open_frames and cls.major >= JAVA_6 else Completion(cls.data)
    data = _with_limits(cls, read_class(framed.data, session.jvm), omissions)
    overruled = [
        Remark(change.method, None, f"the code was edited, and no longer fitted what the text states: {change.message}")
        for change in differences(cls, read_class(data, session.jvm))
        if not (
            by_label[change.method].frames if change.kind == FRAMES else getattr(by_label[change.method], change.kind)
        )
    ]
    return Completion(data, [*framed.remarks, *overruled], framed.obstacles)


def _with_frames(subject: Subject, wanted: set[str]) -> Completion:
    """The other methods stay as they are written, right or wrong."""
    repair = write_frames(subject.cls, subject.lattice, subject.loader)
    draft, written = draft_class(repair.cls), draft_class(subject.cls)
    for number, method in enumerate(subject.cls.methods):
        if method.label() not in wanted:
            draft.methods[number] = written.methods[number]
    remarks = [Remark(note.method, None, note.message) for note in repair.notes if note.method in wanted]
    remarks += _told(repair.assumptions, wanted, "the frames are not proved: ")
    return Completion(draft.to_bytes(), remarks, _told(repair.obstacles, wanted, "no frames can be computed: "))


def _told(obstacles: list[Obstacle], wanted: set[str], heading: str) -> list[Remark]:
    return [
        Remark(each.method.label(), each.fault.offset if each.fault.offset >= 0 else None, heading + each.fault.message)
        for each in obstacles
        if each.method.label() in wanted
    ]


def _with_limits(written: ClassFile, framed: ClassFile, omissions: Sequence[Omissions]) -> bytes:
    data = bytearray(framed.data)
    states = {state.method: state for state in measure(framed)}
    for method, before, left_out in zip(framed.methods, written.methods, omissions, strict=True):
        if method.code is not None and before.code is not None:
            state, at = states[method], method.code.start - _LIMITS_BEFORE_CODE
            # The analysis ends at a fault, and the code after it needs room too.
            least = 0 if state.fault is None else DEFAULT_LIMIT
            for use, stated, is_open in (
                (state.stack_use, before.code.max_stack, left_out.max_stack),
                (state.locals_use, before.code.max_locals, left_out.max_locals),
            ):
                floor = least if is_open else stated
                data[at : at + 2] = u2_bytes(max(declarable(use), floor) if is_open or left_out.is_edited else stated)
                at += 2
    return bytes(data)
