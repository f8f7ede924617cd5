"""Writes new slot numbers into the code. An instruction keeps its length if it can, so offsets seldom move."""

# uncompiled

from verifier.classfile import opcodes as op
from verifier.classfile import optable
from verifier.classfile.code_reader import MAX_CODE_LENGTH
from verifier.classfile.decoder import Instruction, decode, mnemonic, switch_table
from verifier.classfile.model import Code
from verifier.classfile.writer import TooLargeError

_SHORT_FORMS = 4


class Reslotting:
    """`slots` has the new slot of each instruction that names one. Raises TooLargeError if the result does not fit."""

    def __init__(self, code: Code, slots: dict[int, int]) -> None:
        self._old = code
        self._slots = slots
        self._offsets: list[int] = []
        instructions, length = decode(code), 0
        for instruction in instructions:
            self._offsets += [length] * instruction.length
            length += len(self._encode(instruction, length, [0] * len(instruction.targets)))
        if length > MAX_CODE_LENGTH:
            raise TooLargeError(f"the code would grow past {MAX_CODE_LENGTH:,} bytes")
        self._offsets.append(length)
        self.has_moved = any(self.moved(each.offset) != each.offset for each in instructions)
        self.code = b"".join([self._place(instruction) for instruction in instructions])

    def moved(self, offset: int) -> int:
        """Debug tables may point into the middle of an instruction, and annotations anywhere."""
        return self._offsets[min(offset, len(self._offsets) - 1)]

    def _place(self, instruction: Instruction) -> bytes:
        offset = self.moved(instruction.offset)
        try:
            return self._encode(instruction, offset, [self.moved(target) - offset for target in instruction.targets])
        except OverflowError:
            raise TooLargeError(f"the jump at {instruction.offset} would no longer reach its target") from None

    def _encode(self, instruction: Instruction, offset: int, jumps: list[int]) -> bytes:
        if instruction.offset in self._slots:
            return _with_slot(instruction, self._slots[instruction.offset])
        at = self._old.start + instruction.offset
        raw = self._old.data[at : at + instruction.length]
        if optable.flow_of(instruction.opcode) != optable.SWITCH:
            return raw[:1] + jumps[0].to_bytes(instruction.length - 1, signed=True) if jumps else raw
        table = bytearray(raw[switch_table(self._old, instruction.offset) - at :])
        stride = 4 if instruction.opcode == op.TABLESWITCH else 8
        for position, jump in zip([0, *range(12, len(table), stride)], jumps, strict=True):
            table[position : position + 4] = jump.to_bytes(4, signed=True)
        return raw[:1] + bytes(3 - offset % 4) + table


def _with_slot(instruction: Instruction, slot: int) -> bytes:
    operation = instruction.operation
    if instruction.length == 1 and slot < _SHORT_FORMS:
        return bytes([optable.BY_MNEMONIC[f"{mnemonic(operation)}_{slot}"]])
    size = 2 if instruction.is_widened or slot > 0xFF else 1
    state = int(instruction.extra).to_bytes(size, signed=True) if operation == op.IINC else b""
    return bytes([op.WIDE] * (size - 1) + [operation]) + slot.to_bytes(size) + state
