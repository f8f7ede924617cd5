"""ldc, ldc_w and ldc2_w."""

from typing import Final

from mypy_extensions import i64

from verifier.classfile import opcodes as op
from verifier.classfile import pool
from verifier.classfile.decoder import index_at
from verifier.classfile.symbols import intern
from verifier.classfile.versions import JAVA_5
from verifier.findings.fault import Fault
from verifier.frames import types
from verifier.frames.types import Type
from verifier.rules.step import Step

_STRING: Final = intern(b"java/lang/String")
_CLASS: Final = intern(b"java/lang/Class")
_METHOD_TYPE: Final = intern(b"java/lang/invoke/MethodType")
_METHOD_HANDLE: Final = intern(b"java/lang/invoke/MethodHandle")


def constant_operand(step: Step, opcode: i64) -> Type:
    index = index_at(step.code, step.offset)
    tag = step.pool.expect(index, pool.LOADABLE, "loading a constant", "bad-operand")
    type = types.field_type(step.pool.descriptor(index)) if tag == pool.DYNAMIC else _type_of(tag)
    if tag == pool.CLASS and step.cls.major < JAVA_5:
        version = f"needs class version 49, and this class has {step.cls.major}"
        raise Fault("bad-operand", f"{step.instruction()} of a class literal {version}")
    if types.is_wide(type) != (opcode == op.LDC2_W):
        advice = f"{types.describe(type)}; that takes {'ldc' if opcode == op.LDC2_W else 'ldc2_w'}"
        raise Fault("bad-operand", f"{step.instruction()} cannot load a constant of type {advice}")
    return type


def _type_of(tag: i64) -> Type:
    if tag == pool.STRING:
        return _STRING
    if tag == pool.INTEGER or tag == pool.FLOAT:
        return types.INT if tag == pool.INTEGER else types.FLOAT
    if tag == pool.LONG or tag == pool.DOUBLE:
        return types.LONG if tag == pool.LONG else types.DOUBLE
    return _CLASS if tag == pool.CLASS else _METHOD_TYPE if tag == pool.METHOD_TYPE else _METHOD_HANDLE


def load_constant(step: Step, opcode: i64) -> None:
    step.push(constant_operand(step, opcode))
