"""Draws small programs that may fail to link. `main` returns a number that tells which member it reached.

In a text, `~` stands for the case's own package, so that one JVM can run any number of cases.
"""

OBJECT, STRING, INTEGER = "Ljava/lang/Object;", "Ljava/lang/String;", "Ljava/lang/Integer;"
LOOKUP, TYPE = "Ljava/lang/invoke/MethodHandles$Lookup;", "Ljava/lang/invoke/MethodType;"
HANDLE, CALL_SITE = "Ljava/lang/invoke/MethodHandle;", "Ljava/lang/invoke/CallSite;"
LEADING = LOOKUP + STRING + TYPE
MAIN = "~p/Case"
RETURNS = {"I": "ireturn", "S": "ireturn", "J": "lreturn"}
VALUES = {
    "I": "iconst_1", "J": "lconst_1", "S": "iconst_2", STRING: 'ldc "a"', OBJECT: 'ldc "b"',
    INTEGER: f"iconst_3, invokestatic java/lang/Integer.valueOf(I){INTEGER}",
}  # fmt: skip


def _members(rng, number, *, in_interface):
    if in_interface:
        field = "public static final"
        method = rng.choice(["public", "public", "public abstract", "public static", "private"])
    else:
        visibility = rng.choice(["public", "public", "public", "protected", "", "private"])
        field = f"{visibility} {rng.choice(['', 'static'])} {rng.choice(['', '', 'final'])}"
        method = f"{visibility} {rng.choice(['', '', '', 'static', '' if visibility == 'private' else 'abstract'])}"
    lines = [f"method {method} m()I" + f", bipush {number}, ireturn" * ("abstract" not in method)] * rng.randrange(2)
    if rng.randrange(2):
        lines.append(f"field {field} f:I" + f" = {number}" * ("static" in field))
    return lines


def _class(name, parent, interfaces=(), flags="public"):
    listed = f"implements {' '.join(interfaces)}" * bool(interfaces)
    return [
        f"class {flags} {name} extends {parent} {listed}",
        f"method public <init>()V, aload_0, invokespecial {parent}.<init>()V, return",
    ]


def hierarchy(rng):
    """Interfaces J, I and K, classes A, B and C below them, and one use of a member `f` or `m`."""
    j, i, k, a, b, c = (f"~{rng.choice('pq')}/{letter}" for letter in "JIKABC")
    parent = rng.choice(["java/lang/Object", c])
    nest_host = rng.choice([a, b, c, i, None, None])
    declarations = {
        j: [f"interface public {j}"],
        i: [f"interface public {i} implements {j}"],
        k: [f"interface public {k}" + f" implements {j}" * rng.randrange(2)],
        a: _class(a, "java/lang/Object", rng.sample([i, k], rng.randrange(3)), "public abstract"),
        b: _class(
            b, a, rng.sample([i, k], rng.randrange(2)), "" if b[1] == c[1] and rng.randrange(4) == 0 else "public"
        ),
        c: _class(c, b, rng.sample([i, j, k], rng.randrange(2))),
    }
    lines = []
    for number, (name, declaration) in enumerate(declarations.items(), 1):
        lines += declaration + [f"nestmembers {MAIN}"] * (name == nest_host and rng.randrange(4) > 0)
        lines += _members(rng, number, in_interface=name in (i, j, k))
    lines += _class(MAIN, parent) + [f"nesthost {nest_host}"] * bool(nest_host)
    made = c if parent != c or rng.randrange(3) == 0 else MAIN
    new = f"new {made}, dup, invokespecial {made}.<init>()V"
    owner, face = rng.choice([a, b, c, c, i]), rng.choice([i, i, j, k, k, c])
    invoke = f"invokevirtual java/lang/invoke/MethodHandle.invoke({OBJECT})I"
    use = rng.choice([
        f"getstatic {owner}.f:I", f"{new}, getfield {owner}.f:I", f"{new}, iconst_1, putfield {owner}.f:I, iconst_0",
        f"invokestatic {owner}.m()I", f"invokestatic interface {face}.m()I",
        *[f"{new}, invokevirtual {owner}.m()I", f"{new}, invokeinterface {face}.m()I"] * 3,
        f"new {MAIN}, dup, invokespecial {MAIN}.<init>()V, invokespecial {rng.choice([a, b, c])}.m()I",
        f"ldc handle invokevirtual {owner}.m()I, {new}, {invoke}", f"ldc handle getfield {owner}.f:I, {new}, {invoke}",
    ])  # fmt: skip
    return "\n".join([*lines, f"method public static main()I, {use}, ireturn"])


