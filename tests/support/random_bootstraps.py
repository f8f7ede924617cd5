"""Call sites and dynamic constants that are right or nearly so. `run` links one, and what it then calls cannot fail."""

OBJECT, STRING, CLASS = "Ljava/lang/Object;", "Ljava/lang/String;", "Ljava/lang/Class;"
LOOKUP, TYPE = "Ljava/lang/invoke/MethodHandles$Lookup;", "Ljava/lang/invoke/MethodType;"
HANDLE, SITE = "Ljava/lang/invoke/MethodHandle;", "Ljava/lang/invoke/CallSite;"
LEADING = LOOKUP + STRING + TYPE
BOXES = [f"Ljava/lang/{name};" for name in ("Integer", "Long", "Character", "Boolean", "Byte", "Double")]
REFERENCES = [
    OBJECT, OBJECT, STRING, "Ljava/lang/Number;", "Ljava/lang/Comparable;", "Ljava/lang/CharSequence;",
    "Ljava/io/Serializable;", "Lp/Case;", "Lq/Base;", "Lp/F;", "[I", f"[{OBJECT}", f"[{STRING}", *BOXES,
]  # fmt: skip
TYPES = [*"IIJZBSCFD", *REFERENCES]
ZEROS = {"J": "lconst_0", "F": "fconst_0", "D": "dconst_0"} | dict.fromkeys("IZBSC", "iconst_0")
RETURNS = {"J": "lreturn", "F": "freturn", "D": "dreturn", "V": "return"} | dict.fromkeys("IZBSC", "ireturn")
INVOKE, RUNTIME = "handle invokestatic java/lang/invoke/", "handle invokestatic java/lang/runtime/"
CONSTANTS = {
    "7": "I", "7L": "J", "1.5f": "F", "1.5d": "D", '"a"': STRING, "class p/Case": CLASS, "methodtype ()V": TYPE,
    "handle invokestatic p/Case.run()V": HANDLE,
}  # fmt: skip
_FINAL = f"{INVOKE}ConstantBootstraps.getStaticFinal({LOOKUP}{STRING}{CLASS}{CLASS}){OBJECT}"
COMPUTED = {
    f"dynamic {name}:{type} {{{_FINAL} class java/lang/{box}}}": type
    for name, type, box in [("MAX_VALUE", "B", "Byte"), ("MAX_VALUE", "C", "Character"), ("SIZE", "I", "Long")]
}
NEIGHBOURS = """
class q/Hidden
field public inherited:I
method public static hidden()V, return
method public shy()V, return
class public q/Base extends q/Hidden
field protected kept:I
method public open()V, return
method protected guarded()V, return
method protected static shared()V, return
interface q/Quiet
method public abstract quiet()V
interface public q/Loud implements q/Quiet
class public abstract q/Both implements q/Loud
class public final enum p/E extends java/lang/Enum
method public static values()[Lp/E;, iconst_0, anewarray p/E, areturn
class public abstract p/Unflagged extends java/lang/Enum
"""


def bootstrap_case(rng, release):
    """The text of `p/Case` and its neighbours, using only what that Java has."""
    writers = [_lambda, _lambda, _reference, _own_bootstrap, _own_bootstrap]
    writers += [_concatenation] * (release >= 9) + [_record, _switch] * (release >= 17)
    return rng.choice(writers)(rng, release)


def _case(code, members="", interface="interface public p/F"):
    head = "class public p/Case extends q/Base\nfield x:I\nfield y:Ljava/lang/String;\nfield static z:J"
    return f"{head}\nmethod static run()V stack 256\n{code}\nreturn\n{members}\n{interface}\n{NEIGHBOURS}"


def _zero(type):
    return "nop" if type == "V" else ZEROS.get(type, "aconst_null")


def _method(parameters, result):
    return f"({''.join(parameters)}){result}"


def _site(name, parameters, result, bootstrap, arguments):
    call = f"invokedynamic {name}{_method(parameters, result)} {{{bootstrap} {' '.join(arguments)}}}"
    return "\n".join([*map(_zero, parameters), call])


def _mostly(rng, usual, others, odds=10):
    return usual if rng.randrange(odds) else rng.choice(others)


def _near(rng, items, others=TYPES, odds=10):
    changed = [_mostly(rng, item, others, odds) for item in items]
    return _mostly(rng, changed, [changed[:-1], [*changed, rng.choice(others)]], 3 * odds)


def _erased(rng, type):
    return OBJECT if len(type) > 1 and rng.randrange(2) else type


def _lambda(rng, release):
    parameters, result = rng.choices(TYPES, k=rng.randrange(4)), rng.choice([*TYPES, "V", "V"])
    body = f"body{_method(parameters, result)}"
    kind = rng.choice(["invokestatic"] * 3 + ["invokevirtual", "invokespecial"])
    flags = {"invokestatic": "private static", "invokevirtual": "public", "invokespecial": "private"}[kind]
    members = f"method {flags} {body}, {_zero(result)}, {RETURNS.get(result, 'areturn')}"
    receiver = ["Lp/Case;"] * (kind != "invokestatic")
    return _lambda_site(rng, release, f"{kind} p/Case.{body}", receiver + parameters, result, members)


