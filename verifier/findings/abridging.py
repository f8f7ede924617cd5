"""A class stores a name once, but each of thousands of findings may quote it."""

from typing import Final
from zlib import crc32

_LONGEST: Final = 4_000
_KEPT_AT_EACH_END: Final = 150
_MOST_RECENT: Final = 32
_RECENT: Final[dict[str, str]] = {}


def abridged(text: str) -> str:
    """An absurdly long text loses its middle. A checksum stands there, so that different texts stay different."""
    if len(text) <= _LONGEST:
        return text
    if text not in _RECENT:
        if len(_RECENT) >= _MOST_RECENT:
            _RECENT.clear()
        _RECENT[text] = _without_middle(text)
    return _RECENT[text]


def _without_middle(text: str) -> str:
    checksum = crc32(text.encode("utf-8", "surrogatepass"))
    middle = f"{len(text) - 2 * _KEPT_AT_EACH_END:,} more characters, checksum {checksum:08x}"
    return f"{text[:_KEPT_AT_EACH_END]}...[{middle}]...{text[-_KEPT_AT_EACH_END:]}"