def _main(code, members=""):
    return "\n".join([*_class(MAIN, "java/lang/Object"), members, f"method public static main()I, {code}, ireturn"])


def _push(types):
    return "".join(f"{VALUES[type]}, " for type in types)


def _near(rng, types):
    """Mostly the same."""
    changed = [type if rng.randrange(7) else rng.choice(list(VALUES)) for type in types]
    return changed + ["I"] * (rng.randrange(25) == 0)


def _return(type):
    return f"{VALUES[type]}, {RETURNS.get(type, 'areturn')}"


def lambda_site(rng):
    *parameters, result = rng.choices(list(VALUES), k=rng.randint(1, 3))
    cut = rng.randint(0, len(parameters))
    captured, given = _near(rng, parameters[:cut]), _near(rng, parameters[cut:])
    [wanted, *_] = _near(rng, [result])
    erased, [erased_result, *_] = _near(rng, given), _near(rng, [wanted])
    prototype = f"({''.join(erased)}){erased_result}"
    factory = f"java/lang/invoke/LambdaMetafactory.metafactory({LEADING}{TYPE}{HANDLE}{TYPE}){CALL_SITE}"
    body = f"body({''.join(parameters)}){result}"
    arguments = f"methodtype {prototype} handle invokestatic {MAIN}.{body} methodtype ({''.join(given)}){wanted}"
    site = f"invokedynamic call({''.join(captured)})L~p/F; {{handle invokestatic {factory} {arguments}}}"
    code = f"{_push(captured)}{site}, {_push(erased)}invokeinterface ~p/F.call{prototype}, iconst_1"
    interface = f"interface public ~p/F\nmethod public abstract call{prototype}\n"
    return interface + _main(code, f"method private static {body}, {_return(result)}")


def own_bootstrap(rng):
    constants = {"I": "7", "J": "7L", STRING: '"a"', OBJECT: "class java/lang/Object", INTEGER: "8", "S": "9"}
    parameters = rng.choices(list(VALUES), k=rng.randrange(3))
    arguments = " ".join(constants[type] for type in _near(rng, parameters))
    rest = rng.choice(["", "", f"[{OBJECT}", "[I"])
    bootstrap = f"boot({LEADING if rng.randrange(4) else OBJECT * 3}{''.join(parameters)}{rest}){OBJECT}"
    link = f"new java/lang/invoke/ConstantCallSite, dup, ldc handle invokestatic {MAIN}.target(){rng.choice('IIIIJ')}"
    members = f"""method static target()I, iconst_5, ireturn
        method static target()J, lconst_1, lreturn
        method static {"varargs" * bool(rest and rng.randrange(5))} {bootstrap}
        {link}, invokespecial java/lang/invoke/ConstantCallSite.<init>({HANDLE})V, areturn"""
    return _main(f"invokedynamic f()I {{handle invokestatic {MAIN}.{bootstrap} {arguments}}}", members)


def concatenation(rng):
    operands, constants = rng.choices(list(VALUES), k=rng.randrange(3)), rng.choices(['"c"', "5"], k=rng.randrange(2))
    recipe = "\\u0001" * len(_near(rng, operands)) + "\\u0002" * (len(constants) + (rng.randrange(8) == 0))
    factory = f"java/lang/invoke/StringConcatFactory.makeConcatWithConstants({LEADING}{STRING}[{OBJECT}){CALL_SITE}"
    site = f"f({''.join(operands)}){rng.choice([STRING, STRING, STRING, INTEGER])}"
    call = f'invokedynamic {site} {{handle invokestatic {factory} "{recipe}" {" ".join(constants)}}}'
    return _main(f"{_push(operands)}{call}, invokevirtual java/lang/Object.hashCode()I")


WRITERS = [hierarchy] * 5 + [lambda_site, lambda_site, own_bootstrap, concatenation]
