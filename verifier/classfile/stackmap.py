"""The encoding of a StackMapTable (JVMS 4.7.4), read and written."""

from typing import Final, final

from librt.strings import BytesWriter
from mypy_extensions import i64

from verifier.classfile.binary import u1, write_u2
from verifier.classfile.model import Code
from verifier.classfile.pool import CLASS, Pool, only
from verifier.findings.fault import Fault
from verifier.findings.traits import MALFORMED_STACK_MAP

# The tags of verification types.
ITEM_TOP: Final = 0
ITEM_INTEGER: Final = 1
ITEM_FLOAT: Final = 2
ITEM_DOUBLE: Final = 3
ITEM_LONG: Final = 4
ITEM_NULL: Final = 5
ITEM_UNINITIALIZED_THIS: Final = 6
ITEM_OBJECT: Final = 7
ITEM_UNINITIALIZED: Final = 8

# The first number of each kind of frame.
SAME: Final = 0
SAME_ONE_ITEM: Final = 64
RESERVED: Final = 128
SAME_ONE_ITEM_EXTENDED: Final = 247
CHOP: Final = 248
SAME_EXTENDED: Final = 251  # The three before it chop locals, and the three after it append.
FULL: Final = 255

_MOST_CHANGED: Final = 3


@final
class FrameCursor:
    """Steps through a table. After `advance`, read `new_locals` items, then `stack_items()` more.

    Raises a Fault where the table cannot be decoded.
    """

    def __init__(self, pool: Pool, code: Code) -> None:
        self._pool: Final = pool
        self._data: Final = code.data
        self._at = code.frames_at
        self._end: Final = code.frames_end
        self.count: Final = self._u2()
        self.kind: i64 = SAME
        self.offset: i64 = -1
        # How the frame's locals differ from those before. A full frame keeps none.
        self.chopped: i64 = 0
        self.new_locals: i64 = 0
        # Of the last item: the pool index of its class, or the offset of its `new`.
        self.operand: i64 = 0

    def advance(self) -> None:
        kind = self.kind = self._u1()
        if RESERVED <= kind < SAME_ONE_ITEM_EXTENDED:
            raise _malformed(f"uses the reserved frame type {kind}")
        self.offset += 1 + (kind % SAME_ONE_ITEM if kind < RESERVED else self._u2())
        self.chopped = SAME_EXTENDED - kind if CHOP <= kind < SAME_EXTENDED else i64(0)
        self.new_locals = self._u2() if kind == FULL else max(kind - SAME_EXTENDED, i64(0))

    def is_full(self) -> bool:
        return self.kind == FULL

    def keeps_locals(self) -> bool:
        return self.kind < CHOP or self.kind == SAME_EXTENDED

    def stack_items(self) -> i64:
        return self._u2() if self.is_full() else i64(SAME_ONE_ITEM <= self.kind < CHOP)

    def read_item(self) -> i64:
        """Its tag."""
        tag = self._u1()
        if tag > ITEM_UNINITIALIZED:
            raise _malformed(f"uses the unknown type tag {tag}")
        if tag >= ITEM_OBJECT:
            self.operand = self._u2()
        if tag == ITEM_OBJECT:
            self._pool.expect(self.operand, only(CLASS), "a type in the StackMapTable", MALFORMED_STACK_MAP)
        return tag

    def bytes_left(self) -> i64:
        return self._end - self._at

    def expect_end(self) -> None:
        if self.bytes_left() > 0:
            raise _malformed(f"has bytes left over after its {self.count} frames")

    def _u1(self) -> i64:
        if self._at >= self._end:
            raise _malformed("ends before its last frame does")
        self._at += 1
        return u1(self._data, self._at - 1)

    def _u2(self) -> i64:
        high = self._u1()
        return high << 8 | self._u1()


def _malformed(why: str) -> Fault:
    return Fault(MALFORMED_STACK_MAP, f"the StackMapTable {why}")


@final
class EncodedFrame:
    """Each type is already in its one or three bytes; a long or double is one item."""

    def __init__(self, offset: i64, locals: list[bytes], stack: list[bytes]) -> None:
        self.offset: Final = offset
        self.locals: Final = locals
        self.stack: Final = stack


def u2_bytes(value: int) -> bytes:
    return value.to_bytes(2, "big")


def item(tag: int, operand: int = 0) -> bytes:
    return bytes([tag]) + (u2_bytes(operand) if tag >= ITEM_OBJECT else b"")


def encode_table(initial_locals: list[bytes], frames: list[EncodedFrame]) -> bytes:
    """The attribute's body, with each frame in its shortest form. The offsets must ascend."""
    out = BytesWriter()
    write_u2(out, len(frames))
    previous = EncodedFrame(-1, initial_locals, [])
    for frame in frames:
        _write_frame(out, previous.locals, frame, frame.offset - previous.offset - 1)
        previous = frame
    return out.getvalue()


def _write_frame(out: BytesWriter, before: list[bytes], frame: EncodedFrame, delta: i64) -> None:
    now, stack = frame.locals, frame.stack
    grown: i64 = len(now) - len(before)
    is_short = -_MOST_CHANGED <= grown <= _MOST_CHANGED and len(stack) <= i64(grown == 0) and _start_alike(before, now)
    if not is_short:
        out.append(FULL)
        write_u2(out, delta)
        write_u2(out, len(now))
        _write_items(out, now, 0)
        write_u2(out, len(stack))
    elif grown == 0 and delta < SAME_ONE_ITEM:
        out.append(delta + (SAME_ONE_ITEM if stack else SAME))
    else:
        out.append(SAME_ONE_ITEM_EXTENDED if stack else SAME_EXTENDED + grown)
        write_u2(out, delta)
        _write_items(out, now, len(before))
    _write_items(out, stack, 0)


def _start_alike(first: list[bytes], second: list[bytes]) -> bool:
    return all(first[at] is second[at] or first[at] == second[at] for at in range(min(len(first), len(second))))


def _write_items(out: BytesWriter, items: list[bytes], first: i64) -> None:
    for position in range(first, len(items)):
        out.write(items[position])
