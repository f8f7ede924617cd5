"""What every text format needs: safe names, colour, counts and columns."""

from collections.abc import Sequence

import click

from verifier.findings.records import ERROR, WARNING
from verifier.findings.traits import MISLINKED, OK, REJECTED, UNRESOLVED

_COLOURS = {OK: "green", MISLINKED: "red", REJECTED: "red", ERROR: "red", UNRESOLVED: "yellow", WARNING: "yellow"}
_WIDEST_PADDED = 60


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
    widths = [[len(click.unstyle(cell)) for cell in row] for row in rows]
    widest = [max((w for w in column if w <= _WIDEST_PADDED), default=0) for column in zip(*widths, strict=True)]
    return [
        indent + "  ".join(cell + " " * (most - w) for cell, w, most in zip(row, sizes, widest, strict=True)).rstrip()
        for row, sizes in zip(rows, widths, strict=True)
    ]
