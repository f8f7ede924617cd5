"""Reads a method's StackMapTable into frames (JVMS 4.7.4)."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from verifier.classfile import opcodes as op
from verifier.classfile import pool, stackmap
from verifier.classfile.binary import u1
from verifier.classfile.decoder import opcode_at
from verifier.findings.budgets import STEPS_PER_KEPT_SLOT
from verifier.findings.fault import Fault
from verifier.findings.traits import MALFORMED_STACK_MAP
from verifier.flow.boundaries import misplacement
from verifier.frames import extent, types
from verifier.frames.frame import THIS_UNINITIALIZED, Frame
from verifier.frames.types import Type
from verifier.rules.step import Step

# What an offset's entry in `starts` becomes where the first frame stands.
FIRST_FRAME: Final = 2
_NO_FRAMES: Final[list[Frame]] = []


def read_frames(step: Step, starts: vec[i64]) -> list[Frame]:
    """`step` holds the method's initial frame. Each frame's offset gets the frame's number in `starts`."""
    if step.code.frames_end == step.code.frames_at:
        return _NO_FRAMES
    frames: list[Frame] = []
    table = _Table(step, starts)
    count = table.u2()
    frame = step.keep()
    for _ in range(count):
        frame = table.read_frame(frame)
        offset = table.offset
        step.reserve_stack(len(frame.stack), extent.BY_FRAME, offset)
        if offset >= step.code.length or starts[offset] == 0:
            raise Fault("bad-frame", f"a frame stands at {offset}, {misplacement(step.code, starts, offset)}")
        starts[offset] = FIRST_FRAME + len(frames)
        frames.append(frame)
    if count > 0 and table.at != step.code.frames_end:
        raise _malformed(f"has bytes left over after its {count} frames")
    return frames


@final
class _Table:
    def __init__(self, step: Step, starts: vec[i64]) -> None:
        self._step: Final = step
        self._code: Final = step.code
        self._starts: Final = starts
        self.at = step.code.frames_at
        self.offset: i64 = -1
        # HotSpot reads a list of types to its end before it reports this, and so may find it malformed.
        self._stray_new: i64 = -1

    def u1(self) -> i64:
        if self.at >= self._code.frames_end:
            raise _malformed("ends before its last frame does")
        self.at += 1
        return u1(self._code.data, self.at - 1)

    def u2(self) -> i64:
        high = self.u1()
        return high << 8 | self.u1()

    def read_frame(self, previous: Frame) -> Frame:
        kind = self.u1()
        if stackmap.RESERVED <= kind < stackmap.SAME_ONE_ITEM_EXTENDED:
            raise _malformed(f"uses the reserved frame type {kind}")
        self.offset += 1 + (kind % stackmap.SAME_ONE_ITEM if kind < stackmap.RESERVED else self.u2())
        nothing = vec[i64]()
        if kind < stackmap.SAME_ONE_ITEM or kind == stackmap.SAME_EXTENDED:
            return Frame(previous.locals, nothing, previous.flags)
        if kind < stackmap.CHOP:
            return Frame(previous.locals, self._read_types(nothing, 1), previous.flags)
        if kind < stackmap.SAME_EXTENDED:
            locals = self._chop(previous.locals, stackmap.SAME_EXTENDED - kind)
        elif kind < stackmap.FULL:
            locals = self._read_types(previous.locals, kind - stackmap.SAME_EXTENDED)
        else:
            locals = self._read_types(nothing, self.u2())
        self._step.charge(STEPS_PER_KEPT_SLOT * len(locals))
        self._step.locals_use.reserve(len(locals), extent.BY_FRAME, self.offset)
        stack = self._read_types(nothing, self.u2()) if kind == stackmap.FULL else nothing
        return Frame(locals, stack, THIS_UNINITIALIZED if types.UNINITIALIZED_THIS in locals else 0)

    def _chop(self, locals: vec[i64], count: i64) -> vec[i64]:
        length = len(locals)
        for _ in range(count):
            if length == 0:
                message = f"the frame at {self.offset} removes {count} locals from a frame that has fewer"
                raise Fault("bad-frame", message)
            length -= 2 if types.is_upper_half(locals[length - 1]) else 1
        return locals[:length]

    def _read_types(self, before: vec[i64], count: i64) -> vec[i64]:
        slots = vec[i64](capacity=len(before) + min(count, self._code.frames_end - self.at))
        for type in before:
            slots = append(slots, type)
        for _ in range(count):
            type = self._read_type()
            slots = append(slots, type)
            if types.is_wide(type):
                slots = append(slots, types.upper_half(type))
        if self._stray_new >= 0:
            held = f"the frame at {self.offset} holds uninitialized({self._stray_new})"
            raise Fault("bad-frame", f"{held}, but no `new` stands there")
        return slots

    def _read_type(self) -> Type:
        tag = self.u1()
        if tag == stackmap.ITEM_OBJECT:
            index = self.u2()
            self._step.pool.expect(index, 1 << pool.CLASS, "a type in the StackMapTable", MALFORMED_STACK_MAP)
            return self._step.pool.class_name(index)
        if tag == stackmap.ITEM_UNINITIALIZED:
            made_at = self.u2()
            if made_at >= self._code.length or self._starts[made_at] == 0 or opcode_at(self._code, made_at) != op.NEW:
                self._stray_new = made_at
            return types.uninitialized(made_at)
        if tag > stackmap.ITEM_UNINITIALIZED:
            raise _malformed(f"uses the unknown type tag {tag}")
        return tag


def _malformed(why: str) -> Fault:
    return Fault(MALFORMED_STACK_MAP, f"the StackMapTable {why}")
