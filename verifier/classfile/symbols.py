"""Names and descriptors, interned for the life of the process.

A symbol is an integer, so equal texts compare as equal numbers, and whatever is learnt about a text
(that it is a legal name, which types it describes) is learnt once for all classes. Interning works
on the bytes where they lie in the class file and allocates nothing for a text seen before.
"""

from typing import Final, TypeAlias, final

from librt.strings import BytesWriter, read_i64_le, write_i64_le
from librt.vecs import append, vec
from mypy_extensions import i64

from verifier.classfile import utf8
from verifier.classfile.intmap import mix, zeros

Symbol: TypeAlias = i64

NO_SYMBOL: Final[Symbol] = 0
# Smaller numbers are never symbols, so verification types can use them.
FIRST_SYMBOL: Final = 16

# A symbol is the position of its record: these two words, then the text.
_LENGTH_AND_CHECKS: Final = 0
_MEANING: Final = 1
_TEXT: Final = 2
_CHECKS_SHIFT: Final = 24
_SYMBOL_MASK: Final = (1 << 31) - 1
_LENGTH_MASK: Final = (1 << _CHECKS_SHIFT) - 1


@final
class _SymbolTable:
    def __init__(self) -> None:
        self.records = zeros(FIRST_SYMBOL)
        self.buckets = zeros(1 << 12)  # hash << 31 | symbol
        self.count: i64 = 0
        self.touched: i64 = 0

    def holds(self, symbol: Symbol, data: bytes, start: i64, length: i64) -> bool:
        if self.records[symbol + _LENGTH_AND_CHECKS] & _LENGTH_MASK != length:
            return False
        at, end = symbol + _TEXT, start + length
        while end - start >= 8:
            if self.records[at] != read_i64_le(data, start):
                return False
            at, start = at + 1, start + 8
        return self.records[at] == utf8.word_at(data, start, end - start)

    def add(self, bucket: i64, digest: i64, data: bytes, start: i64, length: i64) -> Symbol:
        symbol = len(self.records)
        records = append(append(self.records, length), 0)
        for done in range(0, length + 1, 8):
            records = append(records, utf8.word_at(data, start + done, length - done))
        self.records = records
        self.buckets[bucket] = digest << 31 | symbol
        self.count += 1
        if 2 * self.count > len(self.buckets):
            self.spread()
        return symbol

    def spread(self) -> None:
        buckets = zeros(2 * len(self.buckets))
        mask = len(buckets) - 1
        for content in self.buckets:
            if content != 0:
                bucket = content >> 31 & mask
                while buckets[bucket] != 0:
                    bucket = bucket + 1 & mask
                buckets[bucket] = content
        self.buckets = buckets


_TABLE: Final = _SymbolTable()

# Thousands of findings may quote one absurdly long name, so such a text is decoded only once.
_LONGEST_UNKEPT: Final = 1_000
_LONG_TEXTS: Final[dict[int, str]] = {}


def digest_at(data: bytes, start: i64, length: i64) -> tuple[i64, bool]:
    """A text's hash, and whether it is plain ASCII: both take one pass over its words."""
    digest, end = length, start + length
    odd: i64 = 0
    while end - start >= 8:
        word = read_i64_le(data, start)
        digest, odd, start = mix(digest, word), odd | utf8.odd_bytes(word), start + 8
    word = utf8.word_at(data, start, end - start)
    return mix(digest, word), odd | utf8.odd_bytes(word) & (i64(1) << 8 * (end - start)) - 1 == 0


def anticipate(inverted_digests: vec[i64]) -> None:
    """Touch what interning these will read. Cache misses overlap in this loop; one by one, each would wait."""
    mask = len(_TABLE.buckets) - 1
    touched: i64 = 0
    for inverted in inverted_digests:
        touched ^= _TABLE.records[_TABLE.buckets[~inverted & mask] & _SYMBOL_MASK]
    _TABLE.touched = touched


def intern_at(data: bytes, start: i64, length: i64) -> Symbol:
    return intern_digested(data, start, length, digest_at(data, start, length)[0])


def intern_digested(data: bytes, start: i64, length: i64, digest: i64) -> Symbol:
    mask = len(_TABLE.buckets) - 1
    bucket = digest & mask
    while True:
        content = _TABLE.buckets[bucket]
        if content == 0:
            return _TABLE.add(bucket, digest, data, start, length)
        if content >> 31 == digest and _TABLE.holds(content & _SYMBOL_MASK, data, start, length):
            return content & _SYMBOL_MASK
        bucket = bucket + 1 & mask


def intern(raw: bytes) -> Symbol:
    return intern_at(raw, 0, len(raw))


def symbol_of(text: str) -> Symbol:
    return intern(utf8.encode(text))


def length_of(symbol: Symbol) -> i64:
    return _TABLE.records[symbol + _LENGTH_AND_CHECKS] & _LENGTH_MASK


def first_byte(symbol: Symbol) -> i64:
    """0 for the empty text."""
    return _TABLE.records[symbol + _TEXT] & 0xFF


def last_position(symbol: Symbol, byte: i64) -> i64:
    """Of a byte in the text, or -1."""
    at = length_of(symbol) - 1
    while at >= 0 and _TABLE.records[symbol + _TEXT + (at >> 3)] >> 8 * (at & 7) & 0xFF != byte:
        at -= 1
    return at


def starts_with(symbol: Symbol, prefix: bytes) -> bool:
    if len(prefix) > length_of(symbol):
        return False
    for at in range(i64(0), len(prefix), 8):
        word, count = _TABLE.records[symbol + _TEXT + (at >> 3)], len(prefix) - at
        if (word if count >= 8 else word & (i64(1) << 8 * count) - 1) != utf8.word_at(prefix, at, count):
            return False
    return True


def bytes_of(symbol: Symbol) -> bytes:
    raw, length = BytesWriter(), length_of(symbol)
    for done in range(0, length, 8):
        write_i64_le(raw, _TABLE.records[symbol + _TEXT + (done >> 3)])
    raw.truncate(length)
    return raw.getvalue()


def text_of(symbol: Symbol) -> str:
    if length_of(symbol) <= _LONGEST_UNKEPT:
        return utf8.decode(bytes_of(symbol))
    if symbol not in _LONG_TEXTS:
        _LONG_TEXTS[symbol] = utf8.decode(bytes_of(symbol))
    return _LONG_TEXTS[symbol]


def checks_passed(symbol: Symbol) -> i64:
    """The notes that `names` keeps on a text."""
    return _TABLE.records[symbol + _LENGTH_AND_CHECKS] >> _CHECKS_SHIFT


def note_checks(symbol: Symbol, checks: i64) -> None:
    _TABLE.records[symbol + _LENGTH_AND_CHECKS] |= checks << _CHECKS_SHIFT


def meaning_of(symbol: Symbol) -> i64:
    """The note that the type system keeps on a descriptor; 0 at first."""
    return _TABLE.records[symbol + _MEANING]


def note_meaning(symbol: Symbol, meaning: i64) -> None:
    _TABLE.records[symbol + _MEANING] = meaning


def pair(name: Symbol, descriptor: Symbol) -> i64:
    """One number for a field's or method's identity within its class."""
    return name << 32 | descriptor


def name_in(key: i64) -> Symbol:
    return key >> 32


def descriptor_in(key: i64) -> Symbol:
    return key & 0xFFFFFFFF


OBJECT: Final = intern(b"java/lang/Object")
INIT: Final = intern(b"<init>")
CLINIT: Final = intern(b"<clinit>")
