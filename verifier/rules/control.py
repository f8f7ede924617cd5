"""Returns, athrow, switches, subroutines and catch types. Where control then goes is the driver's affair."""

from mypy_extensions import i64

from verifier.classfile import opcodes as op
from verifier.classfile.binary import u1
from verifier.classfile.decoder import switch_keys, switch_table, target_at
from verifier.classfile.symbols import INIT
from verifier.classfile.versions import JAVA_7
from verifier.findings.fault import Fault
from verifier.frames import types
from verifier.frames.frame import CONSTRUCTION_FAILED, THIS_UNINITIALIZED
from verifier.frames.types import THROWABLE, Type
from verifier.rules.effects import ANY_REFERENCE, first_popped
from verifier.rules.step import Step
from verifier.rules.variables import slot_operand, wrong_local


def leave(step: Step, opcode: i64) -> None:
    if opcode == op.ATHROW:
        step.pop(THROWABLE, "the thrown value")
        return
    declared, returned = types.result_type(types.signature_of(step.method.descriptor)), first_popped(opcode)
    if returned != declared and not (returned == ANY_REFERENCE and types.is_object(declared)):
        expected, found = (
            types.describe(declared),
            "a reference" if opcode == op.ARETURN else types.describe(returned),
        )
        message = f"{step.instruction()} returns {found}, but the method is declared to return {expected}"
        raise Fault("return-type", message, expected=expected, found=found)
    if declared != types.VOID:
        step.pop(declared, "the method's result")
    if step.flags & THIS_UNINITIALIZED and step.method.name == INIT:
        raise Fault("missing-super-call", "the constructor can return without having called super() or this()")
    if step.flags & CONSTRUCTION_FAILED:
        raise Fault("missing-super-call", "the constructor can return although super() or this() has thrown")


def check_switch(step: Step, opcode: i64) -> None:
    code, offset = step.code, step.offset
    if step.cls.major < JAVA_7:
        for at in range(code.start + offset + 1, switch_table(code, offset)):
            if u1(code.data, at) != 0:
                raise Fault("bad-switch", "the padding of a switch must be zero before class version 51")
    if opcode == op.LOOKUPSWITCH:
        keys = switch_keys(code, offset)
        for row in range(1, len(keys)):
            if keys[row - 1] >= keys[row]:
                order = f"{keys[row]} comes after {keys[row - 1]}"
                raise Fault("bad-switch", f"the keys of a lookupswitch must strictly ascend, but {order}")


def check_subroutine_allowed(step: Step) -> None:
    if not step.legacy:
        raise Fault("subroutine-not-allowed", f"{step.instruction()} is not allowed from class version 51")


def call_or_resume(step: Step, opcode: i64) -> None:
    check_subroutine_allowed(step)
    if opcode != op.RET:
        step.push_slot(types.return_address(target_at(step.code, step.offset)))
        return
    slot = slot_operand(step, opcode)
    if not types.is_return_address(step.local(slot)):
        raise wrong_local(step, slot, "a return address")


def caught_type(step: Step, row: i64) -> Type:
    index = step.code.catch_type(row)
    return THROWABLE if index == 0 else step.pool.class_name(index)


def check_catch_types(step: Step) -> None:
    for row in range(step.code.handler_count):
        step.offset = step.code.handler_target(row)
        if not step.accepts(THROWABLE, caught_type(step, row)):
            found = types.describe(caught_type(step, row))
            message = f"exception handler {row} catches {found}, which is not a Throwable"
            raise Fault("bad-catch-type", message, expected=types.describe(THROWABLE), found=found)


def falls_off_end(offset: i64) -> Fault:
    return Fault("falls-off-end", "execution can run past the end of the code", offset=offset)
