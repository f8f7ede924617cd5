"""Random small hierarchies, attribute tables and tangles of jumps, as assembler text. Many are invalid."""

from support.random_methods import HELPERS, OBJECT, REFERENCES, STRING, descriptor

VERSIONS = [45, 47, 48, 49, 49, 50, 51, 52, 53, 55, 59, 60, 61, 69, 69, 69]
VISIBILITIES = ["public", "protected", "protected", "", "private"]
HANDLE = "handle invokestatic Case.boot()V"
NAMES = [
    "a", "a", "b", "<init>", "<clinit>", "<a>", "a/b", "a-b", "1a", "", "a;", "a[", "/a", "a/", "a//b", "a/1b",
    "\\u00e9", "\\u00d7", "a\\u0300", "\\0", "a\\0", "\\ud801\\udc00", "\\ud800", "$", "a b", "[I", "[La;", "[V",
]  # fmt: skip
FIELD_TYPES = ["I", "J", "D", "Z", f"L{STRING};", f"L{OBJECT};", "[I"]
LOADABLE = ["1", "1L", "1f", "1d", '"s"', "class Case", "class [I", "methodtype ()V", HANDLE]
PLATFORM_MEMBERS = [
    ("java/io/BufferedInputStream", "in:Ljava/io/InputStream;"),
    ("java/util/ArrayList", "modCount:I"),
    ("java/util/ArrayList", f"clone()L{OBJECT};"),
    ("java/util/AbstractList", f"clone()L{OBJECT};"),
    ("java/util/AbstractList", "<init>()V"),
    ("java/util/Observable", "setChanged()V"),
    ("java/lang/ClassLoader", "getParent()Ljava/lang/ClassLoader;"),
    ("java/lang/ClassLoader", "<init>()V"),
    ("java/lang/Enum", "finalize()V"),
    ("java/lang/Record", "<init>()V"),
    ("java/lang/Thread", "isTerminated()Z"),
    ("java/lang/reflect/Executable", "isVarArgs()Z"),
    ("java/lang/AbstractStringBuilder", "length()I"),
]
PLATFORM_INTERFACES = ["java/util/List", "java/sql/Driver", "java/lang/constant/ConstantDesc", "sun/nio/ch/SelChImpl"]
ATTRIBUTES = {
    "Synthetic": "", "Deprecated": "", "Signature": "{utf8 I}", "SourceFile": "{utf8 a}", "Code": "",
    "SourceDebugExtension": "61", "ConstantValue": "{1}", "Exceptions": "0001 {class E}",
    "MethodParameters": "01 0000 0000", "AnnotationDefault": "00", "RuntimeVisibleAnnotations": "0000",
    "RuntimeInvisibleAnnotations": "0000", "RuntimeVisibleTypeAnnotations": "0000",
    "RuntimeInvisibleTypeAnnotations": "0000", "RuntimeVisibleParameterAnnotations": "00",
    "RuntimeInvisibleParameterAnnotations": "00", "InnerClasses": "0000", "BootstrapMethods": "0000",
    "EnclosingMethod": "{class O} 0000", "NestHost": "{class O}", "NestMembers": "0000", "Record": "0000",
    "PermittedSubclasses": "0000", "Module": "", "StackMapTable": "0000", "LineNumberTable": "0000",
    "LocalVariableTable": "0000", "LocalVariableTypeTable": "0000",
}  # fmt: skip


def some(rng, options, most=2):
    return rng.sample(options, rng.randint(0, min(most, len(options))))


def rarely(rng, text, chance=0.1):
    return text if rng.random() < chance else ""


