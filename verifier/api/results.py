"""The outcome of a run over many classes."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from verifier.engine.session import Session
from verifier.findings.records import ERROR, WARNING, ClassResult, Finding
from verifier.findings.traits import MISSING_CLASS, OK, UNREADABLE_CLASS, leaves_open

PASSED = 0
FAILED = 1
BAD_INPUT = 2
UNDECIDED = 3


class Strictness(NamedTuple):
    """Whether warnings fail a run, and whether missing classes do not."""

    strict: bool = False
    allow_unresolved: bool = False

    def status(self, findings: Sequence[Finding]) -> int:
        rules = {finding.rule for finding in findings if finding.severity == ERROR}
        if UNREADABLE_CLASS in rules:
            return BAD_INPUT
        if not all(map(leaves_open, rules)) or (
            self.strict and any(finding.severity == WARNING for finding in findings)
        ):
            return FAILED
        return UNDECIDED if rules - ({MISSING_CLASS} if self.allow_unresolved else set()) else PASSED


class Report:
    """`classes` are in the order of the inputs. `problems` name the inputs that could not be read."""

    def __init__(self, session: Session, classes: list[ClassResult], is_inferred: bool = False) -> None:
        self.classes = classes
        self.is_inferred = is_inferred
        self.problems = session.problems
        self.warnings = session.environment.class_path.warnings
        self.excluded = session.excluded
        self.session = session

    @property
    def ok(self) -> bool:
        """Whether there were classes, all could be read, and the JVM would accept every one."""
        return bool(self.classes) and not self.problems and all(result.verdict == OK for result in self.classes)

    def findings(self) -> list[tuple[ClassResult, Finding]]:
        """Those that are not exempted."""
        return [(result, finding) for result in self.classes if result.findings for finding in result.findings]

    def verdicts(self) -> Counter[str]:
        return Counter([result.verdict for result in self.classes])

    def exemptions(self) -> Counter[str]:
        return Counter([each.reason for result in self.classes if result.exempted for each in result.exempted])

    def exit_status(self, *, strict: bool = False, allow_unresolved: bool = False) -> int:
        """The command line's: 0 passed, 1 failed, 2 bad input, 3 unresolved."""
        if self.problems or not (self.classes or self.excluded):
            return BAD_INPUT
        return Strictness(strict, allow_unresolved).status([finding for _, finding in self.findings()])
