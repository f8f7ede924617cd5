"""What identifies a finding from build to build and from machine to machine."""

import hashlib
import json
import re

from verifier.findings.records import ClassResult, Finding
from verifier.findings.traits import MISSING_CLASS, traits_of

Fingerprint = tuple[str, ...]

_NUMBERS = re.compile(r"(?<![\w$/])\d+")
_QUALIFIED_NAMES = re.compile(r"[^\s,]*[/(][^\s,]*")


def identity(name: str | None, source: str) -> str:
    """A class too damaged to tell its name goes by its entry, or by the name of its file."""
    _, is_entry, entry = source.rpartition("!/")
    return name or (entry if is_entry else re.split(r"[/\\]", source)[-1])


def fingerprint(finding: Finding) -> Fingerprint:
    """Within its class. Offsets, slots, sizes, wording and the reason why a class is missing are left out."""
    if finding.missing is not None:
        return MISSING_CLASS, finding.missing
    if finding.target is not None:
        return finding.rule, finding.method or "", finding.target
    details = [_NUMBERS.sub("", detail or "") for detail in (finding.expected, finding.found)]
    if traits_of(finding.rule).names_culprit_in_message:
        details = _QUALIFIED_NAMES.findall(finding.message.partition("; ")[0])
    return finding.rule, finding.method or "", *details


def seal(result: ClassResult, finding: Finding) -> str:
    """A digest of all that lies behind a finding; empty if nothing does."""
    behind, parts = [finding], list[Fingerprint]()
    for each in behind:
        if sequel := result.sequels.get(each):
            behind += sequel.findings
            parts += [*map(fingerprint, sequel.findings), *([(sequel.unchecked,)] if sequel.unchecked else [])]
    return digest(sorted(parts)) if parts else ""


def digest(value: object, length: int = 10) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:length]