def hierarchy(rng):
    """A class below two others and some interfaces, in two packages, that reaches for their members."""
    case, parent, top, other, face, far = (
        f"{rng.choice('pq')}/{name}" for name in ("Case", "Parent", "Top", "Other", "Face", "Far")
    )
    everyone = [case, parent, top, other, face, far, OBJECT]

    def declare(kind, name, superclass, interfaces):
        flags = f"{rarely(rng, 'public', 0.9)} {rarely(rng, 'final', 0.02)}"
        lines = [f"{kind} {flags} {name} extends {superclass} implements {' '.join(interfaces)}"]
        lines.append(rarely(rng, f"permits {' '.join(rng.sample(everyone, 6))}", 0.15))
        lines.append(rarely(rng, f"{rng.choice(['nesthost', 'nestmembers'])} {rng.choice(everyone)}"))
        return lines + (members(rng, superclass) if kind == "class" else interface_members(rng))

    is_interface, version = rng.random() < 0.25, rng.choice(VERSIONS)
    kind, superclass = ("interface", OBJECT) if is_interface else ("class", parent)
    return "\n".join(
        [
            f"version {version}",
            *declare(kind, case, superclass, some(rng, [face, far], 1)),
            f"method {'static <clinit>' if is_interface and version < 52 else 'public use'}()V",
            *member_access(rng, everyone),
            "return",
            f"version {rng.choice([52, 69, 69])}",
            *declare("class", parent, top, some(rng, [face, far], 1)),
            *declare("class", top, OBJECT, []),
            *declare("class", other, rng.choice([case, parent, top]) if not is_interface else top, []),
            *declare("interface", face, OBJECT, some(rng, [far])),
            *declare("interface", far, OBJECT, []),
        ]
    )


def members(rng, superclass):
    def flags():
        return f"{rng.choice(VISIBILITIES)} {rarely(rng, 'static')}"

    return some(
        rng,
        [
            f"field {flags()} x:I",
            f"method {flags()} {rarely(rng, 'final', 0.25)} native m()V",
            f"method {rng.choice(VISIBILITIES)} <init>()V, aload_0, invokespecial {superclass}.<init>()V, return",
            f"method {flags()} native {rng.choice([f'clone()L{OBJECT};', 'finalize()V', 'x()V'])}",
        ],
        4,
    )


def interface_members(rng):
    method = rng.choice(["m()V", "m()V", f"clone()L{OBJECT};", "finalize()V", "notify()V"])
    return some(rng, ["field public static final x:I", f"method public abstract {method}"])


def member_access(rng, everyone):
    owner = rng.choice([*everyone, *everyone[1:3], OBJECT, "[I"])
    held = rng.choice([owner, owner, *everyone, "[I", f"[L{STRING};", STRING])
    receiver = rng.choice(["aload_0", "aconst_null", *[f"getstatic Any.source:{descriptor(held)}"] * 4])
    method = rng.choice(["m()V", "m()V", f"clone()L{OBJECT};", "finalize()V"])
    return rng.choice(
        [
            [receiver, f"getfield {owner}.x:I"],
            [receiver, "iconst_0", f"putfield {owner}.x:I"],
            [receiver, f"invokevirtual {owner}.{method}"],
            [receiver, f"invokevirtual {owner}.{method}"],
            [receiver, f"invokeinterface {owner}.{method}"],
            [rng.choice([receiver, "aload_0"]), f"invokespecial {rarely(rng, 'interface', 0.3)} {owner}.{method}"],
            [f"new {owner}", f"invokespecial {rarely(rng, 'interface')} {owner}.<init>()V"],
        ]
    )


def platform_subclass(rng):
    """A class below one of the platform's, which overrides one of its methods or reaches for a member."""
    parent, member = rng.choice(PLATFORM_MEMBERS)
    owner = rng.choice([parent, parent, "Case", OBJECT])
    receiver = f"getstatic Any.source:{descriptor(rng.choice([owner, parent, 'Case']))}"
    if member.startswith("<"):
        use = f"new {owner}, invokespecial {owner}.{member}"
    else:
        use = f"{receiver}, {'getfield' if ':' in member else 'invokevirtual'} {owner}.{member}"
    return "\n".join(
        [
            f"version {rng.choice(VERSIONS)}",
            f"class Case extends {parent} implements {rarely(rng, rng.choice(PLATFORM_INTERFACES), 0.3)}",
            f"method use()V, {use}, return",
            rarely(rng, f"method {rng.choice(VISIBILITIES)} native {member}", 0.3 * ("(" in member)),
        ]
    )


