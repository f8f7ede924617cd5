"""A program that ran without an optional library must still do so once it is repaired with that library at hand."""

import pytest
from support.samples import class_bytes, make

from verifier.api import fix_bytes, verify
from verifier.classfile.reader import read_class

LIBRARY = class_bytes("class public Base\nclass public Left extends Base\nclass public Right extends Base")
# Renumbering would put both dead references into one slot, where they meet at `out`.
DEAD_PAIR = """
method static f(I)V
    aconst_null, checkcast {0}, astore_1, iload_0, ifeq out
    aconst_null, checkcast {1}, astore_2
    out: {frame} return
"""
OPTIONAL_PAIR = DEAD_PAIR.format("Left", "Right", frame="")
SUBROUTINE = "method static g()V\njsr sub, return, sub: astore_0, ret 0"
# The type checker needs room for the tops. Without it the class would fall to the old verifier, which merges.
TRAILING_TOPS = """
method static f(ZLLeft;LRight;)V {}
    iload_0, ifeq out, aload_2, astore_1
    out: frame int top top top, return
"""
CASES = {
    "version 49": (49, OPTIONAL_PAIR, {"compact_locals": True}),
    "version 50 with a subroutine": (50, OPTIONAL_PAIR + SUBROUTINE, {"compact_locals": True}),
    "version 50 without frames": (50, OPTIONAL_PAIR, {"compact_locals": True}),
    "version 50 with frames": (50, DEAD_PAIR.format("Left", "Right", frame="frame int,"), {"compact_locals": True}),
    "a handler": (
        49,
        """method static f()V
            aconst_null, checkcast Left, astore_0, try: aconst_null, checkcast Right, astore_1, return
            caught: athrow, catch any from try to caught using caught""",
        {"compact_locals": True},
    ),
    "only the limits": (50, TRAILING_TOPS.format("stack 5 locals 4"), {"frames": False}),
}


def repaired(name):
    version, methods, options = CASES[name]
    data = make(f"class Case\n{methods}", version)
    return data, fix_bytes(data, beside=LIBRARY, **options)


def max_locals(data):
    return read_class(data).methods[0].code.max_locals


@pytest.mark.parametrize("name", CASES)
def test_a_repair_needs_no_class_that_the_original_did_not(name):
    assert [verify(data, links=False).ok for data in repaired(name)] == [True, True]


@pytest.mark.hotspot
@pytest.mark.parametrize("name", CASES)
def test_hotspot_links_the_result_without_the_library(hotspot, name):
    assert [hotspot.verdict({"Case": data}).verdict for data in repaired(name)] == ["ok", "ok"]


def test_limits_of_zero_are_set_so_that_the_frames_still_count():
    fixed = fix_bytes(make(f"class Case\n{TRAILING_TOPS.format('stack 0 locals 0')}", 50), beside=LIBRARY, frames=False)
    assert (max_locals(fixed), verify(fixed, links=False).ok) == (4, True)


@pytest.mark.parametrize(
    "methods",
    [
        DEAD_PAIR.format("java/lang/String", "java/lang/Integer", frame=""),
        OPTIONAL_PAIR + "method static g(LLeft;LRight;)LBase;\naload_0, putstatic Case.x:LBase;, aload_1, areturn",
    ],
    ids=["the platform's", "loaded for another method"],
)
def test_classes_that_are_there_anyway_may_meet(methods):
    assert max_locals(fix_bytes(make(f"class Case\n{methods}", 49), beside=LIBRARY, compact_locals=True)) == 2