def _reference(rng, release):
    receiver = [rng.choice(["Lp/Case;", "Lp/Case;", "Lq/Base;", OBJECT])]
    handle, parameters, result = rng.choice([
        (f"{rng.choice(['invokevirtual', 'invokespecial'])} {rng.choice(['q/Base', 'p/Case'])}."
         f"{rng.choice(['open', 'guarded', 'shy'])}()V", receiver, "V"),
        (f"invokestatic q/Base.{rng.choice(['hidden', 'shared'])}()V", [], "V"),
        ("invokeinterface q/Loud.quiet()V", ["Lq/Loud;"], "V"),
        ("invokevirtual q/Both.quiet()V", ["Lq/Both;"], "V"),
        ("invokeinterface java/lang/CharSequence.length()I", [STRING], "I"),
        ("invokevirtual java/lang/Object.hashCode()I", [rng.choice(TYPES)], "I"),
        (f"new java/lang/String.<init>({STRING})V", [STRING], STRING),
        (f"invokestatic java/util/Arrays.asList([{OBJECT})Ljava/util/List;", [f"[{STRING}"], OBJECT),
        ("getfield p/Case.x:I", receiver, "I"),
    ])  # fmt: skip
    return _lambda_site(rng, release, handle, parameters, result, "")


def _lambda_site(rng, release, handle, parameters, result, members):
    cut = rng.randint(0, len(parameters))
    captured, passed = _near(rng, parameters[:cut], odds=15), _near(rng, parameters[cut:], odds=5)
    wanted = _mostly(rng, result, [*TYPES, "V"], 3)

    def erasure():
        types = _near(rng, [_erased(rng, type) for type in passed])
        return _method(types, _mostly(rng, _erased(rng, wanted), [*TYPES, "V"], 6))

    erased, name = erasure(), _mostly(rng, "call", ["notify", "toString"], 20)
    arguments = [f"methodtype {erased}", f"handle {handle}", f"methodtype {_method(passed, wanted)}"]
    factory = f"metafactory({LEADING}{TYPE}{HANDLE}{TYPE})"
    if rng.randrange(2):
        factory, flags = f"altMetafactory({LEADING}[{OBJECT})", rng.randrange(8)
        markers = [f"class {_mostly(rng, 'java/lang/Cloneable', ['p/F', 'p/Case', '[I'], 4)}"] * rng.randrange(3)
        bridges = [f"methodtype {erasure()}" for _ in range(rng.choice([0, 1, 1, 2]))]
        arguments += [str(_mostly(rng, flags, range(16)))]
        arguments += [str(len(markers)), *markers] * bool(flags & 2) + [str(len(bridges)), *bridges] * bool(flags & 4)
    arguments = _near(rng, arguments, [*CONSTANTS, "-1", "0"], 60)
    interface = "interface public p/F" + "\npermits p/Case" * (release >= 17 and rng.randrange(30) == 0)
    made = _mostly(rng, "Lp/F;", [OBJECT, "Ljava/io/Serializable;", "[Lp/F;", "I", "V"], 25)
    return _case(
        _site(name, captured, made, f"{INVOKE}LambdaMetafactory.{factory}{SITE}", arguments), members, interface
    )


def _own_bootstrap(rng, release):
    is_constant = release >= 11 and rng.randrange(2)
    constants = CONSTANTS | (COMPUTED if release >= 11 else {})
    arguments = rng.choices(list(constants), k=rng.choice([0, 1, 1, 2, 3]))
    parameters = [LOOKUP, STRING, CLASS if is_constant else TYPE, *(constants[each] for each in arguments)]
    parameters = _near(rng, [_mostly(rng, each, [OBJECT]) for each in parameters], [*TYPES, TYPE, CLASS], 12)
    is_varargs = False
    if rng.randrange(2):
        kept = rng.choice([rng.randint(0, len(parameters)), 3, 4])
        parameters = [*parameters[:kept], "[" + _mostly(rng, OBJECT, TYPES, 3)]
        arguments += _mostly(rng, [], [["7"] * 130, ["7"] * 260], 15)
        is_varargs = rng.randrange(4) > 0
    result = rng.choice([*"IJZBCFV", STRING, OBJECT]) if is_constant else _mostly(rng, SITE, [OBJECT, STRING, *"IV"], 4)
    bootstrap = f"boot{_method(parameters, result)}"
    code = f"{_zero(result)}, {RETURNS.get(result, 'areturn')}"
    if not is_constant and result in (SITE, OBJECT):
        site = "java/lang/invoke/ConstantCallSite"
        target = "ldc handle invokestatic q/Base.hidden()V"
        code = f"new {site}, dup, {target}, invokespecial {site}.<init>({HANDLE})V, areturn"
    members = f"method static {'varargs' * is_varargs} {bootstrap}, {code}"
    handle = f"handle invokestatic p/Case.{bootstrap}"
    if rng.randrange(20) == 0:
        handle = rng.choice(["handle getstatic p/Case.z:J", "handle invokevirtual q/Base.open()V"])
    if not is_constant:
        return _case(_site("f", [], "V", handle, arguments), members)
    # Whether an Object is the right box depends on the value.
    type = rng.choice(REFERENCES if result == OBJECT else TYPES)
    load = "ldc2_w" if type in "JD" else "ldc_w"
    return _case(f"{load} dynamic c:{type} {{{handle} {' '.join(arguments)}}}", members)


