"""Why a class was refused."""

from collections.abc import Callable
from functools import lru_cache

from verifier.api.results import Report
from verifier.api.sessions import in_use
from verifier.classpath.translated import lacks_frames
from verifier.diagnosis.cause import Cause
from verifier.diagnosis.traces import Trace
from verifier.drivers.choice import verify_methods
from verifier.engine.advising import Adviser
from verifier.findings.fault import Fault
from verifier.findings.records import Finding
from verifier.findings.traits import LIMIT_EXCEEDED

CauseFinder = Callable[[int, Finding], Cause | None]


def causes(report: Report, *, infer: bool = False) -> CauseFinder:
    """A function from a class's position in `report.classes`, and one of its findings, to the cause.

    It reads and analyses the class again, so `infer` must be as it was for the report. It gives None for a finding
    that is not about a method's code, and where the work would pass a limit.
    """

    @lru_cache(maxsize=1)
    def finder(position: int) -> Callable[[Finding], Cause | None]:
        try:
            subject = report.session.open(report.session.sources[position])
        except Fault:
            return lambda finding: None
        infers = infer or lacks_frames(subject.source)
        states = {
            state.method.label(): state for state in verify_methods(subject.cls, subject.lattice, always_infer=infers)
        }
        trace_of = lru_cache(maxsize=1)(lambda method: Trace.again(states[method]) if method in states else None)
        adviser = Adviser(report.session, subject)
        return lambda finding: adviser.cause_of(finding, trace_of(finding.method))

    def cause_of(position: int, finding: Finding) -> Cause | None:
        if finding.method is None or finding.rule == LIMIT_EXCEEDED:
            return None
        with in_use(report.session):
            return finder(position)(finding)

    return cause_of
