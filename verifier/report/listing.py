"""`verify explain` as text: each instruction, with the frame before it."""

from collections.abc import Iterator

import click

from verifier.api.explaining import Explanation, MethodExplanation
from verifier.diagnosis.snapshots import Cell
from verifier.findings.records import ERROR, Finding
from verifier.report.cause import cause_lines, describe_locals, describe_stack, fix_call, shortened
from verifier.report.limits import describe_limits
from verifier.report.terminal import coloured, printable
from verifier.report.text import finding_lines

_MOST_CELLS = 16
_WIDEST_PADDED = 80


def render(explanation: Explanation) -> Iterator[str]:
    yield f"{printable(explanation.result.name or 'the class')} in {printable(explanation.result.source)}"
    for method in explanation.methods:
        yield ""
        yield f"{printable(method.method.name + method.method.descriptor)}: {coloured(method.method.verdict)}"
        yield f"  {describe_limits(method.method)}"
        yield from _listing(method)
        for finding in method.causes:
            yield from ["", *explained_finding(explanation, method, finding)]
    for finding in other_findings(explanation):
        yield from ["", *finding_lines(explanation.result, finding)]


def explained_finding(explanation: Explanation, method: MethodExplanation, finding: Finding) -> list[str]:
    cause, fix = method.causes[finding], fix_call(explanation.report, 0)
    return finding_lines(explanation.result, finding) + ([] if cause is None else cause_lines(cause, finding, fix))


def other_findings(explanation: Explanation) -> list[Finding]:
    """Those on the class, and on methods whose code cannot be read."""
    explained = {finding for method in explanation.methods for finding in method.causes}
    return [finding for finding in explanation.result.findings if finding not in explained]


def faults_of(method: MethodExplanation) -> dict[int, str]:
    """The rule that is broken at each offset."""
    return {each.offset: each.rule for each in method.causes if each.offset is not None and each.severity == ERROR}


def edge_label(edge: dict[str, str]) -> str:
    return f"catch {edge['catches']}" if "catches" in edge else edge["kind"]


def _listing(method: MethodExplanation) -> Iterator[str]:
    rows = dict(_rows(method))
    head = ("instruction", "stack", "locals")
    widths = [max(len(row[n]) for row in [head, *rows.values()] if len(row[n]) <= _WIDEST_PADDED) for n in range(2)]
    marks = {offset: coloured(rule, ERROR) for offset, rule in faults_of(method).items()}
    if (peak := method.method.max_stack.offset) is not None:
        marks.setdefault(peak, f"peak: the stack grows to {method.method.max_stack.computed}")
    yield f"  offset  {head[0]:{widths[0]}}  {head[1]:{widths[1]}}  {head[2]}"
    for offset, (text, stack, locals) in rows.items():
        if offset in method.graph:
            yield click.style(f"  {printable(_block_head(method, offset))}", dim=True)
        mark = f"  <-- {marks[offset]}" if offset in marks else ""
        yield f"  {offset:6}  {text:{widths[0]}}  {stack:{widths[1]}}  {locals}".rstrip() + mark


def _rows(method: MethodExplanation) -> Iterator[tuple[int, tuple[str, str, str]]]:
    cells: tuple[Cell, ...] | None = None
    locals = ""
    for offset, instruction in method.instructions.items():
        text, frame = printable(shortened(instruction)), method.frames.get(offset)
        if frame is None:
            yield offset, (text, "", "")
            continue
        if frame.locals is not cells:
            locals = printable(_locals(frame.locals, cells))
        elif len(frame.locals) > _MOST_CELLS:
            locals = "as above"
        cells = frame.locals
        yield offset, (text, printable(describe_stack(frame.stack, _MOST_CELLS)), locals)


def _locals(cells: tuple[Cell, ...], previous: tuple[Cell, ...] | None) -> str:
    """Many locals are told by how they differ from those in the row above."""
    if previous is None or len(cells) <= _MOST_CELLS:
        return describe_locals(cells, len(cells))
    taken = {slot for cell in cells for slot in (cell.slot, cell.slot + cell.width - 1)}
    gone = [cell._replace(type="unset") for cell in previous if cell.slot not in taken]
    changes = sorted([*set(cells).difference(previous), *gone])
    return f"as above, but {describe_locals(changes, len(changes))}" if changes else "as above"


def _block_head(method: MethodExplanation, start: int) -> str:
    exits = [f"{target} ({edge_label(edge)})" for _, target, edge in method.graph.out_edges(start, data=True)]
    head = f"block {start}"
    if start in method.declared:
        head += ", declared frame"
    if start not in method.frames:
        head += ", not reached"
    return f"{head} -> {', '.join(exits)}" if exits else head
