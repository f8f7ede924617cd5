"""Picks an instruction's rule by the family that the opcode table gives it."""

from mypy_extensions import i64

from verifier.classfile import opcodes as op
from verifier.classfile import optable
from verifier.rules import arrays, calls, constants, control, effects, fields, objects, shuffles, variables
from verifier.rules.step import Step


def apply_rule(step: Step, opcode: i64) -> None:
    """Check the instruction at `step.offset`, and change the frame as it does."""
    family = optable.family_of(opcode)
    if family == optable.LOAD:
        variables.load(step, opcode)
    elif family == optable.INVOKE:
        calls.invoke(step, opcode)
    elif family == optable.SIMPLE:
        if optable.flow_of(opcode) == optable.SWITCH:
            control.check_switch(step, opcode)
        effects.apply_effect(step, opcode)
    elif family == optable.FIELD:
        fields.access_field(step, opcode)
    elif family == optable.STORE:
        variables.store(step, opcode)
    elif family == optable.SHUFFLE:
        shuffles.shuffle(step, opcode)
    elif family == optable.EXIT:
        control.leave(step, opcode)
    elif family == optable.CONSTANT:
        constants.load_constant(step, opcode)
    elif family == optable.OBJECT:
        objects.make_or_cast(step, opcode)
    elif family == optable.IDENTITY:
        objects.use_identity(step, opcode)
    elif family == optable.ARRAY_STORE:
        arrays.store_element(step, opcode)
    elif family == optable.ARRAY_LOAD:
        arrays.load_element(step, opcode)
    elif family == optable.ARRAY:
        arrays.make_or_measure(step, opcode)
    elif family == optable.INCREMENT:
        variables.increment(step, opcode)
    else:
        control.call_or_resume(step, opcode)


def check_operands(step: Step, opcode: i64) -> None:
    """The part of each rule that needs no frame (JVMS 4.9.1): all that inference asks of dead code."""
    family = optable.family_of(opcode)
    if family == optable.SUBROUTINE:
        control.check_subroutine_allowed(step)
    if optable.uses_slot(opcode):
        variables.slot_operand(step, opcode)
    elif optable.flow_of(opcode) == optable.SWITCH:
        control.check_switch(step, opcode)
    elif family == optable.INVOKE:
        calls.method_operand(step, opcode)
    elif family == optable.FIELD:
        fields.field_operand(step)
    elif family == optable.CONSTANT:
        constants.constant_operand(step, opcode)
    elif family == optable.OBJECT:
        objects.object_operand(step, opcode)
    elif family == optable.ARRAY and opcode != op.ARRAYLENGTH:
        arrays.new_array_operand(step, opcode)
