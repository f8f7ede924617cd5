"""The encoding of a StackMapTable (JVMS 4.7.4). `drivers.declared_frames` reads one into types."""

from typing import Final, NamedTuple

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
