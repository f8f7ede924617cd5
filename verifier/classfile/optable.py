"""The one description of each opcode, read by the decoder, the assembler, the graph and the typing rules."""

from typing import Final, NamedTuple

from mypy_extensions import i64

from verifier.classfile.binary import u1

# How the operands are encoded.
NONE: Final = 0
BYTE: Final = 1
SHORT: Final = 2
SLOT: Final = 3
SLOT_AND_STEP: Final = 4
POOL_BYTE: Final = 5
POOL: Final = 6
POOL_AND_COUNT: Final = 7
POOL_AND_ZEROS: Final = 8
POOL_AND_DIMENSIONS: Final = 9
ARRAY_TYPE: Final = 10
OFFSET: Final = 11
WIDE_OFFSET: Final = 12
TABLE: Final = 13
LOOKUP: Final = 14
WIDENED: Final = 15
# The instruction's length for each encoding; 0 where it varies.
_ENCODED_LENGTHS: Final = (1, 2, 3, 2, 3, 2, 3, 5, 5, 4, 2, 3, 5, 0, 0, 0)

# The family, whose members have like operands and like rules.
SIMPLE: Final = 0
CONSTANT: Final = 1
LOAD: Final = 2
STORE: Final = 3
INCREMENT: Final = 4
ARRAY_LOAD: Final = 5
ARRAY_STORE: Final = 6
ARRAY: Final = 7
SHUFFLE: Final = 8
IDENTITY: Final = 9
SUBROUTINE: Final = 10
EXIT: Final = 11
FIELD: Final = 12
INVOKE: Final = 13
OBJECT: Final = 14
SELECT: Final = 15
THROW: Final = 16
PREFIX: Final = 17

# Where control goes: on, on or to a target, to a target, to one of many, into a subroutine, back
# from one, or out of the method.
NEXT: Final = 0
BRANCH: Final = 1
JUMP: Final = 2
SWITCH: Final = 3
CALL: Final = 4
RESUME: Final = 5
STOP: Final = 6


class Op(NamedTuple):
    """`effect` reads "pops>pushes", in descriptor letters, with A for a reference and N for null.

    It is empty where the effect depends on an operand or on the frame.
    """

    mnemonic: str
    encoding: int
    family: int
    effect: str = ""
    flow: int = NEXT


