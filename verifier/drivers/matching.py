"""Whether the working frame may pass to a declared one (JVMS 4.10.1.4)."""

from typing import Final

from mypy_extensions import i64

from verifier.findings.fault import Fault
from verifier.findings.traits import FRAME_MISMATCH
from verifier.frames import types
from verifier.frames.frame import Frame
from verifier.frames.types import Type
from verifier.rules.step import Step

_MOST_DIFFERENCES: Final = 4


def match(step: Step, frame: Frame, target: i64) -> None:
    if step.depth != len(frame.stack):
        raise _wrong_height(step, frame, target, step.depth)
    step.work += step.depth
    for position in range(step.depth):
        if not step.accepts(frame.stack[position], step.stack[position]):
            raise _wrong_stack_slot(step, frame, target, position, step.stack[position])
    _match_locals(step, frame, target, step.flags)


def match_handler(step: Step, frame: Frame, target: i64, caught: Type, flags: i64) -> None:
    if len(frame.stack) != 1:
        raise _wrong_height(step, frame, target, 1)
    if not step.accepts(frame.stack[0], caught):
        raise _wrong_stack_slot(step, frame, target, 0, caught)
    _match_locals(step, frame, target, flags)


def _match_locals(step: Step, frame: Frame, target: i64, flags: i64) -> None:
    step.charge(len(frame.locals))
    for slot in range(len(frame.locals)):
        expected = frame.locals[slot]
        if step.local(slot) != expected and not step.accepts(expected, step.local(slot)):
            raise _wrong_locals(step, frame, target, slot)
    if flags & ~frame.flags:
        why = "`this` is not yet initialized, but no local of that frame is uninitializedThis"
        raise _mismatch(step, target, why, "an initialized this", "uninitializedThis")


def _wrong_height(step: Step, frame: Frame, target: i64, depth: i64) -> Fault:
    why = f"the stack's depth is {depth}, but the frame declares {len(frame.stack)}"
    return _mismatch(step, target, why, f"depth {len(frame.stack)}", f"depth {depth}")


def _wrong_stack_slot(step: Step, frame: Frame, target: i64, position: i64, type: Type) -> Fault:
    expected, found = types.describe(frame.stack[position]), types.describe(type)
    fault = _mismatch(
        step, target, f"stack slot {position} is {found}, but the frame declares {expected}", expected, found
    )
    fault.stack_slot = position
    return fault


def _wrong_locals(step: Step, frame: Frame, target: i64, first: i64) -> Fault:
    slots = [first] + [
        slot
        for slot in range(first + 1, len(frame.locals))
        if not step.accepts(frame.locals[slot], step.local(slot)) and not types.is_upper_half(frame.locals[slot])
    ]
    differences = [
        f"slot {slot} is {_describe(step.local(slot))}, but the frame declares {types.describe(frame.locals[slot])}"
        for slot in slots[:_MOST_DIFFERENCES]
    ]
    if len(slots) > _MOST_DIFFERENCES:
        differences.append(f"and {len(slots) - _MOST_DIFFERENCES} more slots differ")
    expected, found = types.describe(frame.locals[first]), types.describe(step.local(first))
    fault = _mismatch(step, target, "; ".join(differences), expected, found)
    fault.slot = first
    return fault


def _describe(type: Type) -> str:
    return "unset" if type == types.TOP else types.describe(type)


def _mismatch(step: Step, target: i64, why: str, expected: str, found: str) -> Fault:
    message = f"the frame declared at {target} does not fit what arrives from here: {why}"
    return Fault(FRAME_MISMATCH, message, offset=max(step.offset, 0), expected=expected, found=found, target=target)