def _concatenation(rng, release):
    operands = _mostly(
        rng, rng.choices(TYPES, k=rng.choice([0, 1, 1, 1, 2, 3])), [["J"] * 100, ["J"] * 100 + ["I"]], 60
    )
    result = _mostly(rng, STRING, [OBJECT] * 8 + ["Ljava/lang/CharSequence;"] * 4 + [*TYPES, "V"], 2)
    if rng.randrange(5) == 0:
        factory = f"{INVOKE}StringConcatFactory.makeConcat({LEADING}){SITE}"
        return _case(_site("f", operands, result, factory, _mostly(rng, [], [['"a"']])))
    constants = rng.choices([*CONSTANTS, '""', '""'], k=rng.choice([0, 0, 1, 2]))
    marks = ["\\u0001"] * len(operands) + ["\\u0002"] * len(constants) + ["x"] * rng.randrange(3)
    marks = _near(rng, rng.sample(marks, len(marks)), ["\\u0001", "\\u0002", "y"], 10 + 5 * len(marks))
    arguments = _near(rng, [f'"{"".join(marks)}"', *constants], list(CONSTANTS), 20)
    factory = f"{INVOKE}StringConcatFactory.makeConcatWithConstants({LEADING}{STRING}[{OBJECT}){SITE}"
    return _case(_site("f", operands, result, factory, arguments))


def _record(rng, release):
    name, rest, result = rng.choice([("equals", [OBJECT], "Z"), ("hashCode", [], "I"), ("toString", [], STRING)])
    usual = ["getfield p/Case.x:I", f"getfield p/Case.y:{STRING}", "invokevirtual p/Case.hashCode()I"]
    odd = [
        "getstatic p/Case.z:J", "putfield p/Case.x:I", "getfield q/Base.kept:I", "getfield q/Base.inherited:I",
        "getfield p/Case.inherited:I", "invokevirtual p/Case.open()V", "invokevirtual java/lang/Object.hashCode()I",
        "invokestatic p/Case.get(Lp/Case;)J",
    ]  # fmt: skip
    getters = [f"handle {_mostly(rng, each, odd, 4)}" for each in rng.choices(usual, k=rng.randrange(4))]
    names = ";".join(_near(rng, ["n"] * len(getters), ["", "m"], 4))
    arguments = _near(rng, ["class p/Case", f'"{names}"', *getters], [*CONSTANTS, "class q/Base"], 25)
    leading = f"{LOOKUP}{STRING}Ljava/lang/invoke/TypeDescriptor;"
    factory = f"{RUNTIME}ObjectMethods.bootstrap({leading}{CLASS}{STRING}[{HANDLE}){OBJECT}"
    name, members = _mostly(rng, name, ["equals", "other"], 15), "method static get(Lp/Case;)J, lconst_0, lreturn"
    if rng.randrange(5) == 0:
        constant = f"{name}:{_mostly(rng, HANDLE, [OBJECT])} {{{factory} {' '.join(arguments)}}}"
        return _case(f"ldc_w dynamic {constant}", members)
    parameters = _near(rng, ["Lp/Case;", *rest], odds=15)
    return _case(_site(name, parameters, _mostly(rng, result, TYPES, 15), factory, arguments), members)


def _switch(rng, release):
    if rng.randrange(2):
        kind, selector = "typeSwitch", _mostly(rng, OBJECT, TYPES, 2)
        labels = rng.choices(["7", '"a"', "class p/Case", "class [I", "class java/lang/Integer"], k=rng.randrange(4))
    else:
        kind, selector = "enumSwitch", _mostly(rng, "Lp/E;", [OBJECT, "Lp/Unflagged;", "Ljava/lang/Enum;", "I"], 6)
        labels = rng.choices(['"A"', '"B"', "class p/E"], k=rng.randrange(4))
    labels = _near(rng, labels, [*CONSTANTS, *COMPUTED, '""', '"p/E.A"', '"<A>"', '"<init>"'], 6)
    factory = f"{RUNTIME}SwitchBootstraps.{kind}({LEADING}[{OBJECT}){SITE}"
    return _case(_site("f", _near(rng, [selector, "I"], odds=20), _mostly(rng, "I", TYPES, 20), factory, labels))
