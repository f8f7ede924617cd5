"""Loads, stores and iinc (JVMS 4.10.1.7).

A store into half of a long or double leaves the other half in place. Every load checks both halves,
so the remnant is as unusable as top, and still shows what happened.
"""

from mypy_extensions import i64

from verifier.classfile.decoder import slot_at, slot_width
from verifier.findings.fault import Fault
from verifier.frames import types
from verifier.frames.types import Type
from verifier.rules.effects import ANY_REFERENCE, first_popped, pushed
from verifier.rules.step import Step


def slot_operand(step: Step, opcode: i64) -> i64:
    slot = slot_at(step.code, step.offset)
    if slot + slot_width(opcode) > step.locals_use.used:
        step.locals_use.use(slot + slot_width(opcode), step.offset)
    return slot


def load(step: Step, opcode: i64) -> None:
    slot, expected = slot_operand(step, opcode), pushed(opcode)
    found = step.local(slot)
    if expected == ANY_REFERENCE:
        if not types.is_reference(found):
            raise wrong_local(step, slot, "a reference")
        step.push_slot(found)
    elif found != expected:
        raise wrong_local(step, slot, types.describe(expected))
    elif types.is_wide(found) and step.local(slot + 1) != types.upper_half(found):
        raise _broken_wide(step, slot, found)
    else:
        step.push(found)


def store(step: Step, opcode: i64) -> None:
    slot, expected = slot_operand(step, opcode), first_popped(opcode)
    if expected == ANY_REFERENCE:
        is_storable = types.is_reference(step.top()) or types.is_return_address(step.top())
        step.set_local(slot, step.pop_if(is_storable, "a reference"))
        return
    step.set_local(slot, step.pop(expected))
    if types.is_wide(expected):
        step.set_local(slot + 1, types.upper_half(expected))


def increment(step: Step, opcode: i64) -> None:
    slot = slot_operand(step, opcode)
    if step.local(slot) != types.INT:
        raise wrong_local(step, slot, "int")


def wrong_local(step: Step, slot: i64, expected: str) -> Fault:
    type = step.local(slot)
    found, rule = types.describe(type), "local-type"
    holds = f"it holds {found}"
    if type == types.TOP:
        rule, holds = "unset-local", "the slot has no usable value here"
    elif types.is_upper_half(type):
        rule = "split-wide-local"
    elif types.is_wide(type) and expected != "long" and expected != "double":
        rule, holds = "split-wide-local", f"it holds the lower half of a {found}"
    message = f"{step.instruction()} needs {expected} in slot {slot}, but {holds}"
    return Fault(rule, message, expected=expected, found=found, slot=slot)


def _broken_wide(step: Step, slot: i64, wide: Type) -> Fault:
    expected, found = types.describe(wide), types.describe(step.local(slot + 1))
    needs = f"{step.instruction()} needs {expected} in slots {slot} and {slot + 1}"
    message = f"{needs}, but its upper half in slot {slot + 1} was overwritten and is now {found}"
    return Fault("split-wide-local", message, expected=expected, found=found, slot=slot + 1)
