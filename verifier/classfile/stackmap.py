"""The encoding of a StackMapTable (JVMS 4.7.4), read and written."""

from typing import Final, NamedTuple, final

from mypy_extensions import i64

from verifier.classfile.binary import u1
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


class EncodedFrame(NamedTuple):
    """Each type is already in its one or three bytes; a long or double is one item."""

    offset: int
    locals: list[bytes]
    stack: list[bytes]


def u2_bytes(value: int) -> bytes:
    return value.to_bytes(2, "big")


def item(tag: int, operand: int = 0) -> bytes:
    return bytes([tag]) + (u2_bytes(operand) if tag >= ITEM_OBJECT else b"")


def encode_table(initial_locals: list[bytes], frames: list[EncodedFrame]) -> bytes:
    """The attribute's body, with each frame in its shortest form. The offsets must ascend."""
    parts = [u2_bytes(len(frames))]
    previous = EncodedFrame(-1, initial_locals, [])
    for frame in frames:
        parts.append(_encode_frame(previous.locals, frame, frame.offset - previous.offset - 1))
        previous = frame
    return b"".join(parts)


def _encode_frame(before: list[bytes], frame: EncodedFrame, delta: int) -> bytes:
    now, stack = frame.locals, frame.stack
    if now == before and len(stack) <= 1:
        short, extended = (SAME_ONE_ITEM, SAME_ONE_ITEM_EXTENDED) if stack else (SAME, SAME_EXTENDED)
        head = bytes([short + delta]) if delta < SAME_ONE_ITEM else bytes([extended]) + u2_bytes(delta)
        return head + b"".join(stack)
    grown, shared = len(now) - len(before), min(len(now), len(before))
    if not stack and abs(grown) <= _MOST_CHANGED and now[:shared] == before[:shared]:
        return bytes([SAME_EXTENDED + grown]) + u2_bytes(delta) + b"".join(now[shared:])
    return b"".join([bytes([FULL]), u2_bytes(delta), u2_bytes(len(now)), *now, u2_bytes(len(stack)), *stack])
