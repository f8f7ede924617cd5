"""The invoke instructions, and the initialization of objects."""

from typing import Final

from mypy_extensions import i64

from verifier.classfile import names, pool
from verifier.classfile import opcodes as op
from verifier.classfile.binary import u1, u2
from verifier.classfile.decoder import index_at
from verifier.classfile.symbols import INIT, OBJECT, Symbol, text_of
from verifier.classfile.versions import JAVA_8
from verifier.findings.fault import Fault
from verifier.frames import types
from verifier.frames.frame import THIS_UNINITIALIZED
from verifier.rules.protection import check_protected
from verifier.rules.step import Step

_MOST_LEGACY_ARGUMENTS: Final = 255


def method_operand(step: Step, opcode: i64) -> i64:
    index = index_at(step.code, step.offset)
    tags: i64 = 1 << pool.METHODREF
    if opcode == op.INVOKEINTERFACE:
        tags = 1 << pool.INTERFACE_METHODREF
    elif opcode == op.INVOKEDYNAMIC:
        tags = 1 << pool.INVOKE_DYNAMIC
    elif opcode != op.INVOKEVIRTUAL and step.cls.major >= JAVA_8:
        tags |= 1 << pool.INTERFACE_METHODREF
    if tags >> step.pool.tag(index) & 1 == 0:
        _refuse_reference(step, opcode, index, tags)
    name = step.pool.member_name(index)
    if names.is_special(name):
        if name != INIT or opcode != op.INVOKESPECIAL:
            why = "only invokespecial can" if name == INIT else "only the JVM runs it"
            raise Fault("illegal-call", f"{step.instruction()} cannot call {text_of(name)}: {why}")
    elif opcode == op.INVOKESPECIAL:
        _check_special_owner(step, step.pool.owner(index))
    if opcode >= op.INVOKEINTERFACE:
        _check_trailing_operands(step, opcode, step.pool.descriptor(index))
    return index


def _refuse_reference(step: Step, opcode: i64, index: i64, tags: i64) -> None:
    if step.pool.tag(index) == pool.INTERFACE_METHODREF and op.INVOKESPECIAL <= opcode <= op.INVOKESTATIC:
        version = f"needs class version 52, and this class has {step.cls.major}"
        raise Fault("bad-operand", f"{step.instruction()} of an interface method {version}")
    step.pool.expect(index, tags, step.instruction(), "bad-operand")


def _check_trailing_operands(step: Step, opcode: i64, descriptor: Symbol) -> None:
    data, at = step.code.data, step.code.start + step.offset
    count = names.argument_slots(descriptor) + 1 if opcode == op.INVOKEINTERFACE else i64(0)
    if u2(data, at + 3) != count << 8:
        expected, found = f"{count} and 0", f"{u1(data, at + 3)} and {u1(data, at + 4)}"
        message = f"the last two bytes of this {step.instruction()} must be {expected}, but are {found}"
        raise Fault("bad-operand", message, expected=expected, found=found)


def _check_special_owner(step: Step, owner: Symbol) -> None:
    cls, subject = step.cls, step.lattice.subject
    if step.legacy and cls.is_interface() and owner != cls.name:
        why = "to the old verifier an interface has no superclass"
        message = f"invokespecial must name this interface, not {text_of(owner)}: {why}"
        raise Fault("bad-invokespecial", message, expected=text_of(cls.name), found=text_of(owner))
    if owner == cls.name or owner == cls.superclass or (not step.legacy and owner in cls.interfaces):
        return
    if subject is None or owner == OBJECT or step.lattice.superclass_named(owner) is not None:
        return
    allowed = "this class or a superclass" if step.legacy else "this class, a superclass or a direct superinterface"
    is_inherited = any(supertype.name == owner for supertype in subject.all_supertypes())
    too_old = f"an interface: calling its default methods needs class version 52, and this class has {cls.major}"
    actual = "none of these" if not is_inherited else too_old if step.legacy else "only an indirect superinterface"
    message = f"invokespecial must name {allowed}, and {text_of(owner)} is {actual}"
    raise Fault("bad-invokespecial", message, expected=allowed, found=text_of(owner))


