"""The parts of a class file, as far as its counts and lengths lead."""

# uncompiled

from contextlib import suppress
from typing import NamedTuple

from verifier.classfile import attributes
from verifier.classfile.attributes import Attributes
from verifier.classfile.binary import u2, u4
from verifier.classfile.dialect import Jvm
from verifier.classfile.model import Code
from verifier.classfile.pool import TAG_NAMES, UTF8, Pool
from verifier.classfile.symbols import NO_SYMBOL, Symbol, text_of
from verifier.findings.fault import Fault

COUNT_AT = 8
ATTRIBUTE_HEAD = 6
_LONGEST_NAME = 200


class Part(NamedTuple):
    """An attribute has its `name` and its `end`, and follows the part that holds it."""

    start: int
    words: str
    name: Symbol = NO_SYMBOL
    end: int = 0


class Anatomy:
    """`parts` are those after the pool, in file order. It `is_whole` if they end where the file does.

    It `has_pool` if the reader gets as far as the references between constants.
    """

    def __init__(self, data: bytes, jvm: Jvm) -> None:
        self.data = data
        self.pool = Pool(data, u2(data, 6), jvm)
        self.parts: list[Part] = []
        self.members: list[Part] = []
        self.has_pool = False
        self.is_whole = False
        with suppress(Fault, IndexError):
            self.pool.scan()
            self.has_pool = self.pool.end + 2 <= len(data)
            self._walk(self.pool.end)

    def constants(self) -> list[int]:
        """The indices of those that were found."""
        return [index for index in range(1, self.pool.count) if self.pool.position(index) != 0]

    def constant(self, index: int) -> Part:
        kind = TAG_NAMES.get(self.pool.tag(index))
        return Part(self.pool.position(index) - 1, f"constant #{index}" + (f" ({kind})" if kind else ""))

    def code_in(self, part: Part) -> Code:
        body = part.start + ATTRIBUTE_HEAD
        return Code(self.data, 0, 0, body + 8, u4(self.data, body + 4))

    def _walk(self, at: int) -> None:
        heads = ["the class's flags", "this_class", "super_class", "the list of interfaces"]
        self.parts += [Part(at + 2 * number, words) for number, words in enumerate(heads)]
        at += 8 + 2 * u2(self.data, at + 6)
        for kind in ("field", "method"):
            self.parts.append(Part(at, f"the count of {kind}s"))
            count, at = u2(self.data, at), at + 2
            for number in range(count):
                self.parts.append(Part(at, self._member_words(kind, number, at)))
                self.members.append(self.parts[-1])
                at = self._walk_attributes(at + 6, self.parts[-1].words)
        self.parts.append(Part(at, "the attributes of the class"))
        at = self._walk_attributes(at, "the class")
        self.is_whole = at == len(self.data)
        self.parts.append(Part(at, "what follows the class"))

    def _member_words(self, kind: str, number: int, at: int) -> str:
        indices = [u2(self.data, at + 2), u2(self.data, at + 4)] if at + 6 <= len(self.data) else [0]
        if any(self.pool.tag(index) != UTF8 for index in indices):
            return f"{kind} number {number + 1}"
        name, descriptor = (self.pool.text(index)[:_LONGEST_NAME] for index in indices)
        return f"the {kind} {name}{':' * (kind == 'field')}{descriptor}"

    def _walk_attributes(self, at: int, holder: str, *, is_nested: bool = False) -> int:
        table = Attributes(self.pool, at)
        for _ in range(u2(self.data, at)):
            start = table.end
            self.parts.append(Part(start, f"an attribute of {holder}"))
            name = self.pool.utf8(u2(self.data, start))
            self.parts[-1] = Part(start, f"the {text_of(name)[:_LONGEST_NAME]} attribute of {holder}")
            table.advance()
            self.parts[-1] = part = self.parts[-1]._replace(name=name, end=table.end)
            if name == attributes.CODE and not is_nested:
                self._walk_code(part, holder)
        return table.end

    def _walk_code(self, code: Part, holder: str) -> None:
        """Whatever its content claims, the attribute ends where its length says."""
        with suppress(Fault, IndexError):
            at = self.code_in(code).attributes_at
            if at < code.end:
                self._walk_attributes(at, holder, is_nested=True)
        while self.parts[-1].start >= code.end:
            self.parts.pop()


def patched(data: bytes, values: dict[int, int]) -> bytes:
    """With a two-byte value at each position."""
    copy = bytearray(data)
    for at, value in values.items():
        copy[at : at + 2] = value.to_bytes(2)
    return bytes(copy)
