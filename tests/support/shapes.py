"""Legal classes of the shapes that cost a verifier most. At size 10 each is about as large as a class can be."""

from functools import partial

from verifier.assembly import assemble


def _method(lines, version, max_locals=2):
    text = "\n".join(["class Big", f"method static f(I)V stack 2 locals {max_locals}", *lines])
    return [cls.data for cls in assemble(text, version=version)]


def branches(size, version):
    """Each jumps backwards, the worst order for a sweep."""
    count = 800 * size
    chain = [f"b{n}: frame same, iload_0, pop, goto_w b{n - 1}" for n in range(1, count + 1)]
    return _method([f"goto_w b{count}", "b0: frame same, return", *chain], version)


def handlers(size, version):
    count = 600 * size
    body = [f"t{n}: iconst_0, istore_1" for n in range(count)]
    catchers = [f"h{n}: frame same stack java/lang/Throwable, athrow" for n in range(count)]
    table = [f"catch any from t{n} to t{n + 1} using h{n}" for n in range(count)]
    return _method([*body, f"t{count}: return", *catchers, *table], version)


def overlapping_handlers(size, version):
    """Every handler covers every store, so the job itself is quadratic."""
    count = 300 * size
    body = [f"t{n}: iconst_0, istore_1, fconst_0, fstore_1" for n in range(count)]
    table = [f"catch any from t{n} to last using h" for n in range(count)]
    return _method([*body, "last: return", "h: frame same stack java/lang/Throwable, athrow", *table], version)


def many_locals(size, version):
    top = 6553 * size
    stores = [f"iload_0, wide istore {slot}" for slot in range(top, 0, -6)]
    return _method([*stores, "iload_0, ifeq last", "last: frame same, return"], version, top + 1)


def locals_and_branches(size, version):
    """Many locals, all of them carried through many branches."""
    top = 6553 * size
    tests = [f"iload_0, ifeq b{n}, b{n}: frame same" for n in range(1, 300 * size)]
    frame = "frame " + "int " + "top " * (top - 1) + "int"
    return _method([f"iload_0, wide istore {top}, goto b0", f"b0: {frame}", *tests, "return"], version, top + 1)


def nested_subroutines(size, version=49):
    count = 100 * size
    calls = [f"s{n}: wide astore {n}, jsr s{n + 1}, wide ret {n}" for n in range(1, count)]
    return _method(["jsr s1, return", *calls, f"s{count}: wide astore {count}, wide ret {count}"], version, count + 1)


def deep_hierarchy(size):
    """The deepest class comes first."""
    depth = 500 * size
    upcast = "method static f(LC{0};)LC0;\naload_0, areturn"
    texts = [f"class public C{n} extends C{n - 1}\n{upcast.format(n)}" for n in range(depth, 0, -1)]
    return [cls.data for cls in assemble("\n".join([*texts, "class public C0"]))]


SHAPES = {
    f"{shape.__name__}, version {version}": partial(shape, version=version)
    for shape in (branches, handlers, overlapping_handlers, many_locals, locals_and_branches)
    for version in (49, 69)
} | {"nested_subroutines": nested_subroutines, "deep_hierarchy": deep_hierarchy}
