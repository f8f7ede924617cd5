"""The values that live in a method's slots, as def-use webs."""

from typing import Final, final

from mypy_extensions import i64

from verifier.classfile import optable
from verifier.classfile.decoder import instruction_length, opcode_at, slot_at, slot_width
from verifier.drivers.inference import Inference
from verifier.flow.blocks import Block, offsets_in
from verifier.frames import types
from verifier.slots.liveness import Liveness, members

STEPS_PER_LINK: Final = 60


@final
class Web:
    """Stores, and the instructions that may read what they wrote: one value, which can move only as a whole.

    `accesses` are the offsets of all of these, and `rivals` the numbers of the webs that it cannot overlap.
    """

    def __init__(self, number: int, slot: int) -> None:
        self.number: Final = number
        self.slot = slot
        self.end = slot + 1
        self.is_argument = False
        self.accesses: Final[list[int]] = []
        self.rivals: Final[set[int]] = set()


@final
class Webs:
    """`all` starts with the arguments. `at` gives the web of each reachable load, store, iinc and ret.

    The inference must have run to its end. The work is charged to its budget, so this can raise a Fault.
    """

    def __init__(self, inference: Inference) -> None:
        self.inference: Final = inference
        self.liveness: Final = Liveness(inference)
        self.state: Final = inference.state
        self.budget: Final = inference.state.budget
        self.all: Final[list[Web]] = []
        self.at: Final[dict[int, Web]] = {}
        # A piece is one slot at an argument, a store or a block's entry. Joined pieces make a web.
        self._slots: Final[list[int]] = []
        self._parents: Final[list[int]] = []
        self._accessed: Final[dict[int, int]] = {}
        self._clashes: Final[list[int]] = []
        self._webs: Final[list[Web]] = []
        arguments = self._pieces(list(range(self.state.method.argument_slots())))
        self._entries: Final = {
            int(block.start): self._pieces(members(self.liveness.before[block.start])) for block in self.liveness.blocks
        }
        self._join_arguments(arguments)
        for block in self.liveness.blocks:
            self._walk(block)
        self._collect(len(arguments))

    def live_into(self, block: Block) -> dict[int, Web]:
        """By slot."""
        return {slot: self._webs[piece] for slot, piece in self._entries[block.start].items()}

    def _pieces(self, slots: list[int]) -> dict[int, int]:
        self.budget.charge((2 * STEPS_PER_LINK + self.state.locals_use.needed() // 8) * len(slots))
        pieces = {}
        for slot in slots:
            pieces[slot] = len(self._slots)
            self._parents.append(len(self._slots))
            self._slots.append(slot)
        return pieces

    def _root(self, piece: int) -> int:
        parents = self._parents
        while parents[piece] != piece:
            parents[piece] = parents[parents[piece]]
            piece = parents[piece]
        return piece

    def _join(self, first: int, second: int) -> None:
        first, second = self._root(first), self._root(second)
        self._parents[max(first, second)] = min(first, second)

    def _join_arguments(self, arguments: dict[int, int]) -> None:
        method = self.state.method
        signature, first = types.signature_of(method.descriptor), 0 if method.is_static() else 1
        for slot in range(first, len(arguments)):
            if types.is_upper_half(types.argument_type(signature, slot - first)):
                self._join(arguments[slot - 1], arguments[slot])
        self._flow(arguments, [self.liveness.blocks[0]])

    def _flow(self, pieces: dict[int, int], targets: list[Block]) -> None:
        self.budget.charge(STEPS_PER_LINK * len(pieces) * len(targets))
        for target in targets:
            entry = self._entries[target.start]
            for slot, piece in pieces.items():
                if slot in entry:
                    self._join(piece, entry[slot])

    def _walk(self, block: Block) -> None:
        flow, code = self.liveness.flow, self.state.code
        current, handlers = self._entries[block.start].copy(), flow.handlers(block)
        self._flow(current, handlers)
        for offset in offsets_in(code, block):
            opcode = opcode_at(code, offset)
            if not optable.uses_slot(opcode):
                continue
            slot: int = slot_at(code, offset)
            last: int = slot + slot_width(opcode) - 1
            if optable.family_of(opcode) == optable.STORE:
                stored = self._pieces(list(range(slot, last + 1)))
                current.update(stored)
                self._clash(stored[slot], current, offset + instruction_length(code, offset))
                if offset != block.last:
                    self._flow(stored, handlers)
            self._join(current[slot], current[last])
            self._accessed[offset] = current[slot]
        self._flow(current, flow.successors(block))

    def _clash(self, stored: int, current: dict[int, int], following: i64) -> None:
        """A store must spare whatever is live after it."""
        live = members(self.liveness.before[following])
        self.budget.charge((STEPS_PER_LINK + self.state.locals_use.needed() // 8) * len(live))
        for slot in live:
            self._clashes.append(stored)
            self._clashes.append(current[slot])

    def _collect(self, argument_slots: int) -> None:
        for piece, slot in enumerate(self._slots):
            root = self._root(piece)
            if root == piece:
                self.all.append(Web(len(self.all), slot))
            web = self.all[-1] if root == piece else self._webs[root]
            web.slot, web.end = min(web.slot, slot), max(web.end, slot + 1)
            web.is_argument = root < argument_slots
            self._webs.append(web)
        for offset, piece in self._accessed.items():
            self.at[offset] = self._webs[piece]
            self._webs[piece].accesses.append(offset)
        for at in range(0, len(self._clashes), 2):
            first, second = self._webs[self._clashes[at]], self._webs[self._clashes[at + 1]]
            if first is not second:
                first.rivals.add(second.number)
                second.rivals.add(first.number)
