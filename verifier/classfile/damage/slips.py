"""The mistakes of a class writer that would explain a fault. Each function gives None if its own does not."""

# uncompiled

from bisect import bisect_right
from itertools import takewhile
from typing import NamedTuple

from verifier.classfile import attributes
from verifier.classfile.binary import u2
from verifier.classfile.code_reader import VARIABLE_SIZE
from verifier.classfile.damage.anatomy import ATTRIBUTE_HEAD, COUNT_AT, Anatomy, Part, patched
from verifier.classfile.pool import CLASS, DOUBLE, LONG, TAG_NAMES, UTF8
from verifier.classfile.symbols import NO_SYMBOL, Symbol
from verifier.findings.fault import Fault

_LARGEST_COUNT = 0xFFFF
_MOST_RECOUNTS = 20
_TWO_INDICES = "a long or double takes two indices"


def miscounted_pool(anatomy: Anatomy) -> str | None:
    """Whether the rest of the file falls into place with another constant_pool_count."""
    if anatomy.is_whole:
        return None
    count = anatomy.pool.count
    reasons = {
        count - 1: "it is the last index plus one",
        count + 1: "it is the last index plus one",
        _count_with_wide_constants(anatomy): f"{_TWO_INDICES}, and was probably counted as one",
    }
    for other, reason in reasons.items():
        if other != count and 0 < other <= _LARGEST_COUNT and _recounted(anatomy, other).is_whole:
            return f"constant_pool_count is {count}, but the file fits {other}: {reason}"
    return None


def _count_with_wide_constants(anatomy: Anatomy) -> int:
    """Each longer count may bring more of them into view."""
    declared = anatomy.pool.count
    for _ in range(_MOST_RECOUNTS):
        wide = sum(anatomy.pool.tag(index) in (LONG, DOUBLE) for index in anatomy.constants())
        count = min(declared + wide, _LARGEST_COUNT)
        if count == anatomy.pool.count:
            break
        anatomy = _recounted(anatomy, count)
    return count


def _recounted(anatomy: Anatomy, count: int) -> Anatomy:
    return Anatomy(patched(anatomy.data, {COUNT_AT: count}), anatomy.pool.dialect.jvm)


def wrong_index(anatomy: Anatomy, fault: Fault) -> str | None:
    pool, index = anatomy.pool, fault.constant
    if index < 0:
        return None
    if index == 0:
        return "constants are numbered from 1"
    if index >= pool.count:
        return f"the pool ends at #{pool.count - 1}, so the index may be from another class's pool"
    if pool.tag(index - 1) in (LONG, DOUBLE):
        return f"#{index} is the second index of the {TAG_NAMES[pool.tag(index - 1)]} #{index - 1}: {_TWO_INDICES}"
    if pool.tag(index) == UTF8 and fault.expected == TAG_NAMES[CLASS]:
        return "the index must lead to a Class constant, and not straight to a name"
    return None


class _VariableRow(NamedTuple):
    name: int
    slot: int
    start: int
    end: int

    def words(self) -> str:
        return f"in slot {self.slot} from {self.start} to {self.end}"


def moved_variable(anatomy: Anatomy, part: Part) -> str | None:
    """Whether a tool has moved a variable in one of the two tables only."""
    if part.name not in (attributes.VARIABLES, attributes.VARIABLE_TYPES):
        return None
    number = bisect_right(anatomy.parts, part.start, key=lambda each: each.start)
    around = [anatomy.parts[number - 1 :: -1], anatomy.parts[number:]]
    tables = [table for side in around for table in takewhile(lambda each: each.name != NO_SYMBOL, side)]
    plain, typed = (_rows(anatomy, tables, name) for name in (attributes.VARIABLES, attributes.VARIABLE_TYPES))
    matched = set(plain) & set(typed)
    moved = next((row for row in typed if row not in matched), None)
    if moved is None or anatomy.pool.tag(moved.name) != UTF8:
        return None
    namesakes = [row for row in plain if row.name == moved.name and row not in matched]
    if not namesakes:
        return None
    other = min(namesakes, key=lambda row: (row.slot != moved.slot, abs(row.start - moved.start)))
    name = anatomy.pool.text(moved.name)
    return f'"{name}" is {moved.words()} in the LocalVariableTypeTable, but {other.words()} in the LocalVariableTable'


def _rows(anatomy: Anatomy, tables: list[Part], name: Symbol) -> list[_VariableRow]:
    data = anatomy.data
    return [
        _VariableRow(u2(data, at + 4), u2(data, at + 8), u2(data, at), u2(data, at) + u2(data, at + 2))
        for table in tables
        if table.name == name
        for at in range(table.start + ATTRIBUTE_HEAD + 2, table.end - VARIABLE_SIZE + 1, VARIABLE_SIZE)
    ]
