# uncompiled
"""What each rule means, from rules.toml."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from verifier.findings.records import ERROR


class Rule(NamedTuple):
    """A `lint` rule is checked only on request. `jvms` is a section number, or empty for a rule of our own."""

    name: str
    severity: str
    lint: bool
    jvms: str
    summary: str
    explanation: str
    example: str


@cache
def catalogue() -> dict[str, Rule]:
    entries = tomllib.loads(Path(__file__).with_name("rules.toml").read_text(encoding="utf-8"))
    defaults = {"severity": ERROR, "lint": False, "jvms": ""}
    return {name: Rule(name, **(defaults | entry)) for name, entry in entries.items()}
