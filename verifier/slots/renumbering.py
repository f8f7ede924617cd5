"""Renumbers a method's locals, so that values which are never live together share a slot."""

from typing import Final, NamedTuple, final

from verifier.classfile import optable
from verifier.classfile.decoder import opcode_at, slot_at, slot_width
from verifier.classfile.symbols import INIT
from verifier.classfile.tables import Variable
from verifier.flow.blocks import offsets_in
from verifier.slots.holding import held_ranges, overlap
from verifier.slots.webs import STEPS_PER_LINK, Web, Webs


class Placement(NamedTuple):
    """A stretch of the old code in which a named variable is found in this new slot."""

    start: int
    end: int
    slot: int


@final
class Renumbering:
    """`Renumbering(Webs(inference))`. Offsets are those of the old code. This can raise a Fault for too much work.

    `slots` has the new slot of every load, store, iinc and ret, which may be higher than the old one.
    Arguments stay put; the slot of a dead one is reused, but never that of `this`. Unreachable code gets slot 0,
    which is enough for inference; where frames are declared, it must be blanked and the frames computed anew.
    Where nothing would be gained, `is_gain` is false and every slot stays as it is.
    """

    def __init__(self, webs: Webs) -> None:
        self._webs: Final = webs
        code, needed = webs.state.code, int(webs.state.locals_use.needed())
        accesses = [
            offset
            for block in webs.inference.flow.blocks
            for offset in offsets_in(code, block)
            if optable.uses_slot(opcode_at(code, offset))
        ]
        shifts = _best_shifts(webs)
        dead_width = max([int(slot_width(opcode_at(code, at))) for at in accesses if at not in webs.at], default=0)
        reached = max(_extent(webs, shifts), dead_width)
        self.is_gain: Final = reached < needed and not _overwrites_uninitialized_this(webs)
        self.max_locals: Final = reached if self.is_gain else needed
        self.shifts: Final = shifts if self.is_gain else [0] * len(shifts)
        self.slots: Final = {offset: self._new_slot(offset) for offset in accesses}

    def _new_slot(self, offset: int) -> int:
        slot, web = int(slot_at(self._webs.state.code, offset)), self._webs.at.get(offset)
        if web is None:
            return 0 if self.is_gain else slot
        return slot + self.shifts[web.number]

    def placements(self, variables: list[Variable]) -> list[list[Placement]]:
        """For each row of the LocalVariableTable, the rows that replace it: none, one or several.

        A variable ends where its slot is taken over, so that a debugger never shows another value under its name.
        """
        if not self.is_gain:
            return [[Placement(row.start, row.end, row.slot)] for row in variables]
        webs = self._webs
        before, after = held_ranges(webs, [0] * len(self.shifts)), held_ranges(webs, self.shifts)
        stays: dict[int, list[Placement]] = {}
        for web in webs.all:
            for start, end in overlap(before.get(web.number, []), after.get(web.number, [])):
                stays.setdefault(web.slot, []).append(Placement(start, end, web.slot + self.shifts[web.number]))
        for each in stays.values():
            each.sort()
        return [self._place(row, stays.get(row.slot, [])) for row in variables]

    def _place(self, row: Variable, stays: list[Placement]) -> list[Placement]:
        self._webs.budget.charge(STEPS_PER_LINK * len(stays))
        width = 2 if row.descriptor in ("J", "D") else 1
        placed: list[Placement] = []
        for stay in stays:
            start, end = max(stay.start, row.start), min(stay.end, row.end)
            if start < end and stay.slot + width <= self.max_locals:
                if placed and placed[-1].end == start and placed[-1].slot == stay.slot:
                    start = placed.pop().start
                placed.append(Placement(start, end, stay.slot))
        return placed


def _best_shifts(webs: Webs) -> list[int]:
    """Colouring is greedy. In the order of the slots nothing moves up; in that of the code it often packs tighter."""
    movable = [web for web in webs.all if not web.is_argument]
    in_code_order = sorted(movable, key=lambda web: web.accesses[0])
    by_slot, by_code = _shifts(webs, sorted(in_code_order, key=lambda web: web.slot)), _shifts(webs, in_code_order)
    return by_code if _extent(webs, by_code) < _extent(webs, by_slot) else by_slot


def _shifts(webs: Webs, order: list[Web]) -> list[int]:
    shifts = [0] * len(webs.all)
    is_placed = [web.is_argument for web in webs.all]
    for web in order:
        taken = set()
        for number in web.rivals:
            if is_placed[number]:
                rival = webs.all[number]
                for slot in range(rival.slot, rival.end):
                    taken.add(slot + shifts[number])
        lowest = free = 0 if webs.state.method.is_static() else 1
        while free - lowest < web.end - web.slot:
            free += 1
            if free - 1 in taken:
                lowest = free
        shifts[web.number], is_placed[web.number] = lowest - web.slot, True
    return shifts


def _extent(webs: Webs, shifts: list[int]) -> int:
    return max([web.end + shifts[web.number] for web in webs.all], default=0)


def _overwrites_uninitialized_this(webs: Webs) -> bool:
    """Such a constructor's frames may depend on a copy of `this` that nothing reads."""
    code = webs.state.code
    return webs.state.method.name == INIT and any(
        slot_at(code, offset) == 0 and optable.family_of(opcode_at(code, offset)) == optable.STORE for offset in webs.at
    )
