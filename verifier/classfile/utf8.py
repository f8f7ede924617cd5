"""The JVM's modified UTF-8 (JVMS 4.4.7)."""

from typing import Final

from librt.strings import read_i64_le
from mypy_extensions import i64

from verifier.classfile.binary import u1

_LOW_BITS: Final = 0x0101010101010101
_HIGH_BITS: Final = -0x7F7F7F7F7F7F7F80


def word_at(data: bytes, at: i64, count: i64) -> i64:
    """The next `count` bytes, eight at most, as one little-endian word."""
    if count >= 8:
        return read_i64_le(data, at)
    if at + 8 <= len(data):
        return read_i64_le(data, at) & (i64(1) << 8 * count) - 1
    return _last_word(data, at, count)


def _last_word(data: bytes, at: i64, count: i64) -> i64:
    word: i64 = 0
    for step in range(count):
        word |= u1(data, at + step) << 8 * step
    return word


def odd_bytes(word: i64) -> i64:
    """0 if every byte is ASCII and none is zero."""
    return (word | word - _LOW_BITS) & _HIGH_BITS


def bytes_like(word: i64, byte: i64) -> i64:
    """The high bit of each of the word's bytes that is this ASCII one, and perhaps of some bytes after such a one."""
    difference = word ^ byte * _LOW_BITS
    return (difference - _LOW_BITS) & ~difference & _HIGH_BITS


def is_legal(data: bytes, at: i64, end: i64, *, allow_overlong: bool) -> bool:
    while at < end:
        if 0 < u1(data, at) < 0x80:
            at += 8 if at + 8 <= end and odd_bytes(read_i64_le(data, at)) == 0 else 1
            continue
        size = _sequence_size(u1(data, at))
        if size == 0 or at + size > end:
            return False
        unit = _code_unit(data, at, size)
        overlong = 0 < unit < 0x80 if size == 2 else unit < 0x800
        if unit < 0 or (overlong and not allow_overlong):
            return False
        at += size
    return True


def _sequence_size(lead: i64) -> i64:
    return 2 if lead >> 5 == 0b110 else 3 if lead >> 4 == 0b1110 else 0


def _code_unit(data: bytes, at: i64, size: i64) -> i64:
    unit = u1(data, at) & (0x1F if size == 2 else 0x0F)
    for step in range(1, size):
        following = u1(data, at + step)
        if following >> 6 != 0b10:
            return -1
        unit = unit << 6 | following & 0x3F
    return unit


def decode(raw: bytes) -> str:
    """Surrogate pairs are joined; a lone surrogate stays, and an illegal byte becomes U+FFFD."""
    if raw.isascii():
        return raw.decode("ascii")
    units = []
    at: i64 = 0
    while at < len(raw):
        unit, size = u1(raw, at), _sequence_size(u1(raw, at))
        if unit >= 0x80:
            unit = _code_unit(raw, at, size) if size and at + size <= len(raw) else -1
        units.append("\ufffd" if unit < 0 else chr(unit))
        at += size if size and unit >= 0 else 1
    return "".join(units).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def encode(text: str) -> bytes:
    if not text.isascii():
        wide = text.encode("utf-16-le", "surrogatepass")
        text = "".join([chr(wide[at] | wide[at + 1] << 8) for at in range(0, len(wide), 2)])
    return text.encode("utf-8", "surrogatepass").replace(b"\0", b"\xc0\x80")
