"""Repairs one class, and lets the verifier decide whether the result may be written."""

# uncompiled

from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from verifier.classfile import utf8
from verifier.classfile.model import ClassFile
from verifier.classfile.stackmap import u2_bytes
from verifier.classpath.archive import Entry
from verifier.classpath.source import Source
from verifier.engine.judge import Judgement, judge, unread
from verifier.engine.session import Session, Subject
from verifier.engine.wording import method_finding
from verifier.findings.fault import Fault
from verifier.findings.records import ERROR, Finding
from verifier.findings.traits import MISSING_CLASS, REJECTED_SUPERTYPE
from verifier.repair.changes import SLOTS, SLOTS_KEPT, Change, Repair, differences
from verifier.repair.mending import set_checked_limits, set_limits, write_frames
from verifier.repair.zip_copy import Packed, pack

FIXED = "fixed"
UNCHANGED = "unchanged"
LOADABLE = "loadable"
LEFT = "left"

# How well a repair turned out, from best to worst.
_VERIFIED = 0
_OPEN = 1  # The verdict needs a missing class, but the repair does not.
_ASSUMED = 2  # A frame rests on a missing class.
_BLOCKED = 3  # A frame cannot be found without a missing class.
_FAILED = 4


class RepairPlan(NamedTuple):
    frames: bool
    compact_locals: bool
    allow_unresolved: bool
    lists_changes: bool


class Attempt(NamedTuple):
    """`content` is None for a class that keeps its bytes. The judgement is on the best repair, written or not."""

    kind: str
    judgement: Judgement
    content: bytes | Packed | None = None
    changes: tuple[Change, ...] = ()


class _Trial(NamedTuple):
    grade: int
    repair: Repair
    judgement: Judgement


def fix_class(plan: RepairPlan, session: Session, source: Source) -> Attempt:
    try:
        subject = session.open(source)
    except Fault as fault:
        return Attempt(LEFT, unread(source, fault))
    best = _mend(plan, session, subject, subject.cls)
    is_mended = best.grade <= (_ASSUMED if plan.allow_unresolved else _OPEN)
    if not is_mended and (best.grade == _FAILED or subject.loaded.fault or not _keeps_from_loading(subject.cls)):
        return Attempt(LEFT, best.judgement)
    if plan.compact_locals and best.grade <= _ASSUMED:
        best = _compact(plan, session, subject, best)
    cls, changes = best.repair.cls, best.repair.notes
    if plan.lists_changes:
        changes = differences(subject.cls, cls) + changes
    if cls.data == subject.cls.data:
        return Attempt(UNCHANGED, best.judgement, None, tuple(changes))
    content = pack(source, cls.data) if isinstance(source, Entry) else cls.data
    return Attempt(FIXED if is_mended else LOADABLE, best.judgement, content, tuple(changes))


def _keeps_from_loading(cls: ClassFile) -> bool:
    return any(method.fault is not None or method.lacks_slots() for method in cls.methods)


def leave_unneeded(session: Session, outcomes: list[Attempt]) -> None:
    """A class whose max_locals is too small does not even load, and so breaks the classes that name it.

    Only for their sake is a repair written that stopped at a missing class.
    """
    unneeded = {number: each.judgement.name or "" for number, each in enumerate(outcomes) if each.kind == LOADABLE}
    # Outwards from those classes, since their neighbours are the likeliest to name them.
    for source in _nearest_first(session.sources, list(unneeded)):
        if not unneeded:
            return
        with suppress(Fault):
            data = source.read()
            unneeded = {n: name for n, name in unneeded.items() if n == source.number or not _names(data, name)}
    for number in unneeded:
        outcomes[number] = Attempt(LEFT, outcomes[number].judgement)


def _nearest_first(sources: list[Source], numbers: list[int]) -> list[Source]:
    def distance(source: Source) -> int:
        after = bisect(numbers, source.number)
        return min([abs(number - source.number) for number in numbers[max(after - 1, 0) : after + 1]])

    return sorted(sources, key=distance) if numbers else []


