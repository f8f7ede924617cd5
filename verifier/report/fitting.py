"""Fits text into a number of columns, of which a wide character takes two."""

import re
from collections.abc import Iterator, Sequence

import click

from verifier.report.terminal import printable, width_of

ELLIPSIS = "..."

# Where a line may break, from the best place to the worst.
_BREAKS = [re.compile(f"(?<={place})") for place in (", ", " ", "[./$;]")]
_GUTTER = re.compile(r"[ \d.]{4,6}\| | {4,6}= |  --> |")
_END_OF_COLOUR = click.style("")


def clipped(text: str, width: int) -> str:
    return text if width_of(text) <= width else _start_of(text, width - len(ELLIPSIS)) + ELLIPSIS


def clipped_at_start(text: str, width: int) -> str:
    return clipped(text[::-1], width)[::-1]


def wrapped(text: str, width: int, breaks: Sequence[re.Pattern[str]] = _BREAKS) -> list[str]:
    """Breaks at the best of the `breaks` that will do. Lines after the first are indented by one."""
    if width_of(text) <= width:
        return [text]
    lines = [""]
    for piece in _pieces(text, width - 1, breaks):
        if width_of(lines[-1] + piece.rstrip()) > width:
            lines.append(" ")
        lines[-1] += piece
    # A break can bring to the start of a line what passes there for a CI command.
    return [printable(line.rstrip()) for line in lines]


def folded(line: str, width: int) -> list[str]:
    """Wraps a finished line of a finding as prose, to the right of its gutter. It keeps the colour of its start."""
    if width_of(line) <= width:
        return [line]
    gutter = _GUTTER.findall(line)[0]
    first, *others = wrapped(click.unstyle(line).removeprefix(gutter), width - len(gutter), _BREAKS[1:])
    start = "".join(line.rpartition(_END_OF_COLOUR)[:2])
    below = re.sub(r"[^|]", " ", gutter)
    return [(gutter + first).replace(click.unstyle(start), start, 1), *(below + each for each in others)]


def _pieces(text: str, width: int, breaks: Sequence[re.Pattern[str]]) -> Iterator[str]:
    if breaks and width_of(text.rstrip()) > width:
        for part in breaks[0].split(text):
            yield from _pieces(part, width, breaks[1:])
        return
    while width_of(text.rstrip()) > width:
        start = _start_of(text, width) or text[0]
        yield start
        text = text[len(start) :]
    yield text


def _start_of(text: str, width: int) -> str:
    for count, char in enumerate(text):
        width -= width_of(char)
        if width < 0:
            return text[:count]
    return text
