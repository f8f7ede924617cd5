"""The report as SARIF 2.1.0, for code scanning."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from verifier import __version__
from verifier.api.fingerprints import Fingerprint, digest, fingerprint, identity
from verifier.api.results import Report
from verifier.findings.abridging import abridged
from verifier.findings.catalogue import Rule, catalogue
from verifier.findings.records import ClassResult, Finding
from verifier.report.json_format import circumstances
from verifier.report.sources import container_path, source_path
from verifier.report.terminal import printable
from verifier.report.text import place_of

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def render(report: Report, roots: Sequence[str]) -> Iterator[str]:
    findings = report.objections()
    rules = sorted({finding.rule for _, finding in findings})
    seen: Counter[Fingerprint] = Counter()
    run = {
        "tool": {"driver": {"name": "verify", "version": __version__, "rules": [_rule(catalogue()[r]) for r in rules]}},
        "invocations": [
            {
                "executionSuccessful": not report.problems,
                "toolExecutionNotifications": [{"level": "error", "message": _text(text)} for text in report.problems],
            }
        ],
        "results": [
            {
                "ruleId": finding.rule,
                "ruleIndex": rules.index(finding.rule),
                "level": finding.severity,
                "message": _text(f"{finding.message} ({', '.join(place_of(result, finding)) or result.source})"),
                "locations": [_location(result, finding, roots)],
                "partialFingerprints": {
                    "verify/v1": _numbered(
                        (abridged(identity(result.name, result.source)), *fingerprint(finding)), seen
                    )
                },
                "properties": {"source": abridged(result.source), "verdict": result.verdict, "offset": finding.offset},
            }
            for result, finding in findings
        ],
        "properties": {"classes": len(report.classes), "excluded": report.excluded, **report.exemptions()}
        | circumstances(report),
    }
    yield json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _text(text: str) -> dict[str, str]:
    """In a SARIF message, brackets make links and braces make placeholders."""
    escapes = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": printable(text).translate(str.maketrans(escapes))}


def _rule(rule: Rule) -> dict[str, object]:
    section = f"\n\nJVMS {rule.jvms}" if rule.jvms else ""
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.explanation},
        "help": {"text": rule.explanation + section},
        "defaultConfiguration": {"level": rule.severity},
    }


def _location(result: ClassResult, finding: Finding, roots: Sequence[str]) -> dict[str, object]:
    source = source_path(result, roots)
    path = source or container_path(result)
    uri = Path(path).as_uri() if os.path.isabs(path) else quote(path, errors="backslashreplace")
    region = {"region": {"startLine": finding.line or 1}} if source else {}
    name = ".".join(filter(None, [identity(result.name, result.source), finding.method]))
    return {
        "physicalLocation": {"artifactLocation": {"uri": uri}, **region},
        "logicalLocations": [
            {"fullyQualifiedName": printable(abridged(name)), "kind": "member" if finding.method else "type"}
        ],
    }


def _numbered(key: Fingerprint, seen: Counter[Fingerprint]) -> str:
    seen[key] += 1
    return f"{digest(key, 32)}:{seen[key]}"