def invoke(step: Step, opcode: i64) -> None:
    index = method_operand(step, opcode)
    descriptor = step.pool.descriptor(index)
    signature = types.signature_of(descriptor)
    _pop_arguments(step, opcode, descriptor, signature)
    if opcode == op.INVOKEVIRTUAL:
        check_protected(step, index, step.pop(step.pool.owner(index), "the receiver"))
    elif opcode == op.INVOKEINTERFACE:
        step.pop(step.pool.owner(index), "the receiver")
    elif opcode == op.INVOKESPECIAL:
        step.initialized = types.TOP
        if step.pool.member_name(index) == INIT:
            _initialize(step, index)
        else:
            step.pop(step.cls.name, "the receiver")
    if types.result_type(signature) != types.VOID:
        step.push(types.result_type(signature))


def _pop_arguments(step: Step, opcode: i64, descriptor: Symbol, signature: i64) -> None:
    slots = names.argument_slots(descriptor)
    if slots >= _MOST_LEGACY_ARGUMENTS and step.legacy:
        count = len(names.split_method_descriptor(descriptor)[0]) + (opcode != op.INVOKESTATIC)
        if count > _MOST_LEGACY_ARGUMENTS:
            raise Fault("too-many-arguments", f"the call passes {count} values, and 255 is the most")
    base = step.depth - slots
    for slot in range(slots - 1, -1, -1):
        expected = types.argument_type(signature, slot)
        if base + slot < 0 or not (
            step.stack[base + slot] == expected or step.accepts(expected, step.stack[base + slot])
        ):
            raise _wrong_argument(step, signature, slot, base + slot)
    step.depth = base


def _wrong_argument(step: Step, signature: i64, slot: i64, position: i64) -> Fault:
    expected = types.argument_type(signature, slot)
    number = len([n for n in range(slot + 1) if not types.is_upper_half(types.argument_type(signature, n))])
    whole = types.lower_half(expected) if types.is_upper_half(expected) else expected
    return step.wrong_operand(types.describe(whole), f"argument {number}", position)


def _initialize(step: Step, index: i64) -> None:
    owner, target = step.pool.owner(index), step.top()
    if not names.returns_void(step.pool.descriptor(index)) and not step.legacy:
        raise Fault("illegal-call", "<init> must return void")
    if types.is_object(target):
        found = types.describe(target)
        message = f"<init> needs an object that is not yet initialized, but found {found}, which already is"
        raise _bad_constructor_call(message, "an uninitialized object", found, step.depth - 1)
    step.pop_if(types.is_uninitialized(target), "an uninitialized object", "the receiver")
    if target == types.UNINITIALIZED_THIS:
        made = step.cls.name
        if owner != made and owner != step.cls.superclass:
            expected = f"{text_of(made)} or {text_of(step.cls.superclass)}"
            message = f"`this` must be initialized by a constructor of {expected}, not of {text_of(owner)}"
            raise _bad_constructor_call(message, expected, text_of(owner), step.depth)
        step.flags &= ~THIS_UNINITIALIZED
    else:
        made = _class_made_at(step, types.offset_in(target))
        if owner != made:
            message = f"the object is a new {text_of(made)}, but the constructor belongs to {text_of(owner)}"
            raise _bad_constructor_call(message, text_of(made), text_of(owner), step.depth)
        check_protected(step, index, made)
    step.replace(target, made)
    step.initialized = target


def _class_made_at(step: Step, offset: i64) -> Symbol:
    """A declared frame can name a `new` that has not been checked yet."""
    index = index_at(step.code, offset)
    step.pool.expect(index, 1 << pool.CLASS, "new", "bad-operand")
    return step.pool.class_name(index)


def _bad_constructor_call(message: str, expected: str, found: str, position: i64) -> Fault:
    return Fault("bad-constructor-call", message, expected=expected, found=found, stack_slot=position)
