"""The likely intent behind the link findings of a class."""

# uncompiled

from functools import cached_property

from verifier.diagnosis.cause import Cause, find_cause
from verifier.diagnosis.traces import Trace
from verifier.engine.judge import caller_for
from verifier.engine.linking import linkage_of
from verifier.engine.session import Session, Subject
from verifier.findings.records import Finding
from verifier.links.faults import LinkFault
from verifier.links.hints import hints


def _site_of(finding: Finding) -> tuple[object, ...]:
    return finding.rule, finding.method, finding.offset


class Adviser:
    """For a class whose methods have just been verified. It links the class again when it is first asked."""

    def __init__(self, session: Session, subject: Subject) -> None:
        self._session = session
        self._subject = subject
        self._caller = caller_for(session, subject)
        self._hints: dict[LinkFault, list[str]] = {}

    @cached_property
    def _faults(self) -> dict[tuple[object, ...], LinkFault]:
        linkage = linkage_of(self._session, self._subject, self._caller, [])
        return {} if linkage is None else dict(zip(map(_site_of, linkage.findings), linkage.faults, strict=False))

    def cause_of(self, finding: Finding, trace: Trace | None) -> Cause | None:
        """Of any finding in a method. A link finding gets its instruction and hints, since its frame is sound."""
        if finding.target is None:
            return None if trace is None else find_cause(trace, finding)
        cause = None if trace is None or finding.offset is None else find_cause(trace, finding)
        fault = self._faults.get(_site_of(finding))
        if fault is not None and fault not in self._hints:
            self._hints[fault] = hints(self._caller, fault)
        return Cause(
            cause.lines if cause else [], None, [], [] if fault is None else self._hints[fault], [], None, None
        )
