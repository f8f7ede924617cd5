"""The limits of one class. They travel between processes, so they are plain data."""

from typing import NamedTuple

from verifier.classfile.symbols import text_of
from verifier.classfile.tables import source_file
from verifier.classpath.source import Source
from verifier.drivers.limits import measure
from verifier.engine.judge import Judgement, format_findings, method_results, result_of, unread
from verifier.engine.session import Session
from verifier.engine.wording import step_findings
from verifier.findings.fault import Fault
from verifier.findings.records import ClassResult
from verifier.rules.step import Step
from verifier.slots.timeline import Timeline, timeline_of


class Measurement(NamedTuple):
    """`measured` counts the methods with code. The judgement has those that are listed, and `timelines` their slots."""

    judgement: Judgement
    measured: int = 0
    timelines: tuple[Timeline | None, ...] = ()


def measure_class(session: Session, source: Source, *, list_all: bool, with_slots: bool) -> Measurement:
    try:
        cls = session.lookup.parse(source)
    except Fault as fault:
        return Measurement(unread(source, fault))
    findings, steps = format_findings(cls), measure(cls)
    listed, timelines = [], []
    for step in steps:
        if not step.is_sound():
            findings += step_findings(step)
        timeline = timeline_of(cls, step.method) if with_slots and step.fault is None else None
        if list_all or _differs(step) or (timeline is not None and _shows_reuse(step, timeline)):
            listed.append(step)
            if with_slots:
                timelines.append(timeline)
    methods, file = method_results(listed, findings) if listed else (), source_file(cls) if findings else None
    return Measurement(Judgement(text_of(cls.name), tuple(findings), methods, file), len(steps), tuple(timelines))


def class_results(session: Session, measurements: list[Measurement]) -> list[ClassResult]:
    return [result_of(session.sources[number], measurements[number].judgement) for number in range(len(measurements))]


def _differs(step: Step) -> bool:
    stack, locals = step.stack_use, step.locals_use
    return step.fault is not None or stack.needed() != stack.declared or locals.needed() != locals.declared


def _shows_reuse(step: Step, timeline: Timeline) -> bool:
    return len(timeline.reused) > 0 or timeline.renumbered_max_locals < step.locals_use.needed()