def assignment(rng):
    """Two references merge, and the result goes where a third type, or an array, is needed."""
    kinds = [*REFERENCES, "[[Ljava/lang/Object;", "[[[I", "[Ljava/io/Serializable;", "Absent", "[LAbsent;"]
    first, second, merged, wanted = (rng.choice(kinds) for _ in range(4))
    second, merged = rng.choice([first, second]), rng.choice([first, merged, OBJECT])
    sink = rng.choice(
        [
            *[f"putstatic Case.sink:{descriptor(rng.choice([merged, wanted]))}"] * 4,
            *[f"invokevirtual {wanted}.m()V", f"invokeinterface {wanted}.m()V", f"getfield {wanted}.x:I"],
            *["arraylength", "iconst_0, aaload", "iconst_0, baload", "iconst_0, aconst_null, aastore", "athrow"],
            f"iconst_0, aaload, putstatic Case.sink:{descriptor(wanted)}",
        ]
    )
    return f"""version {rng.choice([49, 49, 50, 69])}
        class Case
        method static run({descriptor(first)}{descriptor(second)})V
        iconst_0, ifeq join, aload_1, astore_0
        join: frame {merged}
        aload_0, {sink}, return{HELPERS}"""


def tangle(rng):
    """A few blocks that call, enter and leave each other in any way, under the inferring verifier."""
    labels = [f"L{number}" for number in range(rng.randint(2, 5))]
    subroutines = {label: slot for slot, label in enumerate(labels[1:], 1) if rng.random() < 0.6}
    plain = [label for label in labels if label not in subroutines]
    lines, open_slots = [], []
    for label in labels:
        lines.append(f"{label}:")
        if label in subroutines:
            lines.append(f"{rarely(rng, f'dup, astore {rng.randint(1, 6)},')} astore {subroutines[label]}")
            open_slots.append(subroutines[label])
        for _ in range(rng.randint(1, 3)):
            slot, later = rng.choice([0, 5, 5, 6]), [s for s in subroutines if s > label] or labels
            steps = [f"iconst_0, istore {slot}", f"lconst_0, lstore {slot}", f"aconst_null, astore {slot}"]
            steps += [f"new Base, astore {slot}", "aload 0, invokespecial Base.<init>()V", "aload 0, pop"]
            steps += ["invokestatic Case.g()V", rng.choice(["iconst_0", "pop", "nop", "nop"])]
            steps += [f"iconst_0, ifeq {rng.choice(plain)}", *[f"jsr {rng.choice(later)}"] * 4]
            lines.append(rng.choice(steps))
        exits = [f"ret {slot}" for slot in open_slots + open_slots[-1:] * 3]
        lines.append(rng.choice(["return", "aconst_null, athrow", f"goto {rng.choice(plain)}", *exits]))
    if rng.random() < 0.4:
        start, stop = sorted(rng.sample(range(len(labels) + 1), 2))
        lines.append(f"catch any from {labels[start]} to {[*labels, 'caught'][stop]} using caught")
        lines.append(f"caught: pop, {rng.choice(['return', f'goto {rng.choice(plain)}', *exits])}")
    header = (
        f"version {rng.choice([49, 50])}\nclass Case extends Base\nmethod {rng.choice(['run', 'run', '<init>'])}()V"
    )
    return "\n".join([header, *lines]) + HELPERS


def declarations(rng):
    """A class whose attributes, constants and names are valid in some versions and places."""
    lines = [f"version {rng.choice(VERSIONS)}", f"{rng.choice(['class', 'class', 'class final', 'interface'])} Case"]
    for _ in range(rng.randint(1, 2)):
        lines += rng.choice([inner_classes, attributes, attributes, constant, constant, named, debug_tables])(rng)
    return "\n".join(lines)


def inner_classes(rng):
    classes = ["Case", "A", "B", "C", "@again"]
    flags = ["", "", "", "", "static", "static", "interface abstract", "interface", "0x0100", "private public"]
    return ["constant @again raw 07 {utf8 A}"] + [
        f"inner {rng.choice(flags)} {rng.choice(classes)} of {rng.choice([*classes, '#0', '#0', 'D'])}"
        f" {rarely(rng, 'as a')}"
        for _ in range(rng.randint(1, 4))
    ]