# In the order of their numbers.
OPS: Final = (
    Op("nop", NONE, SIMPLE, ">"),
    Op("aconst_null", NONE, SIMPLE, ">N"),
    Op("iconst_m1", NONE, SIMPLE, ">I"),
    Op("iconst_0", NONE, SIMPLE, ">I"),
    Op("iconst_1", NONE, SIMPLE, ">I"),
    Op("iconst_2", NONE, SIMPLE, ">I"),
    Op("iconst_3", NONE, SIMPLE, ">I"),
    Op("iconst_4", NONE, SIMPLE, ">I"),
    Op("iconst_5", NONE, SIMPLE, ">I"),
    Op("lconst_0", NONE, SIMPLE, ">J"),
    Op("lconst_1", NONE, SIMPLE, ">J"),
    Op("fconst_0", NONE, SIMPLE, ">F"),
    Op("fconst_1", NONE, SIMPLE, ">F"),
    Op("fconst_2", NONE, SIMPLE, ">F"),
    Op("dconst_0", NONE, SIMPLE, ">D"),
    Op("dconst_1", NONE, SIMPLE, ">D"),
    Op("bipush", BYTE, SIMPLE, ">I"),
    Op("sipush", SHORT, SIMPLE, ">I"),
    Op("ldc", POOL_BYTE, CONSTANT),
    Op("ldc_w", POOL, CONSTANT),
    Op("ldc2_w", POOL, CONSTANT),
    Op("iload", SLOT, LOAD, ">I"),
    Op("lload", SLOT, LOAD, ">J"),
    Op("fload", SLOT, LOAD, ">F"),
    Op("dload", SLOT, LOAD, ">D"),
    Op("aload", SLOT, LOAD, ">A"),
    Op("iload_0", NONE, LOAD, ">I"),
    Op("iload_1", NONE, LOAD, ">I"),
    Op("iload_2", NONE, LOAD, ">I"),
    Op("iload_3", NONE, LOAD, ">I"),
    Op("lload_0", NONE, LOAD, ">J"),
    Op("lload_1", NONE, LOAD, ">J"),
    Op("lload_2", NONE, LOAD, ">J"),
    Op("lload_3", NONE, LOAD, ">J"),
    Op("fload_0", NONE, LOAD, ">F"),
    Op("fload_1", NONE, LOAD, ">F"),
    Op("fload_2", NONE, LOAD, ">F"),
    Op("fload_3", NONE, LOAD, ">F"),
    Op("dload_0", NONE, LOAD, ">D"),
    Op("dload_1", NONE, LOAD, ">D"),
    Op("dload_2", NONE, LOAD, ">D"),
    Op("dload_3", NONE, LOAD, ">D"),
    Op("aload_0", NONE, LOAD, ">A"),
    Op("aload_1", NONE, LOAD, ">A"),
    Op("aload_2", NONE, LOAD, ">A"),
    Op("aload_3", NONE, LOAD, ">A"),
    Op("iaload", NONE, ARRAY_LOAD, "AI>I"),
    Op("laload", NONE, ARRAY_LOAD, "AI>J"),
    Op("faload", NONE, ARRAY_LOAD, "AI>F"),
    Op("daload", NONE, ARRAY_LOAD, "AI>D"),
    Op("aaload", NONE, ARRAY_LOAD, "AI>A"),
    Op("baload", NONE, ARRAY_LOAD, "AI>I"),
    Op("caload", NONE, ARRAY_LOAD, "AI>I"),
    Op("saload", NONE, ARRAY_LOAD, "AI>I"),
    Op("istore", SLOT, STORE, "I>"),
    Op("lstore", SLOT, STORE, "J>"),
    Op("fstore", SLOT, STORE, "F>"),
    Op("dstore", SLOT, STORE, "D>"),
    Op("astore", SLOT, STORE, "A>"),
    Op("istore_0", NONE, STORE, "I>"),
    Op("istore_1", NONE, STORE, "I>"),
    Op("istore_2", NONE, STORE, "I>"),
    Op("istore_3", NONE, STORE, "I>"),
    Op("lstore_0", NONE, STORE, "J>"),
    Op("lstore_1", NONE, STORE, "J>"),
    Op("lstore_2", NONE, STORE, "J>"),
    Op("lstore_3", NONE, STORE, "J>"),
    Op("fstore_0", NONE, STORE, "F>"),
    Op("fstore_1", NONE, STORE, "F>"),
    Op("fstore_2", NONE, STORE, "F>"),
    Op("fstore_3", NONE, STORE, "F>"),
    Op("dstore_0", NONE, STORE, "D>"),
    Op("dstore_1", NONE, STORE, "D>"),
    Op("dstore_2", NONE, STORE, "D>"),
    Op("dstore_3", NONE, STORE, "D>"),
    Op("astore_0", NONE, STORE, "A>"),
    Op("astore_1", NONE, STORE, "A>"),
    Op("astore_2", NONE, STORE, "A>"),
    Op("astore_3", NONE, STORE, "A>"),
    Op("iastore", NONE, ARRAY_STORE, "AII>"),
    Op("lastore", NONE, ARRAY_STORE, "AIJ>"),
    Op("fastore", NONE, ARRAY_STORE, "AIF>"),
    Op("dastore", NONE, ARRAY_STORE, "AID>"),
    Op("aastore", NONE, ARRAY_STORE, "AIA>"),
    Op("bastore", NONE, ARRAY_STORE, "AII>"),
    Op("castore", NONE, ARRAY_STORE, "AII>"),
    Op("sastore", NONE, ARRAY_STORE, "AII>"),
    Op("pop", NONE, SHUFFLE),
    Op("pop2", NONE, SHUFFLE),
    Op("dup", NONE, SHUFFLE),
    Op("dup_x1", NONE, SHUFFLE),
    Op("dup_x2", NONE, SHUFFLE),
    Op("dup2", NONE, SHUFFLE),
    Op("dup2_x1", NONE, SHUFFLE),
    Op("dup2_x2", NONE, SHUFFLE),
    Op("swap", NONE, SHUFFLE),
    Op("iadd", NONE, SIMPLE, "II>I"),
    Op("ladd", NONE, SIMPLE, "JJ>J"),
    Op("fadd", NONE, SIMPLE, "FF>F"),
    Op("dadd", NONE, SIMPLE, "DD>D"),
    Op("isub", NONE, SIMPLE, "II>I"),
    Op("lsub", NONE, SIMPLE, "JJ>J"),
    Op("fsub", NONE, SIMPLE, "FF>F"),
    Op("dsub", NONE, SIMPLE, "DD>D"),
    Op("imul", NONE, SIMPLE, "II>I"),
    Op("lmul", NONE, SIMPLE, "JJ>J"),
    Op("fmul", NONE, SIMPLE, "FF>F"),
    Op("dmul", NONE, SIMPLE, "DD>D"),
    Op("idiv", NONE, SIMPLE, "II>I"),
    Op("ldiv", NONE, SIMPLE, "JJ>J"),
    Op("fdiv", NONE, SIMPLE, "FF>F"),
    Op("ddiv", NONE, SIMPLE, "DD>D"),
    Op("irem", NONE, SIMPLE, "II>I"),
    Op("lrem", NONE, SIMPLE, "JJ>J"),
    Op("frem", NONE, SIMPLE, "FF>F"),
    Op("drem", NONE, SIMPLE, "DD>D"),
    Op("ineg", NONE, SIMPLE, "I>I"),
    Op("lneg", NONE, SIMPLE, "J>J"),
    Op("fneg", NONE, SIMPLE, "F>F"),
    Op("dneg", NONE, SIMPLE, "D>D"),
    Op("ishl", NONE, SIMPLE, "II>I"),
    Op("lshl", NONE, SIMPLE, "JI>J"),
    Op("ishr", NONE, SIMPLE, "II>I"),
    Op("lshr", NONE, SIMPLE, "JI>J"),
    Op("iushr", NONE, SIMPLE, "II>I"),
    Op("lushr", NONE, SIMPLE, "JI>J"),
    Op("iand", NONE, SIMPLE, "II>I"),
    Op("land", NONE, SIMPLE, "JJ>J"),
    Op("ior", NONE, SIMPLE, "II>I"),
    Op("lor", NONE, SIMPLE, "JJ>J"),
    Op("ixor", NONE, SIMPLE, "II>I"),
    Op("lxor", NONE, SIMPLE, "JJ>J"),
    Op("iinc", SLOT_AND_STEP, INCREMENT),
    Op("i2l", NONE, SIMPLE, "I>J"),
    Op("i2f", NONE, SIMPLE, "I>F"),
    Op("i2d", NONE, SIMPLE, "I>D"),
    Op("l2i", NONE, SIMPLE, "J>I"),
    Op("l2f", NONE, SIMPLE, "J>F"),
    Op("l2d", NONE, SIMPLE, "J>D"),
    Op("f2i", NONE, SIMPLE, "F>I"),
    Op("f2l", NONE, SIMPLE, "F>J"),
    Op("f2d", NONE, SIMPLE, "F>D"),
    Op("d2i", NONE, SIMPLE, "D>I"),
    Op("d2l", NONE, SIMPLE, "D>J"),
    Op("d2f", NONE, SIMPLE, "D>F"),
    Op("i2b", NONE, SIMPLE, "I>I"),
    Op("i2c", NONE, SIMPLE, "I>I"),
    Op("i2s", NONE, SIMPLE, "I>I"),
    Op("lcmp", NONE, SIMPLE, "JJ>I"),
    Op("fcmpl", NONE, SIMPLE, "FF>I"),
    Op("fcmpg", NONE, SIMPLE, "FF>I"),
    Op("dcmpl", NONE, SIMPLE, "DD>I"),
    Op("dcmpg", NONE, SIMPLE, "DD>I"),
    Op("ifeq", OFFSET, SIMPLE, "I>", BRANCH),
    Op("ifne", OFFSET, SIMPLE, "I>", BRANCH),
    Op("iflt", OFFSET, SIMPLE, "I>", BRANCH),
    Op("ifge", OFFSET, SIMPLE, "I>", BRANCH),
    Op("ifgt", OFFSET, SIMPLE, "I>", BRANCH),
    Op("ifle", OFFSET, SIMPLE, "I>", BRANCH),
    Op("if_icmpeq", OFFSET, SIMPLE, "II>", BRANCH),
    Op("if_icmpne", OFFSET, SIMPLE, "II>", BRANCH),
    Op("if_icmplt", OFFSET, SIMPLE, "II>", BRANCH),
    Op("if_icmpge", OFFSET, SIMPLE, "II>", BRANCH),
    Op("if_icmpgt", OFFSET, SIMPLE, "II>", BRANCH),
    Op("if_icmple", OFFSET, SIMPLE, "II>", BRANCH),
    Op("if_acmpeq", OFFSET, IDENTITY, "AA>", BRANCH),
    Op("if_acmpne", OFFSET, IDENTITY, "AA>", BRANCH),
    Op("goto", OFFSET, SIMPLE, ">", JUMP),
    Op("jsr", OFFSET, SUBROUTINE, "", CALL),
    Op("ret", SLOT, SUBROUTINE, "", RESUME),
    Op("tableswitch", TABLE, SELECT, "I>", SWITCH),
    Op("lookupswitch", LOOKUP, SELECT, "I>", SWITCH),
    Op("ireturn", NONE, EXIT, "I>", STOP),
    Op("lreturn", NONE, EXIT, "J>", STOP),
    Op("freturn", NONE, EXIT, "F>", STOP),
    Op("dreturn", NONE, EXIT, "D>", STOP),
    Op("areturn", NONE, EXIT, "A>", STOP),
    Op("return", NONE, EXIT, ">", STOP),
    Op("getstatic", POOL, FIELD),
    Op("putstatic", POOL, FIELD),
    Op("getfield", POOL, FIELD),
    Op("putfield", POOL, FIELD),
    Op("invokevirtual", POOL, INVOKE),
    Op("invokespecial", POOL, INVOKE),
    Op("invokestatic", POOL, INVOKE),
    Op("invokeinterface", POOL_AND_COUNT, INVOKE),
    Op("invokedynamic", POOL_AND_ZEROS, INVOKE),
    Op("new", POOL, OBJECT),
    Op("newarray", ARRAY_TYPE, ARRAY),
    Op("anewarray", POOL, ARRAY),
    Op("arraylength", NONE, ARRAY),
    Op("athrow", NONE, THROW, "", STOP),
    Op("checkcast", POOL, OBJECT),
    Op("instanceof", POOL, OBJECT),
    Op("monitorenter", NONE, IDENTITY, "A>"),
    Op("monitorexit", NONE, IDENTITY, "A>"),
    Op("wide", WIDENED, PREFIX),
    Op("multianewarray", POOL_AND_DIMENSIONS, ARRAY),
    Op("ifnull", OFFSET, IDENTITY, "A>", BRANCH),
    Op("ifnonnull", OFFSET, IDENTITY, "A>", BRANCH),
    Op("goto_w", WIDE_OFFSET, SIMPLE, ">", JUMP),
    Op("jsr_w", WIDE_OFFSET, SUBROUTINE, "", CALL),
)
BY_MNEMONIC: Final = {op.mnemonic: opcode for opcode, op in enumerate(OPS)}

