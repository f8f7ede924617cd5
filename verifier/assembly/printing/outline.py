# uncompiled
"""Takes a class file apart without judging it. The verifier's reader would stop at the first broken rule."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from verifier.assembly.equals import BootstrapRow
from verifier.assembly.layout import LINK_SIZES, WIDE_TAGS
from verifier.classfile import pool as tags
from verifier.classfile.model import Handler
from verifier.classfile.writer import AttributeDraft, ClassDraft, CodeDraft, MemberDraft, PoolDraft

T = TypeVar("T")

_SIZES = {tags.INTEGER: 4, tags.FLOAT: 4, tags.LONG: 8, tags.DOUBLE: 8} | {
    tag: sum(sizes) for tag, sizes in LINK_SIZES.items()
}


class UnprintableError(Exception):
    """Bytes that no statement but a raw one would give."""


class Cursor:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def take(self, size: int) -> bytes:
        start, end = self.at, self.at + size
        if end > len(self.data):
            raise UnprintableError("the file ends")
        self.at = end
        return self.data[start:end]

    def number(self, size: int = 2) -> int:
        return int.from_bytes(self.take(size))

    def signed(self, size: int) -> int:
        return int.from_bytes(self.take(size), signed=True)

    def several(self, read: Callable[[], T], count_size: int = 2) -> list[T]:
        return [read() for _ in range(self.number(count_size))]

    def rows(self, read: Callable[[], T], count_size: int = 2) -> list[T]:
        """Of a table that has a statement for each row, and so cannot be empty."""
        rows = self.several(read, count_size)
        if not rows:
            raise UnprintableError("the table is empty")
        return rows

    def finish(self) -> None:
        if self.at != len(self.data):
            raise UnprintableError("bytes are left over")


class Damage(NamedTuple):
    """Where a file stops making sense, and why."""

    position: int
    why: str


class Outline:
    """All of a class that lies before its `damage`. `entries` are the constants' bytes, by index."""

    def __init__(self, data: bytes) -> None:
        self.draft = ClassDraft(PoolDraft(), 0)
        self.entries = [b""]
        self.pool_count = 0
        self.has_header = False
        self.damage: Damage | None = None
        self._cursor = Cursor(data)
        self._part = "the version"
        try:
            self._read()
        except UnprintableError as error:
            self.damage = Damage(self._cursor.at, f"{error} in {self._part}")
        self.trailing = data[self._cursor.at :]

    def _read(self) -> None:
        cursor, draft = self._cursor, self.draft
        cursor.take(4)
        draft.minor, draft.major = cursor.number(), cursor.number()
        self._part = "the constant pool"
        self._read_pool()
        self._part = "the class's header"
        draft.flags, draft.this_index, draft.super_index = cursor.number(), cursor.number(), cursor.number()
        self.has_header = True
        draft.interface_indices = cursor.several(cursor.number)
        for kind, members in (("field", draft.fields), ("method", draft.methods)):
            self._part = f"the count of {kind}s"
            count = cursor.number()
            for number in range(count):
                self._part = f"{kind} {number + 1} of {count}"
                members.append(MemberDraft(cursor.number(), cursor.number(), cursor.number()))
                read_attributes(cursor, members[-1].attributes)
        self._part = "the class's attributes"
        read_attributes(cursor, draft.attributes)

    def _read_pool(self) -> None:
        cursor, entries = self._cursor, self.entries
        self.pool_count = cursor.number()
        while len(entries) < self.pool_count:
            start, tag = cursor.at, cursor.number(1)
            if tag != tags.UTF8 and tag not in _SIZES:
                cursor.at = start
                raise UnprintableError(f"#{len(entries)} has the unknown tag {tag}")
            cursor.take(cursor.number() if tag == tags.UTF8 else _SIZES[tag])
            entries.append(cursor.data[start : cursor.at])
            if tag in WIDE_TAGS:
                entries.append(b"")


def read_attributes(cursor: Cursor, into: list[AttributeDraft]) -> None:
    """One that is cut short is kept as far as it goes."""
    for _ in range(cursor.number()):
        name, length = cursor.number(), cursor.number(4)
        into.append(AttributeDraft(name, cursor.data[cursor.at : cursor.at + length]))
        cursor.take(len(into[-1].body))
        cursor.take(length - len(into[-1].body))


def read_code(cursor: Cursor) -> CodeDraft:
    code = CodeDraft(cursor.number(), cursor.number(), cursor.take(cursor.number(4)))
    code.handlers = cursor.several(lambda: Handler(cursor.number(), cursor.number(), cursor.number(), cursor.number()))
    read_attributes(cursor, code.attributes)
    cursor.finish()
    return code


def read_components(cursor: Cursor) -> list[MemberDraft]:
    def component() -> MemberDraft:
        member = MemberDraft(0, cursor.number(), cursor.number())
        read_attributes(cursor, member.attributes)
        return member

    return cursor.rows(component)


def read_bootstrap_rows(cursor: Cursor) -> list[BootstrapRow]:
    rows = cursor.rows(lambda: (cursor.number(), *cursor.several(cursor.number)))
    cursor.finish()
    return rows
