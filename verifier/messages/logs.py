"""Finds the JVM's errors in a log."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from verifier.messages.errors import DETAILS, JvmError, read_error
from verifier.messages.phrases import known_errors, rules_for

VERIFY_ERROR = "VerifyError"
REFUSALS = (VERIFY_ERROR, "ClassFormatError")

# As in a log of JSON lines, a JUnit report and syslog.
_ESCAPED = re.compile(r"\\u[0-9a-fA-F]{4}|\\[nrt\"/]|&(?:lt|gt|apos|quot|#\d\d);|#01[12]")
_UNESCAPED = {"\\n": "\n", "\\r": "\r", "\\t": "\t", '\\"': '"', "\\/": "/", "#011": "\t", "#012": "\n"}
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_LINE_END = re.compile(r"\r+\n?")
_OLD_OPENING = r"\(class: [^\s,]+, method: "
_MOST_OPENING_LINES = 4


def errors_in(log: str) -> list[JvmError]:
    """Each once, in order. Linkage errors count only where no class was refused, since they follow from that."""
    fullest: dict[object, JvmError] = {}
    for error in _errors(_plain(log)):
        key = error.thrown, error.headline, error.location, error.cause
        fullest[key] = max(fullest.get(key, error), error, key=_fullness)
    placed = {error.headline for error in fullest.values() if error.location.offset is not None}
    errors = [each for each in fullest.values() if each.location.offset is not None or each.headline not in placed]
    return [error for error in errors if error.thrown in REFUSALS] or list(filter(_is_about_linking, errors))


def _is_about_linking(error: JvmError) -> bool:
    """Running code throws errors of the same classes."""
    is_from_running = error.thrown == "StackOverflowError" or error.headline.startswith("Could not initialize class")
    return not is_from_running and bool(rules_for(error.thrown, error.headline))


def _fullness(error: JvmError) -> int:
    return len(error.reason) + bool(error.current) + len(error.code) + len(error.handlers) + len(error.table)


def _plain(log: str) -> str:
    text = _COLOUR.sub("", _ESCAPED.sub(lambda match: _unescaped(match[0]), log))
    return _LINE_END.sub("\n", text).replace("\N{NO-BREAK SPACE}", " ")


def _unescaped(escape: str) -> str:
    return chr(int(escape[2:], 16)) if escape.startswith("\\u") else _UNESCAPED.get(escape) or html.unescape(escape)


def _errors(text: str) -> Iterator[JvmError]:
    heads = list(re.finditer(rf"\b({'|'.join(known_errors())}):", text))
    ends = [*(head.start() for head in heads), len(text)]
    for message in _messages(text[: ends[0]])[1:]:
        yield read_error(VERIFY_ERROR, message)
    for head, end in zip(heads, ends[1:], strict=True):
        lead, *messages = _messages(text[head.end() : end])
        if messages and not lead.strip():
            lead += messages.pop(0)
        yield read_error(head[1], lead)
        yield from (read_error(VERIFY_ERROR, message) for message in messages)


def _messages(text: str) -> list[str]:
    """What comes before the first message of a verifier, and then each. Some tools print one without its class."""
    starts, floor = [0], 0
    for mark in re.finditer(f"{DETAILS}|{_OLD_OPENING}", text):
        start = mark.start()
        if mark[0] == DETAILS:
            start = _headline_before(text, floor, start)
        starts.append(start)
        floor = mark.end()
    return [text[start:end] for start, end in pairwise([*starts, len(text)])]


def _headline_before(text: str, floor: int, details: int) -> int:
    """Where it starts. Unless it opens the text, it is the line above the details, less the prefix that they have."""
    lines = text[floor:details].split("\n")
    if floor == 0 and len(lines) <= _MOST_OPENING_LINES:
        return 0
    margin = len(lines[-1])
    return details - margin - (max(len(lines[-2]) - margin, 0) + 1 if len(lines) > 1 else 0)
