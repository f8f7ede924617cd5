"""What each rule means, from the TOML files of this folder. An example is assembler text that breaks the rule."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from verifier.findings.records import ERROR, Severity


class Rule(NamedTuple):
    """A `lint` rule is checked only on request. `jvms` is a section number, or empty for a rule of our own.

    `jvm` has the errors that HotSpot throws, each with its phrases, the most typical first. "..." stands for any text.
    """

    name: str
    severity: Severity
    lint: bool
    jvms: str
    summary: str
    explanation: str
    example: str
    jvm: dict[str, list[str]]


@cache
def catalogue() -> dict[str, Rule]:
    files = sorted(Path(__file__).parent.glob("*.toml"))
    entries = tomllib.loads("".join(file.read_text(encoding="utf-8") for file in files))
    defaults = {"severity": ERROR, "lint": False, "jvms": "", "jvm": {}}
    return {name: Rule(name, **(defaults | entry)) for name, entry in entries.items()}