def attributes(rng):
    owners = ["", "", "field public static final f:I", "field g:I", "component c:I", "method public m()V, return"]
    owner, name = rng.choice(owners), rng.choice(list(ATTRIBUTES))
    keyword = "codeattribute" if owner.startswith("method") and rng.random() < 0.4 else "attribute"
    names = [name, *some(rng, [name, name, rng.choice(list(ATTRIBUTES))])]
    bodies = [rng.choice([ATTRIBUTES[name]] * 6 + ["", f"{ATTRIBUTES[name]} 00", "0000"]) for name in names]
    return [owner, *[f"{keyword} {name} {body}" for name, body in zip(names, bodies, strict=True)]]


def constant(rng):
    name = rng.choice(["a", "a", "a", "<init>", "<clinit>"])
    member = f"{rng.choice(['', '', 'interface'])} {rng.choice(['A', 'A', '[I'])}.{name}"
    typed = rng.choice(["()V", "()V", "()I", "(J)V", ":I", ":J", f":L{STRING};"])
    arguments = " ".join(some(rng, [*LOADABLE, f"dynamic d:I {{{HANDLE}}}", "utf8 a"]))
    dynamic = f"{name}{typed} {{{HANDLE} {arguments}}}"
    value = rng.choice([f"handle {rng.randint(1, 9)} {member}{typed}", f"dynamic {dynamic}", rng.choice(LOADABLE)])
    invoke = rng.choice(["invokestatic", "invokespecial", "invokevirtual", "invokeinterface"])
    uses = [
        f"{rng.choice(['ldc', 'ldc_w', 'ldc2_w'])} {value}",
        f"{rng.choice(['ldc', 'ldc2_w'])} {value}, putstatic Case.sink:{rng.choice(FIELD_TYPES)}",
        f"lconst_0, invokedynamic {dynamic}",
        f"aconst_null, {invoke} {member}(){rng.choice('VVI')}",
    ]
    return rng.choice(
        [
            [f"constant {value}"],
            [f"constant nametype {name}{typed}"],
            [f"field public static final v:{rng.choice(FIELD_TYPES)} = {value}"],
            *[["method public static k()V", rarely(rng, "return", 0.2), use, "return"] for use in uses],
        ]
    )


def named(rng):
    name = rng.choice(NAMES)
    kind = rng.choice([f"L{name};", f"[L{name};", "[" * rng.choice([255, 256]) + "I"])
    method = rng.choice(["m", "m", "<init>", "<clinit>"])
    flags = hex(rng.getrandbits(16) & rng.getrandbits(16) & rng.getrandbits(16))
    return [
        rng.choice(
            [
                f'constant class "{rng.choice([name, kind])}"',
                f'constant nametype "{name}{rng.choice([":I", "()V"])}"',
                f'constant nametype "a{rng.choice([f":{kind}", f"({kind})V", f"(){kind}"])}"',
                f'field public static final "{name}:I"',
                f'method public static "{name}()V", return',
                f'component "{name}:{rng.choice(["I", kind])}"',
                f"field {flags} f:I",
                f"method {flags} {method}()V, {rarely(rng, 'aconst_null, athrow', 0.7)}",
                f"inner {flags} A",
            ]
        )
    ]


def debug_tables(rng):
    def row():
        start, stop = sorted(rng.choices([0, 0, 1, 3, 4, 5], k=2))
        return f"{rng.randint(0, 2)} {rng.choice('ab')}:{rng.choice('IIJ')} from {start} to {stop}"

    rows = [row(), row()]
    tables = [f"{rng.choice(['var', 'var', 'vartype'])} {rng.choice(rows)}" for _ in range(rng.randint(1, 3))]
    return ["method public static d()V locals 3", "sipush 1, pop, return", f"line 1 at {rng.randint(0, 5)}", *tables]
