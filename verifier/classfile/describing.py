"""Instructions and constants as text for people. It copes with operands that name nothing."""

from typing import Final

from verifier.classfile import optable
from verifier.classfile import pool as tags
from verifier.classfile.decoder import Instruction, mnemonic
from verifier.classfile.pool import Pool
from verifier.classfile.symbols import text_of

PRIMITIVE_NAMES: Final = {
    "B": "byte", "C": "char", "D": "double", "F": "float",
    "I": "int", "J": "long", "S": "short", "Z": "boolean", "V": "void",
}  # fmt: skip
_NUMBER_SUFFIXES: Final = {tags.INTEGER: "", tags.FLOAT: "f", tags.LONG: "L", tags.DOUBLE: "d"}
_LONGEST_STRING: Final = 40
_MOST_CASES: Final = 8


def describe_descriptor(descriptor: str) -> str:
    """`[Ljava/lang/String;` as `java/lang/String[]`."""
    element = descriptor.lstrip("[")
    return PRIMITIVE_NAMES.get(element, element[1:-1]) + "[]" * (len(descriptor) - len(element))


def describe_constant(pool: Pool, index: int) -> str:
    tag = pool.tag(index)
    if tag in _NUMBER_SUFFIXES:
        return f"{pool.number(index)}{_NUMBER_SUFFIXES[tag]}"
    if tag == tags.STRING:
        text = pool.text(index)
        return f'"{text}"' if len(text) <= _LONGEST_STRING else f'"{text[:_LONGEST_STRING]}"...'
    if tag == tags.CLASS or tag == tags.METHOD_TYPE:
        return pool.text(index)
    if tag == tags.METHOD_HANDLE:
        return f"handle of {describe_constant(pool, pool.handle(index)[1])}"
    if tags.FIELDREF <= tag <= tags.INTERFACE_METHODREF or tag == tags.DYNAMIC or tag == tags.INVOKE_DYNAMIC:
        owner = f"{text_of(pool.owner(index))}." if tag <= tags.INTERFACE_METHODREF else ""
        separator = ":" if tag == tags.FIELDREF or tag == tags.DYNAMIC else ""
        return f"{owner}{text_of(pool.member_name(index))}{separator}{text_of(pool.descriptor(index))}"
    return f"#{index}"


def describe_instruction(pool: Pool, instruction: Instruction) -> str:
    name = ("wide " if instruction.is_widened else "") + mnemonic(instruction.opcode)
    encoding, operand = optable.encoding_of(instruction.opcode), instruction.operand
    if encoding == optable.NONE:
        return name
    if encoding == optable.SLOT_AND_STEP:
        return f"{name} {operand} {instruction.extra}"
    if encoding == optable.POOL_AND_DIMENSIONS:
        return f"{name} {describe_constant(pool, operand)} {instruction.extra}"
    if optable.POOL_BYTE <= encoding <= optable.POOL_AND_ZEROS:
        return f"{name} {describe_constant(pool, operand)}"
    if encoding == optable.ARRAY_TYPE and operand in optable.ARRAY_TYPES:
        return f"{name} {PRIMITIVE_NAMES[optable.ARRAY_TYPES[operand]]}"
    if encoding == optable.TABLE or encoding == optable.LOOKUP:
        keys, targets = instruction.keys, instruction.targets
        cases = [f"{keys[n]}: {targets[n + 1]}" for n in range(min(len(keys), _MOST_CASES))]
        more = ["..."] if len(keys) > _MOST_CASES else []
        return f"{name} {', '.join([*cases, *more, f'default: {targets[0]}'])}"
    return f"{name} {operand}"
