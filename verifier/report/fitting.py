"""Fits text into a number of columns, of which a wide character takes two."""

import re
from collections.abc import Iterator

from verifier.report.terminal import printable, width_of

ELLIPSIS = "..."

_AFTER_COMMAS = re.compile(r"(?<=, )")
_AFTER_WORDS = re.compile(r"(?<=[ ./$;])")


def clipped(text: str, width: int) -> str:
    return text if width_of(text) <= width else _start_of(text, width - len(ELLIPSIS)) + ELLIPSIS


def clipped_at_start(text: str, width: int) -> str:
    return clipped(text[::-1], width)[::-1]


def wrapped(text: str, width: int) -> list[str]:
    """Breaks after a comma if it can, and else after a word. Lines after the first are indented by one."""
    if width_of(text) <= width:
        return [text]
    lines = [""]
    for piece in _pieces(text, width - 1):
        if width_of(lines[-1] + piece.rstrip()) > width:
            lines.append(" ")
        lines[-1] += piece
    # A break can bring to the start of a line what passes there for a CI command.
    return [printable(line.rstrip()) for line in lines]


def _pieces(text: str, width: int) -> Iterator[str]:
    for item in _AFTER_COMMAS.split(text):
        for word in [item] if width_of(item.rstrip()) <= width else _AFTER_WORDS.split(item):
            while width_of(word.rstrip()) > width:
                start = _start_of(word, width) or word[0]
                yield start
                word = word[len(start) :]
            yield word


def _start_of(text: str, width: int) -> str:
    for count, char in enumerate(text):
        width -= width_of(char)
        if width < 0:
            return text[:count]
    return text
