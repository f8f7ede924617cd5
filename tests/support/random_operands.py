"""One instruction, given operands that are mostly right and otherwise anything that a stack can hold."""

from support.random_methods import HELPERS, OBJECT, REFERENCES, descriptor

from verifier.classfile import optable

NUMBERS = {"I": "iconst_0", "F": "fconst_0", "J": "lconst_0", "D": "dconst_0"}
FIELDS = "field own:I, field self:LBase;"
SETTINGS = [
    *[f"class Case extends Base, {FIELDS}, method <init>(IJ)V"] * 3,
    f"class Case extends Left implements Face, {FIELDS}, method run(IJ)LBase;",
    "interface Case implements Face, method static <clinit>()V",
]
ODD_VALUES = [
    "aload_0", "aload_0", "aload_0", "new Case", "new Base", "aconst_null", "dup", "",
    "aconst_null, iconst_0, aaload", "getstatic Case.source:LCase;", *NUMBERS.values(),
]  # fmt: skip
MEMBER_INSTRUCTIONS = [
    ("putfield Case.own:I", "Case I"),
    ("putfield Case.self:LBase;", "Case Base"),
    ("putfield Base.self:LBase;", "Base Base"),
    ("putfield Case.absent:J", "Case J"),
    ("putstatic Case.self:LBase;", "Base"),
    ("getfield Case.self:LBase;", "Case"),
    ("getfield [I.length:I", "[I"),
    ("invokevirtual Base.m(JLFace;)[I", "Base J Face"),
    (f"invokevirtual {OBJECT}.clone()L{OBJECT};", "Case"),
    (f"invokevirtual {OBJECT}.finalize()V", "Case"),
    (f"invokespecial {OBJECT}.finalize()V", "Case"),
    (f"invokeinterface {OBJECT}.finalize()V", "Case"),
    ("invokespecial Face.m()V", "Case"),
    ("invokespecial interface Face.m()V", "Case"),
    (f"invokevirtual [LBase;.clone()L{OBJECT};", "[LBase;"),
    ("invokeinterface Face.m(D)F", "Face D"),
    ("invokeinterface Base.m()V", "Base"),
    ("invokeinterface [I.m()V", "[I"),
    ("invokeinterface Base.<init>()V", "Base"),
    ("invokespecial Base.m(LBase;)V", "Case Base"),
    ("invokespecial Base.<init>(LBase;)V", "this Base"),
    ("invokespecial Case.<init>()V", "this"),
    ("invokespecial [I.<init>()V", "this"),
    ("invokestatic Case.m([[LFace;Z)D", "[[LFace; I"),
    ("checkcast [LBase;", OBJECT),
    ("instanceof Face", OBJECT),
    ("anewarray [I", "I"),
    ("newarray boolean", "I"),
    ("multianewarray [[[LBase; 2", "I I"),
    ("arraylength", "[I"),
    ("athrow", "java/lang/Error"),
]
# Ways to reach the instruction: in a subroutine, and after a jsr that only the linker takes for alive.
PREAMBLES = [
    "jsr body, aconst_null, athrow, body:",
    "jsr returns, goto calls, exits: aconst_null, athrow, returns: astore 4, ret 4, calls: jsr exits, jsr returns",
    "jsr returns, aconst_null, athrow, returns: astore 4, ret 4, caught: jsr returns, body:\n"
    "catch any from body to done using caught",
]
SINKS = ["", "", "pop", "pop2", "astore_1", "astore_1, ret 1", "arraylength", "iconst_0, aaload", "lneg", "ineg"]


def _from_the_table(rng):
    op = rng.choice([op for op in optable.OPS if op.encoding in (optable.NONE, optable.OFFSET)])
    wanted = [rng.choice(REFERENCES) if kind == "A" else kind for kind in op.effect.partition(">")[0]]
    if op.family in (optable.ARRAY_LOAD, optable.ARRAY_STORE):
        wanted[0] = {"a": "[LBase;", "l": "[J"}.get(op.mnemonic[0], f"[{op.mnemonic[0].upper()}")
    if op.family == optable.SHUFFLE:
        wanted = rng.choices([*NUMBERS, "Base"], k=rng.randint(1, 4))
    return f"{op.mnemonic} {'done' * (op.encoding == optable.OFFSET)}", wanted


def _value(rng, kind):
    if rng.random() < 0.3:
        return rng.choice([*ODD_VALUES, *[f"getstatic Case.source:{descriptor(rng.choice(REFERENCES))}"] * 4])
    return "aload_0" if kind == "this" else NUMBERS.get(kind) or f"getstatic Case.source:{descriptor(kind)}"


def operands(rng):
    version = rng.choice([45, 49, 50, 69, 69])
    member, kinds = rng.choice(MEMBER_INSTRUCTIONS)
    instruction, wanted = _from_the_table(rng) if rng.random() < 0.5 else (member, kinds.split())
    sink = rng.choice([*SINKS, f"putstatic Case.sink:{descriptor(rng.choice(REFERENCES))}"])
    return "\n".join(
        [
            f"version {version}",
            f"{rng.choice(SETTINGS)} stack {rng.choice([1, 2, 3, *[16] * 12])}",
            rng.choice(PREAMBLES) if version <= 50 and rng.random() < 0.4 else "",
            *[_value(rng, kind) for kind in wanted],
            instruction,
            sink,
            "aconst_null, athrow",
            f"done: frame {rng.choice(['same', ''])}, aconst_null, athrow",
            HELPERS,
        ]
    )
