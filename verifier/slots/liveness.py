"""Which locals may still be read: a backward analysis over the edges of the control-flow graph."""

from typing import Final, TypeAlias, final

from verifier.classfile import optable
from verifier.classfile.decoder import opcode_at, slot_at, slot_width
from verifier.drivers.inference import Inference
from verifier.findings.budgets import STEPS_PER_INSTRUCTION
from verifier.flow.blocks import Block, offsets_in
from verifier.flow.graph import ControlFlow

# A set of small numbers, with a bit for each.
Bits: TypeAlias = int


@final
class Liveness:
    """`before[offset]` has a bit for each slot that is live before that instruction; a long or double has two.

    A block's entry is `before[block.start]`. Only reachable code has entries, and `blocks` are the reachable
    ones. What a handler reads is live throughout its range. A subroutine counts as returning to all its callers.
    uninitializedThis gets no special treatment: a declared frame must keep it, live or not.

    The inference must have run to its end. The work is charged to its budget, so this can raise a Fault.
    """

    def __init__(self, inference: Inference) -> None:
        self.flow: Final = inference.flow
        self.budget: Final = inference.state.budget
        self.blocks: Final = inference.reached()
        self.postorder: Final = _postorder(self.flow)
        self.before: Final[dict[int, Bits]] = {int(block.start): 0 for block in self.blocks}
        self._cost: Final = STEPS_PER_INSTRUCTION + inference.state.locals_use.needed() // 8
        changed = True
        while changed:
            changed = False
            for block in self.postorder:
                changed = self._update(block) or changed
            changed = changed and self.flow.edge_count > 0

    def is_live(self, offset: int, slot: int) -> bool:
        return self.before.get(offset, 0) >> slot & 1 == 1

    def _update(self, block: Block) -> bool:
        code, known = self.flow.code, self.before[block.start]
        successors, handlers = self.flow.successors(block), self.flow.handlers(block)
        self.budget.charge(self._cost * (block.end - block.start + len(successors) + len(handlers)))
        caught: Bits = 0
        live: Bits = 0
        for handler in handlers:
            caught |= self.before[handler.start]
        for successor in successors:
            live |= self.before[successor.start]
        for offset in reversed(offsets_in(code, block)):
            opcode = opcode_at(code, offset)
            if optable.uses_slot(opcode):
                slots = bit_run(slot_at(code, offset), slot_width(opcode))
                live = live & ~slots if optable.family_of(opcode) == optable.STORE else live | slots
            live |= caught
            self.before[offset] = live
        return live != known


def _postorder(flow: ControlFlow) -> list[Block]:
    if flow.edge_count == 0:
        return flow.blocks[:1]
    from verifier.flow.algorithms import postorder

    return postorder(flow)


def bit_run(first: int, count: int) -> Bits:
    return (1 << count) - 1 << first


def members(bits: Bits) -> list[int]:
    """In ascending order."""
    numbers = []
    while bits != 0:
        lowest = bits & -bits
        numbers.append(lowest.bit_length() - 1)
        bits ^= lowest
    return numbers
