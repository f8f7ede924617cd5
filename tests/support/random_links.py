"""Small hierarchies with one use of a member `m` or `f`, whose `run` method HotSpot can execute."""

OBJECT = "java/lang/Object"
_ACCESS = ["public", "public", "protected", "", "private"]
_INTERFACE_METHODS = ["public", "public", "public abstract", "public static", "private"]
_FIELD_USES = ["getfield", "putfield", "getstatic", "putstatic"]
_CALLS = ["invokevirtual", "invokeinterface", "invokestatic", "invokespecial"]


def linking_case(rng):
    """The text of a concrete `p/Case`, which extends T and S or neither, and of the interfaces I, J and K."""
    j, i, k, s, t = (f"{rng.choice('pq')}/{name}" for name in "JIKST")
    parent = rng.choice([t, t, OBJECT])
    heads = {
        "p/Case": f"class public p/Case extends {parent}" + rng.choice(["", "", f" implements {rng.choice([i, k])}"]),
        t: f"class {rng.choice(['public'] * 7 + [''])} abstract {t} extends {s} implements {i}",
        s: f"class public abstract {s} implements {k}",
        i: f"interface public {i} implements {j}",
        j: f"interface public {j}",
        k: f"interface public {k}",
    }
    texts = {name: [head, *_members(rng, is_interface=name in (i, j, k))] for name, head in heads.items()}
    for name, above in (("p/Case", parent), (t, s), (s, OBJECT)):
        texts[name].append(f"method public <init>()V\naload_0, invokespecial {above}.<init>()V\nreturn")
    if rng.random() < 0.3:
        texts["p/Case"].insert(1, f"nesthost {t}")
        texts[t].insert(1, f"nestmembers {rng.choice(['p/Case', 'p/Case', 'p/Other'])}")
    owner = rng.choice([*heads, t, "p/Case"])
    texts["p/Case"].append(f"method static run()V\n{_use(rng, owner, is_interface=owner in (i, j, k))}\nreturn")
    return "\n".join(line for text in texts.values() for line in text)


def _members(rng, *, is_interface):
    if rng.random() < 0.4:
        flags = f"{rng.choice(_ACCESS)} {rng.choice(['', 'static'])} {rng.choice(['', 'final'])}"
        yield f"field {'public static final' if is_interface else flags} f:I"
    if rng.random() < 0.4:
        flags = f"{rng.choice(_ACCESS)} {rng.choice(['', '', 'static', 'abstract'])}".replace("private abstract", "")
        flags = rng.choice(_INTERFACE_METHODS) if is_interface else flags
        yield f"method {flags} m()V" + ("" if "abstract" in flags else "\nreturn")


def _use(rng, owner, *, is_interface):
    opcode = rng.choice(_FIELD_USES + _CALLS * 2)
    member = f"{owner}.f:I" if opcode in _FIELD_USES else f"{owner}.m()V"
    if opcode in ("invokestatic", "invokespecial"):
        member = f"{'interface' if is_interface != (rng.random() < 0.1) else 'method'} {member}"
    if rng.random() < 0.25:
        return f"ldc handle {opcode} {member}"
    receiver = "new p/Case, dup, invokespecial p/Case.<init>()V" if opcode == "invokespecial" else "aconst_null"
    operands = [receiver] * ("static" not in opcode) + ["iconst_0"] * opcode.startswith("put")
    return "\n".join([*operands, f"{opcode} {member}"])
