"""A method's slots over its code: what lives in each, and what only lingers there."""

from typing import NamedTuple

from verifier.classfile import optable
from verifier.classfile.decoder import instruction_length, opcode_at
from verifier.classfile.describing import describe_descriptor
from verifier.classfile.model import ClassFile, Member
from verifier.classfile.tables import Variable, variables
from verifier.drivers.inference import infer_method
from verifier.findings.fault import Fault
from verifier.frames import types
from verifier.frames.lattice import blind
from verifier.rules.state import MethodState
from verifier.slots.holding import Ranges, held_ranges, overlap, ranges_of
from verifier.slots.renumbering import Renumbering
from verifier.slots.webs import STEPS_PER_LINK, Web, Webs

THIS = "this"
ARGUMENT = "argument"
LOCAL = "local"


class Tenant(NamedTuple):
    """A named variable, or else one def-use web. It is `held` where it sits in its slot on every path.

    Within that it is `live` where it may still be read, and a reference is `pinned` where it will not be.
    `new_slots` are where renumbering would put it.
    """

    slot: int
    width: int
    type: str
    name: str | None
    role: str
    held: Ranges
    live: Ranges
    pinned: Ranges
    new_slots: list[int]


class Timeline(NamedTuple):
    """`values` are ordered by slot. `reused` are the slots that hold several, and `length` is that of the code."""

    length: int
    values: list[Tenant]
    reused: list[int]
    renumbered_max_locals: int


def timeline_of(cls: ClassFile, method: Member) -> Timeline | None:
    """Loads no class. None if the code is unsound, or takes too much work."""
    assert method.code is not None
    state = MethodState(cls, method, blind(cls.dialect.for_inference()))
    try:
        webs = Webs(infer_method(state, {}))
        renumbering = Renumbering(webs)
        values = _values(webs, renumbering.shifts)
    except Fault:
        return None
    return Timeline(state.code.length, values, _reused(values), renumbering.max_locals)


def _values(webs: Webs, shifts: list[int]) -> list[Tenant]:
    held, live = held_ranges(webs, [0] * len(shifts)), ranges_of(webs.liveness, webs.liveness.before)
    values = []
    for row, group in _by_variable(webs):
        first = min(group, key=lambda web: web.number)
        stored = sorted({type for web in group for type in _stored_types(webs, web)})
        holds = _united([span for web in group for span in held.get(web.number, [])])
        webs.budget.charge(len(live.get(first.slot, [])))
        is_read = overlap(holds, live.get(first.slot, []))
        has_object = any(types.is_reference(type) and type != types.NULL for type in stored)
        values.append(
            Tenant(
                first.slot,
                first.end - first.slot,
                " or ".join([types.describe(t) for t in stored])
                if row is None
                else describe_descriptor(row.descriptor),
                None if row is None else row.name,
                _role(webs.state.method, first),
                holds,
                is_read,
                overlap(holds, _gaps(is_read, webs.state.code.length)) if has_object else [],
                sorted({web.slot + shifts[web.number] for web in group}),
            )
        )
    return sorted(values, key=lambda value: value.slot)


def _by_variable(webs: Webs) -> list[tuple[Variable | None, list[Web]]]:
    """In the order of the code. Compilers cut one variable into several rows, so rows count by name and type."""
    rows: dict[int, list[Variable]] = {}
    for each in variables(webs.state.cls, webs.state.code):
        rows.setdefault(each.slot, []).append(each)
    groups: dict[object, tuple[Variable | None, list[Web]]] = {}
    for web in sorted(webs.all, key=lambda web: -1 if web.is_argument else web.accesses[0]):
        row = _row_of(webs.state, web, rows.get(web.slot, []))
        key = web.number if row is None else (row.slot, row.name, row.descriptor)
        groups.setdefault(key, (row, []))[1].append(web)
    return list(groups.values())


def _row_of(state: MethodState, web: Web, rows: list[Variable]) -> Variable | None:
    """A variable's range starts after its first store, and may end with its last."""
    offsets = [0] if web.is_argument else [at + int(instruction_length(state.code, at)) for at in web.accesses[:1]]
    for offset in offsets + web.accesses:
        state.budget.charge(STEPS_PER_LINK * len(rows))
        for row in rows:
            if row.start <= offset < row.end:
                return row
    return None


def _stored_types(webs: Webs, web: Web) -> list[int]:
    state, trace = webs.state, webs.inference.trace
    assert trace is not None
    stored: list[int] = [_argument_type(state, web.slot)] if web.is_argument else []
    for offset in web.accesses:
        if optable.family_of(opcode_at(state.code, offset)) == optable.STORE:
            stack = trace[offset].stack
            stored.append(stack[len(stack) - (2 if types.is_upper_half(stack[len(stack) - 1]) else 1)])
    return stored


def _argument_type(state: MethodState, slot: int) -> int:
    number = slot if state.method.is_static() else slot - 1
    return state.cls.name if number < 0 else types.argument_type(types.signature_of(state.method.descriptor), number)


def _role(method: Member, web: Web) -> str:
    if not web.is_argument:
        return LOCAL
    return THIS if web.slot == 0 and not method.is_static() else ARGUMENT


def _united(spans: Ranges) -> Ranges:
    united: Ranges = []
    for start, end in sorted(spans):
        if united and united[-1][1] >= start:
            united[-1] = (united[-1][0], max(end, united[-1][1]))
        else:
            united.append((start, end))
    return united


def _gaps(spans: Ranges, length: int) -> Ranges:
    return list(zip([0] + [end for _, end in spans], [start for start, _ in spans] + [length], strict=True))


def _reused(values: list[Tenant]) -> list[int]:
    seen: set[int] = set()
    reused: set[int] = set()
    for value in values:
        for slot in range(value.slot, value.slot + value.width):
            (reused if slot in seen else seen).add(slot)
    return sorted(reused)
