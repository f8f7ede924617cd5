"""A method's slot timeline as text."""

from collections.abc import Iterator

from verifier.report.terminal import columns, printable
from verifier.slots.ranges import Ranges
from verifier.slots.timeline import LOCAL, Tenant, Timeline

LEGEND = "In a timeline, = is live, - is dead, and ~ is a dead reference that still keeps its object reachable."

NO_TIMELINE = "no timeline: the code is unsound, or takes too much work"

_WIDEST_BAR = 32
_MOST_RANGES = 3


def timeline_lines(timeline: Timeline, max_locals: int | None, indent: str) -> Iterator[str]:
    if timeline.values:
        rows = [("slot", "timeline", "type", "name", "live", "")]
        rows += [_row(value, timeline.length) for value in timeline.values]
        yield from columns(rows, indent)
    yield indent + describe_reuse(timeline, max_locals)


def describe_reuse(timeline: Timeline, max_locals: int | None) -> str:
    reused = ", ".join(map(str, timeline.reused))
    reuse = f"slots {reused} are" if len(timeline.reused) > 1 else f"slot {reused} is" if reused else "no slot is"
    reached = timeline.renumbered_max_locals
    gain = "gain nothing" if reached == max_locals else f"reach max_locals {reached}"
    return f"{reuse} reused; renumbering would {gain}"


def _row(value: Tenant, length: int) -> tuple[str, str, str, str, str, str]:
    slots = str(value.slot) if value.width == 1 else f"{value.slot}-{value.slot + value.width - 1}"
    name = value.name or ""
    if value.role != LOCAL and value.role != name:
        name = f"{name} ({value.role})".lstrip()
    notes = [f"dead but pinned {_spans(value.pinned)}"] if value.pinned and value.role == LOCAL else []
    if value.new_slots != [value.slot]:
        notes.append(f"could move to {', '.join(map(str, value.new_slots))}")
    live = _spans(value.live) or "never read"
    return slots, _bar(value, length), printable(value.type), printable(name), live, "; ".join(notes)


def _bar(value: Tenant, length: int) -> str:
    width = min(length, _WIDEST_BAR)
    bar = "." * width
    for mark, spans in ("~" if value.pinned else "-", value.held), ("=", value.live):
        for start, end in spans:
            first, last = start * width // length, (end - 1) * width // length
            bar = bar[:first] + mark * (last + 1 - first) + bar[last + 1 :]
    return bar


def _spans(spans: Ranges) -> str:
    shown = ", ".join([f"{start}..{end}" for start, end in spans[:_MOST_RANGES]])
    return shown if len(spans) <= _MOST_RANGES else f"{shown} and {len(spans) - _MOST_RANGES} more"
