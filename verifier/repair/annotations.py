"""The type annotations within a Code attribute (JVMS 4.7.20), as far as they point into the code."""

# uncompiled

import struct
from contextlib import suppress
from dataclasses import dataclass, field

from verifier.classfile.pool import Pool
from verifier.classfile.stackmap import u2_bytes
from verifier.classfile.symbols import symbol_of
from verifier.classfile.tables import Variable
from verifier.classfile.writer import AttributeDraft, CodeDraft, counted

NAMES = (symbol_of("RuntimeVisibleTypeAnnotations"), symbol_of("RuntimeInvisibleTypeAnnotations"))

# The target types of each kind.
VARIABLE = range(0x40, 0x42)
CATCH = range(0x42, 0x43)
INSTRUCTION = range(0x43, 0x4C)
_WITH_ARGUMENT_INDEX = range(0x47, 0x4C)


@dataclass
class TypeAnnotation:
    """`place` is a row of the exception table or an offset; one on a local has `variables` instead."""

    target_type: int
    place: int = 0
    variables: list[Variable] = field(default_factory=list)
    rest: bytes = b""
    is_dropped: bool = False

    def to_bytes(self) -> bytes:
        target = u2_bytes(self.place)
        if self.target_type in VARIABLE:
            target = counted([struct.pack(">3H", row.start, row.end - row.start, row.slot) for row in self.variables])
        return bytes([self.target_type]) + target + self.rest


class TypeAnnotations:
    """Edit the annotations, then `store` them. The JVM never reads these tables, so a malformed one is left alone."""

    def __init__(self, pool: Pool, draft: CodeDraft) -> None:
        self._tables: list[tuple[AttributeDraft, list[TypeAnnotation]]] = []
        for attribute in draft.attributes:
            if pool.utf8(attribute.name_index) in NAMES:
                with suppress(ValueError):
                    self._tables.append((attribute, _Reader(attribute.body).table()))

    def of_kind(self, kind: range) -> list[TypeAnnotation]:
        return [each for _, table in self._tables for each in table if each.target_type in kind]

    def store(self) -> None:
        for attribute, table in self._tables:
            attribute.body = counted([each.to_bytes() for each in table if not each.is_dropped])


class _Reader:
    def __init__(self, body: bytes) -> None:
        self._body = body
        self._at = 0

    def table(self) -> list[TypeAnnotation]:
        table = [self._annotation() for _ in range(self._number(2))]
        if self._at != len(self._body):
            raise ValueError("bytes are left over")
        return table

    def _number(self, size: int) -> int:
        self._at += size
        if self._at > len(self._body):
            raise ValueError("the table is cut off")
        return int.from_bytes(self._body[self._at - size : self._at])

    def _annotation(self) -> TypeAnnotation:
        annotation = TypeAnnotation(self._number(1))
        if annotation.target_type in VARIABLE:
            for _ in range(self._number(2)):
                start = self._number(2)
                annotation.variables.append(Variable(start, start + self._number(2), self._number(2), "", ""))
        elif annotation.target_type in CATCH or annotation.target_type in INSTRUCTION:
            annotation.place = self._number(2)
        else:
            raise ValueError("the target does not lie in code")
        rest_at = self._at
        self._number(int(annotation.target_type in _WITH_ARGUMENT_INDEX))
        self._number(2 * self._number(1))  # The path within the type.
        self._skip_values()
        annotation.rest = self._body[rest_at : self._at]
        return annotation

    def _skip_values(self) -> None:
        """Without recursion, as values nest to any depth. Each open level is a count and the size of a name."""
        self._number(2)
        levels = [(self._number(2), 2)]
        while levels:
            count, name_size = levels.pop()
            if count > 0:
                levels.append((count - 1, name_size))
                self._number(name_size)
                tag = chr(self._number(1))
                if tag != "[":
                    self._number(4 if tag == "e" else 2)
                if tag in "[@":
                    levels.append((self._number(2), 2 if tag == "@" else 0))
