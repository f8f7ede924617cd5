"""Joins the judgements on all inputs into results."""

from verifier.engine.judge import Judgement, inherited_findings
from verifier.engine.session import Session
from verifier.findings.records import OK, REJECTED, UNRESOLVED, ClassResult, verdict_of


def gather(session: Session, judgements: list[Judgement]) -> list[ClassResult]:
    results = []
    for number in range(len(judgements)):
        name, findings, methods, source_file, _ = judgements[number]
        results.append(ClassResult(session.sources[number].label(), name, findings, methods, source_file))
    if any(result.verdict != OK for result in results):
        subtypes: dict[int, list[int]] = {}
        for number in range(len(judgements)):
            for supertype in judgements[number][4]:
                subtypes.setdefault(supertype, []).append(number)
        _pass_down(results, subtypes, REJECTED)
        _pass_down(results, subtypes, UNRESOLVED)
    return results


def _pass_down(results: list[ClassResult], subtypes: dict[int, list[int]], verdict: str) -> None:
    """A class fares no better than its supertypes."""
    for origin in [number for number in subtypes if results[number].verdict == verdict]:
        inherited = tuple(inherited_findings(results[origin].name or "", results[origin].findings))
        pending = list(subtypes[origin])
        while pending:
            number = pending.pop()
            result = results[number]
            if result.verdict != verdict and result.verdict != REJECTED:
                result.findings += inherited
                result.verdict = verdict_of(result.findings)
                pending += subtypes.get(number, [])
