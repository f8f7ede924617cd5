"""The limits of one class. They travel between processes, so they are plain data."""

from typing import TypeAlias

from verifier.analysis.limits import measure
from verifier.analysis.timeline import Timeline, timeline_of
from verifier.classfile.symbols import text_of
from verifier.classfile.tables import source_file
from verifier.classpath.source import Source
from verifier.engine.findings import step_findings
from verifier.engine.judge import format_findings, method_results, unread
from verifier.engine.session import Session
from verifier.findings.fault import Fault
from verifier.findings.records import ClassResult, Finding, MethodResult
from verifier.rules.step import Step

# The name, findings, listed methods, source file, number of methods with code, and the listed methods' slots.
Measurement: TypeAlias = tuple[
    str | None, tuple[Finding, ...], tuple[MethodResult, ...], str | None, int, tuple[Timeline | None, ...]
]


def measure_class(list_all: bool, with_slots: bool, session: Session, source: Source) -> Measurement:
    try:
        cls = session.lookup.parse(source)
    except Fault as fault:
        name, refusal, _, _, _ = unread(source, fault)
        return name, refusal, (), None, 0, ()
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
    return text_of(cls.name), tuple(findings), methods, file, len(steps), tuple(timelines)


def class_results(session: Session, measurements: list[Measurement]) -> list[ClassResult]:
    results = []
    for number in range(len(measurements)):
        name, findings, methods, file, _, _ = measurements[number]
        results.append(ClassResult(session.sources[number].label(), name, findings, methods, file))
    return results


def _differs(step: Step) -> bool:
    stack, locals = step.stack_use, step.locals_use
    return step.fault is not None or stack.needed() != stack.declared or locals.needed() != locals.declared


def _shows_reuse(step: Step, timeline: Timeline) -> bool:
    return len(timeline.reused) > 0 or timeline.renumbered_max_locals < step.locals_use.needed()
