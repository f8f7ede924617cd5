"""Making arrays, and reading and writing their elements."""

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from verifier.classfile import opcodes as op
from verifier.classfile.binary import u1
from verifier.classfile.names import MAX_DIMENSIONS
from verifier.classfile.optable import ARRAY_TYPES
from verifier.classfile.symbols import OBJECT, symbol_of
from verifier.findings.fault import Fault
from verifier.frames import types
from verifier.frames.types import INT, NULL, Type
from verifier.rules.effects import first_popped, pushed
from verifier.rules.objects import class_operand
from verifier.rules.step import Step

# The array that each load takes, from iaload on; the stores come in the same order.
_ARRAYS: Final = vec[i64]([symbol_of("[" + element) for element in "I J F D Ljava/lang/Object; B C S".split()])
_BOOLEANS: Final = symbol_of("[Z")
_PRIMITIVE_ARRAYS: Final = {code: symbol_of("[" + element) for code, element in ARRAY_TYPES.items()}


def load_element(step: Step, opcode: i64) -> None:
    array = _pop_array_and_index(step, opcode)
    if opcode != op.AALOAD:
        step.push(pushed(opcode))
    else:
        step.push_slot(NULL if array == NULL else types.component_of(array))


def store_element(step: Step, opcode: i64) -> None:
    # Whether a reference suits the array is checked only at run time.
    step.pop(OBJECT if opcode == op.AASTORE else first_popped(opcode), "the value")
    _pop_array_and_index(step, opcode - op.IASTORE + op.IALOAD)


def _pop_array_and_index(step: Step, load: i64) -> Type:
    step.pop(INT, "the index")
    array = step.top()
    if load == op.AALOAD:
        fits = array == NULL or (types.is_array(array) and types.is_object(types.component_of(array)))
        return step.pop_if(fits, "an array of references")
    expected = _ARRAYS[load - op.IALOAD]
    fits = array == expected or array == NULL or (load == op.BALOAD and array == _BOOLEANS)
    return step.pop_if(fits, "" if fits else types.describe(expected))


def new_array_operand(step: Step, opcode: i64) -> tuple[Type, i64]:
    """The array's type, and the number of lengths that it takes."""
    data, at = step.code.data, step.code.start + step.offset
    if opcode == op.NEWARRAY:
        if u1(data, at + 1) not in _PRIMITIVE_ARRAYS:
            raise Fault("bad-operand", f"newarray has the element type {u1(data, at + 1)}; it must be 4 to 11")
        return _PRIMITIVE_ARRAYS[u1(data, at + 1)], 1
    named = class_operand(step)
    dimensions = types.dimensions_of(named)
    if opcode == op.ANEWARRAY:
        if dimensions >= MAX_DIMENSIONS:
            raise Fault("bad-operand", f"anewarray would make more than {MAX_DIMENSIONS} dimensions")
        return types.array_of(named), 1
    lengths = u1(data, at + 3)
    if not 0 < lengths <= dimensions:
        has = f"{types.describe(named)}, which has {dimensions}"
        raise Fault("bad-operand", f"multianewarray cannot make {lengths} dimensions of {has}")
    return named, lengths


def make_or_measure(step: Step, opcode: i64) -> None:
    if opcode == op.ARRAYLENGTH:
        step.pop_if(step.top() == NULL or types.is_array(step.top()), "an array")
        step.push_slot(INT)
        return
    array, lengths = new_array_operand(step, opcode)
    for _ in range(lengths):
        step.pop(INT, "the length")
    step.push_slot(array)
