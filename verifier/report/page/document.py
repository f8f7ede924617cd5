"""Joins markup, style, script and data into one file. Text from a class or its source reaches it only as data."""

import json
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from string import Template

from verifier.api.explaining import Explanation
from verifier.report.page.records import class_record

# They share one scope, and run in this order.
_SCRIPTS = (
    "elements", "model", "graph", "frames", "timeline", "source", "details", "navigation", "address", "chooser",
    "controls",
)  # fmt: skip


def render(explanation: Explanation) -> Iterator[str]:
    script = "\n".join(['"use strict";', *(_part(f"script/{name}.js") for name in _SCRIPTS)])
    data = json.dumps(class_record(explanation), separators=(",", ":"))
    yield Template(_part("page.html")).substitute(
        style=_part("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        data=data.replace("<", "\\u003c").replace("#", "\\u0023"),
    )


def _part(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")