def _names(data: bytes, name: str) -> bool:
    """As a constant of its own, or within a descriptor."""
    raw = utf8.encode(name)
    return raw in data and (u2_bytes(len(raw)) + raw in data or b"L" + raw + b";" in data)


def _mend(plan: RepairPlan, session: Session, subject: Subject, cls: ClassFile) -> _Trial:
    best = None
    for repair in _repairs(plan, subject, cls):
        trial = _try(session, subject, repair)
        if best is None or trial.grade < best.grade:
            best = trial
        if best.grade == _VERIFIED:
            break
    assert best is not None
    return best


def _repairs(plan: RepairPlan, subject: Subject, cls: ClassFile) -> Iterator[Repair]:
    """In the order of preference. Version 50 can do without frames, and must if it has subroutines."""
    dialect = cls.dialect
    if plan.frames and dialect.reads_frames:
        for keeps_doubtful in (True, False):
            repair = write_frames(cls, subject.lattice, subject.loader, keeps_doubtful)
            if dialect.old is None or not repair.obstacles:
                yield repair
            if not repair.kept_doubtful_table:
                break
    if not plan.frames or dialect.old is not None:
        yield set_limits(cls)
    if not plan.frames and dialect.old is not None and dialect.reads_frames:
        yield set_checked_limits(cls)


def _try(session: Session, subject: Subject, repair: Repair) -> _Trial:
    subject.source.parsed = repair.cls
    judgement = judge(session, subject.source)
    if not (judgement.findings or repair.obstacles):
        return _Trial(_VERIFIED, repair, judgement)
    findings = _explained(judgement.findings, repair)
    # A supertype that loads, and only fails to verify, may itself be waiting for its repair.
    excused = REJECTED_SUPERTYPE if subject.loaded.fault is None else None
    rules = {finding.rule for finding in findings if finding.severity == ERROR and finding.rule != excused}
    grade = _VERIFIED if not rules else _ASSUMED if repair.assumptions else _OPEN
    if repair.obstacles:
        grade = _BLOCKED
    if rules - {MISSING_CLASS}:
        grade = _FAILED
    return _Trial(grade, repair, judgement._replace(findings=findings))


def _explained(findings: tuple[Finding, ...], repair: Repair) -> tuple[Finding, ...]:
    """Why a method has no frames says more than that it has none."""
    causes = repair.obstacles + repair.assumptions
    frameless = {obstacle.method.label() for obstacle in repair.obstacles}
    missing = {cause.missing for cause in causes} - {None}
    unique = {cause.missing or cause.method.label(): cause for cause in reversed(causes)}
    return (
        *[method_finding(*cause) for cause in reversed(unique.values())],
        *[finding for finding in findings if finding.method not in frameless and finding.missing not in missing],
    )


def _compact(plan: RepairPlan, session: Session, subject: Subject, best: _Trial) -> _Trial:
    """Until nothing more is gained, so that fixing again changes nothing."""
    from verifier.repair.compaction import compact_locals

    while True:
        compacted, notes = compact_locals(best.repair.cls), best.repair.notes
        trial = None if compacted.cls is best.repair.cls else _mend(plan, session, subject, compacted.cls)
        if trial is None or trial.grade > best.grade or _slots(trial.repair.cls) >= _slots(best.repair.cls):
            notes += [_withdrawn(note) for note in compacted.notes]
            return best
        renumbered = [note for note in compacted.notes if note.kind == SLOTS and note not in notes]
        trial.repair.notes[:0] = notes + renumbered
        best = trial


def _slots(cls: ClassFile) -> int:
    return sum([method.code.max_locals for method in cls.methods if method.code is not None])


def _withdrawn(note: Change) -> Change:
    message = "slots not renumbered: the class would not verify as it does now"
    return Change(note.method, SLOTS_KEPT, message) if note.kind == SLOTS else note
