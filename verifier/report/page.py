"""`verify explain` as one self-contained page. Text from the class reaches it only as data."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from string import Template

import click

from verifier.api.explaining import Explanation, MethodExplanation
from verifier.diagnosis.snapshots import Cell
from verifier.report.limits import describe_limits, timeline_record
from verifier.report.listing import edge_label, explained_finding, faults_of, other_findings
from verifier.report.page_layout import Layout, Sketch, lay_out
from verifier.report.terminal import printable
from verifier.report.text import finding_lines

# The size of a character and of a row in a block, as page.css sets them.
_CHARACTER = 7.3
_ROW = 18
_MOST_CHARACTERS = 48
_NAMES_A_CLASS = re.compile(r"((?:get|put|invoke|new|anew|check|instance)\w* )(?!\[)(?:[^(:]*/)?([^(:]*)")


def render(explanation: Explanation) -> Iterator[str]:
    result, sketches = explanation.result, [_sketch(method) for method in explanation.methods]
    data = {
        "name": printable(result.name or result.source),
        "findings": [click.unstyle("\n".join(finding_lines(result, each))) for each in other_findings(explanation)],
        "methods": [
            _method(explanation, method) | _drawing(method, sketch, layout)
            for method, sketch, layout in zip(explanation.methods, sketches, lay_out(sketches), strict=True)
        ],
        "row": _ROW,
    }
    script = _part("js")
    yield Template(_part("html")).substitute(
        style=_part("css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c").replace("#", "\\u0023"),
    )


def _part(suffix: str) -> str:
    return Path(__file__).with_suffix(f".{suffix}").read_text(encoding="utf-8")


def _method(explanation: Explanation, method: MethodExplanation) -> dict[str, object]:
    """Most frames repeat, so an instruction names its stack and locals by their numbers in `cells`."""
    numbers: dict[tuple[Cell, ...], int] = {}
    instructions, line, locals, locals_number = [], None, None, 0
    for offset, text in method.instructions.items():
        line, frame = method.lines.get(offset, line), method.frames.get(offset)
        row: list[object] = [offset, printable(text), _brief(text), line]
        if frame is not None:
            if frame.locals is not locals:
                locals, locals_number = frame.locals, numbers.setdefault(frame.locals, len(numbers))
            row += [numbers.setdefault(frame.stack, len(numbers)), locals_number]
        instructions.append(row)
    causes = [cause for cause in method.causes.values() if cause is not None]
    return {
        "name": printable(method.method.name + method.method.descriptor),
        "verdict": method.method.verdict,
        "limits": click.unstyle(describe_limits(method.method)),
        "maxStack": method.method.max_stack._asdict(),
        "maxLocals": method.method.max_locals._asdict(),
        "instructions": instructions,
        "cells": list(numbers),
        "declared": sorted(method.declared),
        "faults": list(faults_of(method)),
        "blamed": [line.offset for cause in causes for line in cause.lines if line.labels],
        "findings": [click.unstyle("\n".join(explained_finding(explanation, method, each))) for each in method.causes],
        "timeline": None if method.timeline is None else timeline_record(method.timeline),
    }


def _brief(instruction: str) -> str:
    """A block shows no packages or descriptors."""
    named = _NAMES_A_CLASS.match(instruction)
    text = printable(named[1] + named[2] if named else instruction)
    return text if len(text) <= _MOST_CHARACTERS else f"{text[: _MOST_CHARACTERS - 3]}..."


def _sketch(method: MethodExplanation) -> Sketch:
    sizes: dict[int, tuple[float, float]] = {}
    for start, offsets in method.blocks().items():
        longest = max([len(_brief(method.instructions[offset])) for offset in offsets], default=0)
        sizes[start] = round(_CHARACTER * (longest + 9)), _ROW * len(offsets) + 8
    return Sketch(sizes, list(dict.fromkeys(method.graph.edges())))


def _drawing(method: MethodExplanation, sketch: Sketch, layout: Layout) -> dict[str, object]:
    blocks, edges = set(method.path), set(pairwise(method.path))
    return {
        "blocks": [
            {"box": [*layout.corners[start], *sketch.sizes[start]], "count": len(offsets), "onPath": start in blocks}
            for start, offsets in method.blocks().items()
        ],
        "edges": [
            {
                "ends": [source, target],
                "curve": layout.curves[source, target],
                "labels": [printable(edge_label(edge)) for edge in method.graph[source][target].values()],
                "onPath": (source, target) in edges,
            }
            for source, target in sketch.edges
        ],
    }
