"""Finishes classes: exact limits and, on request, frames and fewer locals."""

import os
from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from verifier.api.fixed_texts import plan_text_classes
from verifier.api.results import BAD_INPUT, PASSED, UNDECIDED, Report
from verifier.api.sessions import open_session
from verifier.api.translating import is_assembler_text
from verifier.classpath.archive import Entry
from verifier.classpath.source import FileSource
from verifier.classpath.translated import TranslatedSource
from verifier.engine.environment import Environment, PathLike
from verifier.engine.gather import gather
from verifier.engine.judge import result_of
from verifier.engine.repair_trials import (
    FIXED,
    LEFT,
    LOADABLE,
    UNCHANGED,
    Attempt,
    RepairPlan,
    fix_class,
    leave_unneeded,
)
from verifier.engine.session import Session
from verifier.engine.workers import Progress, map_classes
from verifier.findings.fault import InputError
from verifier.findings.records import ClassResult
from verifier.repair.changes import Change
from verifier.repair.files import Changes, plan_targets
from verifier.repair.zip_copy import Packed

_COST = 4


class ClassFix(NamedTuple):
    """`outcome` is fixed, unchanged, loadable or left. `result` is the verdict on the repair, written or not."""

    outcome: str
    result: ClassResult
    changes: tuple[Change, ...]


class FixReport(NamedTuple):
    """`written` are the files and folders that were written; none are if `report` has problems."""

    classes: list[ClassFix]
    report: Report
    written: list[str]

    def outcomes(self) -> Counter[str]:
        return Counter([each.outcome for each in self.classes])

    def exit_status(self, *, allow_unresolved: bool = False) -> int:
        status = self.report.exit_status(allow_unresolved=allow_unresolved)
        return UNDECIDED if status == PASSED and self.outcomes().keys() & {LEFT, LOADABLE} else status


class FixError(Exception):
    """A class that cannot be mended. `result` has the findings."""

    def __init__(self, result: ClassResult) -> None:
        places = [".".join(filter(None, [result.name, finding.method])) for finding in result.findings]
        lines = [
            f"{place or result.source}: {each.message}" for place, each in zip(places, result.findings, strict=True)
        ]
        super().__init__("\n".join(lines))
        self.result = result

    def __reduce__(self) -> tuple[object, ...]:
        return FixError, (self.result,), vars(self)


def fix(
    paths: PathLike | Iterable[PathLike],
    out: PathLike | None = None,
    environment: Environment | None = None,
    *,
    frames: bool = False,
    compact_locals: bool = False,
    in_place: bool = False,
    force: bool = False,
    dry_run: bool = False,
    allow_unresolved: bool = False,
    exclude: Iterable[str] = (),
    list_changes: bool = True,
    jobs: int | None = 1,
    progress: Progress | None = None,
) -> FixReport:
    """Repair class files, folders or archives. One input is written to `out`, and several into it.

    `compact_locals` implies `frames`. Without `list_changes`, changes to limits and frames are not listed.
    """
    inputs = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    if in_place and out is not None:
        raise InputError("give either -o OUT or --in-place, not both")
    if out is None and not (in_place or dry_run):
        raise InputError("say where the result goes: -o OUT, --in-place or --dry-run")
    texts = list(filter(is_assembler_text, inputs))
    if in_place and texts:
        raise InputError(f"{texts[0]}: a text cannot be fixed in place; write its classes with -o OUT")
    plan = RepairPlan(frames or compact_locals, compact_locals, allow_unresolved, list_changes)
    with open_session(inputs, environment, exclude, checks_limits=False) as session:
        targets = {}
        if out is not None and not session.problems and inputs != texts:
            targets = {k: v for k, v in plan_targets(inputs, os.fspath(out), force).items() if k not in texts}
        outcomes = map_classes(session, partial(fix_class, plan), jobs, progress, _COST)
        leave_unneeded(session, outcomes)
        results = gather(session, [outcome.judgement for outcome in outcomes])
        fixes = [ClassFix(each.kind, result, each.changes) for each, result in zip(outcomes, results, strict=True)]
        report, changes = Report(session, results), _changes(session, outcomes)
        report.problems += changes.refusals()
        tree = plan_text_classes(session, outcomes, os.fspath(out), overwrites=force) if texts and out else None
        report.problems += tree.problems if tree else []
        if dry_run or report.exit_status() == BAD_INPUT:
            return FixReport(fixes, report, [])
        for path, target in targets.items():
            changes.write_copy(path, target)
        written = changes.write_in_place() if in_place else list(targets.values())
        return FixReport(fixes, report, written + (tree.write() if tree else []))


def fix_bytes(
    data: bytes,
    environment: Environment | None = None,
    *,
    beside: Iterable[bytes] = (),
    frames: bool = True,
    compact_locals: bool = False,
    allow_unresolved: bool = False,
) -> bytes:
    """Finish one class in memory. It may refer to the classes `beside` it, which need not be finished themselves.

    Raises a FixError if the class cannot be mended or, without `allow_unresolved`, needs a missing class.
    """
    plan = RepairPlan(frames or compact_locals, compact_locals, allow_unresolved, False)
    with open_session([bytes(data), *map(bytes, beside)], environment, checks_limits=False) as session:
        outcome = fix_class(plan, session, session.sources[0])
        result = result_of(session.sources[0], outcome.judgement)
    status = Report(session, [result]).exit_status(allow_unresolved=allow_unresolved)
    if status != PASSED or outcome.kind not in (FIXED, UNCHANGED):
        raise FixError(result)
    return outcome.content if isinstance(outcome.content, bytes) else bytes(data)


def _changes(session: Session, outcomes: list[Attempt]) -> Changes:
    changes = Changes(session.files)
    for source, outcome in zip(session.sources, outcomes, strict=True):
        if isinstance(source, Entry) and isinstance(outcome.content, Packed):
            changes.entries.add(source, outcome.content)
        elif isinstance(source, FileSource) and isinstance(outcome.content, bytes):
            changes.classes[source.path] = outcome.content
        elif outcome.content is not None and not isinstance(source, TranslatedSource):
            raise InputError(f"{source.label()}: a JDK's image cannot be rewritten")
    return changes
