"""Findings that are not to fail a build: those of ignored rules, and those that a baseline already had."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from verifier.api.results import Report
from verifier.engine.environment import PathLike
from verifier.findings.catalogue import catalogue
from verifier.findings.fault import InputError, unknown_name
from verifier.findings.records import BASELINE, FORMAT_VERSION, IGNORED, ClassResult, Exemption, Finding, verdict_of
from verifier.findings.traits import MISLINKED, MISSING_CLASS, OK, REJECTED_SUPERTYPE

Fingerprint = tuple[str, ...]
Baseline = Counter[Fingerprint]

_NUMBERS = re.compile(r"(?<![\w$/])\d+")


def fingerprint(name: str, finding: Finding) -> Fingerprint:
    """What identifies a finding in the class `name` from build to build: not its offsets, slots or sizes.

    Nor the advice after a semicolon, nor why a class is missing: those depend on the release and on verify's version.
    """
    if finding.missing is not None:
        return name, MISSING_CLASS, finding.missing
    if finding.target is not None:
        return name, finding.rule, finding.method or "", finding.target
    is_specific = finding.method is not None or finding.found is not None
    details = [finding.expected or "", finding.found or ""] if is_specific else [finding.message.partition("; ")[0]]
    return name, finding.rule, finding.method or "", *[_NUMBERS.sub("", detail) for detail in details]


def identity(result: ClassResult) -> str:
    return result.name or result.source


def ignore(report: Report, rules: Iterable[str]) -> None:
    """Exempt every finding of these rules."""
    names = {rules} if isinstance(rules, str) else set(rules)
    for name in sorted(names - catalogue().keys()):
        raise unknown_name("rule", name, catalogue())
    _exempt(report, IGNORED, lambda result, finding: finding.rule in names)


def compare_with(report: Report, baseline: Report | PathLike) -> None:
    """Exempt the findings that an earlier report had, be it a `Report` or the path of one in JSON."""
    known = _fingerprints(baseline) if isinstance(baseline, Report) else _read_fingerprints(Path(baseline))

    def is_known(result: ClassResult, finding: Finding) -> bool:
        key = fingerprint(identity(result), finding)
        known[key] -= 1
        return known[key] >= 0

    _exempt(report, BASELINE, is_known)


def _exempt(report: Report, reason: str, applies: Callable[[ClassResult, Finding], bool]) -> None:
    absolved = set()
    for result in report.classes:
        if result.findings or result.needs:
            _move(result, reason, [applies(result, finding) for finding in result.objections()])
            if result.exempted and verdict_of(result.findings) in (OK, MISLINKED):
                absolved.add(result.name)
    # A class that is rejected only for its supertype's sake is exempted with that supertype.
    for result in report.classes if absolved else []:
        if result.findings:
            _move(result, reason, [f.rule == REJECTED_SUPERTYPE and f.found in absolved for f in result.objections()])


def _move(result: ClassResult, reason: str, chosen: list[bool]) -> None:
    pairs = list(zip(result.objections(), chosen, strict=True))
    result.exempted += tuple(Exemption(finding, reason) for finding, is_chosen in pairs if is_chosen)
    count = len(result.findings)
    result.findings = tuple(finding for finding, is_chosen in pairs[:count] if not is_chosen)
    result.needs = tuple(finding for finding, is_chosen in pairs[count:] if not is_chosen)


def _fingerprints(report: Report) -> Baseline:
    return Counter(
        fingerprint(identity(result), finding)
        for result in report.classes
        for finding in (*result.objections(), *(exemption.finding for exemption in result.exempted))
    )


def _read_fingerprints(path: Path) -> Baseline:
    try:
        document = json.loads(path.read_bytes())
        if document["format_version"] > FORMAT_VERSION:
            raise InputError(f"{path}: a newer verify wrote this report, in format {document['format_version']}")
        return Counter(
            fingerprint(entry["name"] or entry["source"], Finding(**{k: row[k] for k in Finding._fields if k in row}))
            for entry in document["classes"]
            for row in entry["findings"] + entry.get("needs", []) + entry.get("exempted", [])
        )
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: the baseline is not valid JSON: {error}") from None
    except (KeyError, TypeError, AttributeError):
        raise InputError(f"{path}: the baseline is not a report of `verify --format json`") from None
