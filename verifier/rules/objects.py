"""new, casts, and the instructions that take any reference."""

from mypy_extensions import i64

from verifier.classfile import opcodes as op
from verifier.classfile import pool
from verifier.classfile.decoder import index_at
from verifier.classfile.symbols import OBJECT
from verifier.findings.fault import Fault
from verifier.frames import types
from verifier.frames.types import Type
from verifier.rules.effects import second_popped
from verifier.rules.step import Step


def class_operand(step: Step) -> Type:
    index = index_at(step.code, step.offset)
    step.pool.expect(index, 1 << pool.CLASS, "this instruction", "bad-operand")
    return step.pool.class_name(index)


def object_operand(step: Step, opcode: i64) -> Type:
    named = class_operand(step)
    if opcode == op.NEW and types.is_array(named):
        raise Fault("bad-operand", f"new cannot make the array {types.describe(named)}")
    return named


def make_or_cast(step: Step, opcode: i64) -> None:
    named = object_operand(step, opcode)
    if opcode == op.NEW:
        step.push_slot(types.uninitialized(step.offset))
    else:
        step.pop(OBJECT)
        step.push_slot(named if opcode == op.CHECKCAST else types.INT)


def use_identity(step: Step, opcode: i64) -> None:
    """Comparing and locking. The old verifier lets only the tests for null see an uninitialized object."""
    may_be_uninitialized = not step.legacy or opcode == op.IFNULL or opcode == op.IFNONNULL
    for _ in range(1 if second_popped(opcode) == types.VOID else 2):
        found = step.top()
        step.pop_if(types.is_reference(found) if may_be_uninitialized else types.is_object(found), "a reference")
