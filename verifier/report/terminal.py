"""What every text format needs: safe names, colour, counts and columns."""

from collections.abc import Sequence

import click

from verifier.findings.records import ERROR, WARNING
from verifier.findings.traits import MISLINKED, OK, REJECTED, UNRESOLVED

_COLOURS = {OK: "green", MISLINKED: "red", REJECTED: "red", ERROR: "red", UNRESOLVED: "yellow", WARNING: "yellow"}
_WIDEST_PADDED = 60
_ESCAPE = "\x1b"


def printable(text: str) -> str:
    """Escapes whatever could move the cursor, start a line, reorder text or pass for a CI command."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)
    if text.lstrip().startswith("::"):
        text = text.replace("::", ":\\x3a", 1)
    return text.replace("##[", "##\\x5b").replace("##vso[", "##vso\\x5b")


def coloured(word: str, kind: str | None = None) -> str:
    """In the colour of a verdict or severity, which by default is the word itself."""
    return click.style(word, fg=_COLOURS[kind or word], bold=True)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def columns(rows: Sequence[Sequence[str]], indent: str = "  ") -> list[str]:
    """Cells may be coloured. One very long cell does not widen its column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    if max(widths, default=0) <= _WIDEST_PADDED and _ESCAPE not in "".join(map("".join, rows)):
        return [indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    padded = map(_padded, zip(*rows, strict=True))
    return [indent + "  ".join(row).rstrip() for row in zip(*padded, strict=True)]


def _padded(column: Sequence[str]) -> list[str]:
    widths = [len(click.unstyle(cell)) for cell in column]
    widest = max((width for width in widths if width <= _WIDEST_PADDED), default=0)
    return [cell + " " * (widest - width) for cell, width in zip(column, widths, strict=True)]
