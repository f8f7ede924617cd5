"""pop, dup and swap in all their forms. They move slots of any type, but never part a long or double."""

from typing import Final

from mypy_extensions import i64

from verifier.classfile import opcodes as op
from verifier.classfile.binary import u1
from verifier.findings.fault import Fault
from verifier.frames import types
from verifier.rules.step import Step

# From pop to swap: how many slots the instruction takes from the top, and how many it moves them under.
_TAKEN: Final = bytes([1, 2, 1, 1, 1, 2, 2, 2, 1])
_PASSED: Final = bytes([0, 0, 0, 1, 2, 0, 1, 2, 1])


def reach_of(opcode: i64) -> tuple[i64, i64]:
    return u1(_TAKEN, opcode - op.POP), u1(_PASSED, opcode - op.POP)


def shuffle(step: Step, opcode: i64) -> None:
    taken, passed = reach_of(opcode)
    top = step.depth
    bottom = top - taken - passed
    _check_movable(step, bottom, top - taken)
    if opcode == op.POP or opcode == op.POP2:
        step.depth = bottom
    elif opcode == op.SWAP:
        step.stack[bottom], step.stack[bottom + 1] = step.stack[bottom + 1], step.stack[bottom]
    else:
        for position in range(top - taken, top):
            step.push_slot(step.stack[position])
        if passed > 0:
            for position in range(top - 1, bottom + taken - 1, -1):
                step.stack[position] = step.stack[position - taken]
            for position in range(taken):
                step.stack[bottom + position] = step.stack[top + position]


def _check_movable(step: Step, bottom: i64, cut: i64) -> None:
    if bottom < 0:
        needed = step.depth - bottom
        expected = f"{needed} stack slot{'s' * (needed > 1)}"
        message = f"{step.instruction()} needs {expected}, but the stack holds {step.depth}"
        raise Fault("stack-underflow", message, expected=expected, found=str(step.depth))
    for position in range(bottom, step.depth):
        type = step.stack[position]
        if types.is_upper_half(type) and (position == bottom or position == cut):
            found = types.describe(types.lower_half(type))
            message = f"{step.instruction()} would part the two slots of a {found}"
            raise Fault("split-wide-stack", message, expected="whole values", found=found, stack_slot=position - 1)
        if type == types.TOP and not step.legacy:
            raise step.wrong_operand("a value", "", position)
