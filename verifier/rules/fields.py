"""getstatic, putstatic, getfield and putfield."""

from mypy_extensions import i64

from verifier.classfile import names, pool
from verifier.classfile import opcodes as op
from verifier.classfile.decoder import index_at
from verifier.classfile.symbols import pair
from verifier.findings.fault import Fault
from verifier.frames import types
from verifier.rules.protection import check_protected
from verifier.rules.step import Step


def field_operand(step: Step) -> i64:
    index = index_at(step.code, step.offset)
    step.pool.expect(index, 1 << pool.FIELDREF, "a field instruction", "bad-operand")
    return index


def access_field(step: Step, opcode: i64) -> None:
    index = field_operand(step)
    type = types.field_type(step.pool.descriptor(index))
    is_write = opcode == op.PUTFIELD or opcode == op.PUTSTATIC
    if step.legacy and opcode == op.PUTFIELD and _is_early_write(step, index):
        # The old verifier's leniency towards the holder extends to the value.
        step.stack[step.depth - 1] = step.cls.name
    if is_write:
        step.pop(type, "the field's new value")
    if opcode == op.GETFIELD or opcode == op.PUTFIELD:
        _pop_holder(step, index, is_write)
    if not is_write:
        step.push(type)


def _pop_holder(step: Step, index: i64, is_write: bool) -> None:
    owner = step.pool.owner(index)
    if owner != step.cls.name and names.is_array(owner) and not step.legacy:
        raise Fault("bad-operand", f"{step.instruction()} names a field of the array {types.describe(owner)}")
    if is_write and _is_early_write(step, index):
        step.depth -= 1  # A constructor may set its own class's fields before it calls super().
    else:
        check_protected(step, index, step.pop(owner, "the object that holds the field"))


def _is_early_write(step: Step, index: i64) -> bool:
    """Whether uninitializedThis is on top of the stack, and the field is declared in this very class."""
    if step.top() != types.UNINITIALIZED_THIS:
        return False
    step.work += len(step.cls.fields)
    key = pair(step.pool.member_name(index), step.pool.descriptor(index))
    return step.pool.owner(index) == step.cls.name and key in step.cls.member_keys
