"""Joins the judgements on all inputs into results."""

from verifier.classpath.source import Source
from verifier.classpath.translated import at_text_lines
from verifier.engine.judge import Judgement, inherited_findings, result_of
from verifier.engine.session import Session
from verifier.findings.records import ClassResult, verdict_of
from verifier.findings.traits import OK, REJECTED, UNRESOLVED, Verdict


def gather(session: Session, judgements: list[Judgement]) -> list[ClassResult]:
    results = [result_of(session.sources[number], judgements[number]) for number in range(len(judgements))]
    if any(result.verdict != OK for result in results):
        subtypes: dict[int, list[int]] = {}
        for number in range(len(judgements)):
            for supertype in judgements[number].supertypes:
                subtypes.setdefault(supertype, []).append(number)
        _pass_down(session.sources, results, subtypes, REJECTED)
        _pass_down(session.sources, results, subtypes, UNRESOLVED)
    return results


def _pass_down(
    sources: list[Source], results: list[ClassResult], subtypes: dict[int, list[int]], verdict: Verdict
) -> None:
    """A class fares no better than its supertypes."""
    for origin in [number for number in subtypes if results[number].verdict == verdict]:
        inherited = tuple(inherited_findings(results[origin].name or "", results[origin].findings))
        pending = list(subtypes[origin])
        while pending:
            number = pending.pop()
            result = results[number]
            if result.verdict != verdict and result.verdict != REJECTED:
                result.findings += at_text_lines(sources[number], inherited)
                result.verdict = verdict_of(result.findings)
                pending += subtypes.get(number, [])