# The operand of newarray, and the descriptor of the elements it makes.
ARRAY_TYPES: Final = {4: "Z", 5: "C", 6: "F", 7: "D", 8: "B", 9: "S", 10: "I", 11: "J"}

_LENGTHS: Final = bytes([_ENCODED_LENGTHS[op.encoding] for op in OPS]).ljust(256, b"\0")
_ENCODINGS: Final = bytes([op.encoding for op in OPS]).ljust(256, b"\0")
_FAMILIES: Final = bytes([op.family for op in OPS])
_FLOWS: Final = bytes([op.flow for op in OPS])
# iload_2 is iload with slot 2.
_SHORT_FORMS: Final = [op.family in (LOAD, STORE) and op.encoding == NONE for op in OPS]
_IMPLIED_SLOTS: Final = bytes([int(op.mnemonic[-1]) if _SHORT_FORMS[n] else 0 for n, op in enumerate(OPS)])
_GENERAL_FORMS: Final = bytes([BY_MNEMONIC[op.mnemonic[:-2]] if _SHORT_FORMS[n] else n for n, op in enumerate(OPS)])


def fixed_length(opcode: i64) -> i64:
    """0 for an unknown opcode too."""
    return u1(_LENGTHS, opcode)


def encoding_of(opcode: i64) -> i64:
    return u1(_ENCODINGS, opcode)


def family_of(opcode: i64) -> i64:
    return u1(_FAMILIES, opcode)


def flow_of(opcode: i64) -> i64:
    return u1(_FLOWS, opcode)


def implied_slot(opcode: i64) -> i64:
    return u1(_IMPLIED_SLOTS, opcode)


def general_form(opcode: i64) -> i64:
    return u1(_GENERAL_FORMS, opcode)


def uses_slot(opcode: i64) -> bool:
    family = family_of(opcode)
    return family == LOAD or family == STORE or family == INCREMENT or flow_of(opcode) == RESUME
