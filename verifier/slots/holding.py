"""Where each value is sure to sit in its slot, whether or not it will be read again."""

from typing import Final, TypeAlias, final

from verifier.classfile import optable
from verifier.classfile.decoder import opcode_at, slot_at, slot_width
from verifier.findings.budgets import STEPS_PER_INSTRUCTION
from verifier.flow.blocks import Block, offsets_in
from verifier.frames import types
from verifier.slots.liveness import Bits, Liveness, members
from verifier.slots.webs import STEPS_PER_LINK, Webs

# Ascending ranges of offsets, each from its start up to its end, that do not touch.
Ranges: TypeAlias = list[tuple[int, int]]


def held_ranges(webs: Webs, shifts: list[int]) -> dict[int, Ranges]:
    """By the web's number, if each is moved by its shift."""
    return ranges_of(webs.liveness, _Holding(webs, shifts).before)


def ranges_of(liveness: Liveness, before: dict[int, Bits]) -> dict[int, Ranges]:
    """For each bit, the instructions before which it is set."""
    code = liveness.flow.code
    ranges: dict[int, Ranges] = {}
    previous: Bits = 0
    for offset in sorted({*before, *[int(block.end) for block in liveness.blocks]}):
        bits = before.get(offset, 0)
        if bits != previous:
            changes = members(bits ^ previous)
            liveness.budget.charge((STEPS_PER_LINK + (bits | previous).bit_length() // 8) * len(changes))
            for number in changes:
                if bits >> number & 1:
                    ranges.setdefault(number, []).append((offset, code.length))
                else:
                    ranges[number][-1] = (ranges[number][-1][0], offset)
        previous = bits
    return ranges


def overlap(first: Ranges, second: Ranges) -> Ranges:
    shared: Ranges = []
    left, right = 0, 0
    while left < len(first) and right < len(second):
        start, end = max(first[left][0], second[right][0]), min(first[left][1], second[right][1])
        if start < end:
            shared.append((start, end))
        if first[left][1] == end:
            left += 1
        else:
            right += 1
    return shared


@final
class _Holding:
    """A forward analysis: `before` has a bit for each web that is in its slot on every path."""

    def __init__(self, webs: Webs, shifts: list[int]) -> None:
        self._webs: Final = webs
        self._shifts: Final = shifts
        self._cost: Final = STEPS_PER_INSTRUCTION + len(webs.all) // 8
        self._tenants: Final[dict[int, Bits]] = {}
        self._changed: Final[set[int]] = set()
        self.before: Final[dict[int, Bits]] = {}
        webs.budget.charge(self._cost * len(webs.all))
        for web in webs.all:
            for slot in range(web.slot + shifts[web.number], web.end + shifts[web.number]):
                self._tenants[slot] = self._tenants.get(slot, 0) | 1 << web.number
        blocks = webs.liveness.blocks
        self._live: Final = {int(block.start): self._usable_in(block) for block in blocks}
        self._arrive(blocks[0], sum([1 << web.number for web in webs.all if web.is_argument]))
        while self._changed:
            webs.budget.charge(len(blocks))
            for block in reversed(webs.liveness.postorder):
                if block.start in self._changed:
                    self._changed.remove(block.start)
                    self._walk(block)

    def _usable_in(self, block: Block) -> Bits:
        """A value that is live after a subroutine is held there, though other callers had none."""
        frame = self._webs.inference.entries[block.number]
        assert frame is not None
        usable: Bits = 0
        for slot, web in self._webs.live_into(block).items():
            self._webs.budget.charge(self._cost)
            if frame.local(slot) != types.TOP:
                usable |= 1 << web.number
        return usable

    def _arrive(self, block: Block, held: Bits) -> None:
        known = self.before.get(block.start)
        merged = (held if known is None else held & known) | self._live[block.start]
        if known is None or merged != known:
            self.before[block.start] = merged
            self._changed.add(block.start)

    def _walk(self, block: Block) -> None:
        flow, code = self._webs.liveness.flow, self._webs.state.code
        successors, handlers = flow.successors(block), flow.handlers(block)
        self._webs.budget.charge(self._cost * (block.end - block.start + len(successors) + len(handlers)))
        held = throughout = self.before[block.start]
        for offset in offsets_in(code, block):
            self.before[offset] = held
            throughout &= held
            opcode = opcode_at(code, offset)
            if optable.family_of(opcode) == optable.STORE:
                number = self._webs.at[offset].number
                slot = int(slot_at(code, offset)) + self._shifts[number]
                held = held & ~(self._tenants[slot] | self._tenants[slot + slot_width(opcode) - 1]) | 1 << number
        for handler in handlers:
            self._arrive(handler, throughout)
        for successor in successors:
            self._arrive(successor, held)
