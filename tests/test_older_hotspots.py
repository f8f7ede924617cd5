"""Classes on which the releases of HotSpot differ, and those on which it differs from a plain reading of the JVMS.

VERIFY_AGAINST names the home of a JDK of any release, to which the recorded verdicts are then held.
"""

import pytest
from support import identifiers
from support.hotspot import group_of
from support.samples import class_bytes, rules

from verifier.api import Environment, verify
from verifier.assembly import assemble
from verifier.classfile.identifiers import is_identifier_character

TRIED = (8, 9, 10, 11, 17, 20, 21, 22, 24, 25)
STATIC = "class Case\nmethod static f()V stack 3 locals 3\n"
UNUSED = 'class Case\nconstant @unused raw 0c {{utf8 "{}"}} {{utf8 "{}"}}'
SUPER_CALL = "class Case extends java/lang/Number\nmethod f()V\naload_0, invokespecial interface {}.hashCode()I, return"
OLD_NAME = 'version 48\nclass Case\nfield "{}:I"'
PROTECTED = """
class public Case extends q/B
method static f(Lq/B;)V
  aload_0, invokevirtual q/B.m()V, return
class public q/A
method protected {} m()V
  return
class public q/B extends q/A implements {}
interface public q/Default
method public m()V
  return
interface public q/Rival
method public m()V
  return
interface public q/Abstract
method public abstract m()V
interface public q/Reabstracted implements q/Default
method public abstract m()V
interface public q/Unrelated
method public other()V
  return"""


def up_to(last):
    return {release for release in TRIED if release <= last}


# For each text: the rule that it breaks, and the releases that refuse it.
CASES = {
    f"version 49\n{STATIC}goto call\nout: return\ncall: jsr out": ("unlinkable-subroutine", up_to(22) - {21}),
    f"version 49\n{STATIC}out: return\njsr_w out": ("unlinkable-subroutine", up_to(22) - {21}),
    f"version 49\n{STATIC}jsr out\nout: return\nifeq out": ("unlinkable-subroutine", up_to(10)),
    f"version 49\n{STATIC}out: return\nifeq out": (None, set()),
    f"version 45.2\n{STATIC}return": ("bad-attribute", up_to(11)),
    f"version 45.3\n{STATIC}return": (None, set()),
    "version 49.1\nclass Case": ("unsupported-version", {11}),
    UNUSED.format("<init>", "()I"): ("bad-descriptor", up_to(17)),
    "version 50\n" + UNUSED.format("<clinit>", "()I"): ("bad-descriptor", up_to(17) - {8}),
    UNUSED.format("<clinit>", "(I)V"): ("bad-descriptor", up_to(17) - {8}),
    "version 50\n" + UNUSED.format("<clinit>", "(I)V"): (None, set()),
    f"{STATIC}return\ncodeattribute StackMapTable 0000 ff": ("malformed-stack-map", up_to(24)),
    f"{STATIC}getstatic [I.x:I, return": ("bad-operand", {8}),
    f"{STATIC}iconst_0, putstatic [I.x:I, return": ("bad-operand", {8}),
    f"version 50\n{STATIC}getstatic [I.x:I, return": (None, set()),
    SUPER_CALL.format("java/lang/Object"): ("bad-invokespecial", up_to(24)),
    SUPER_CALL.format("java/lang/Number"): (None, set()),
    OLD_NAME.format(r"a\0"): (None, set()),
    OLD_NAME.format(r"a\0\u0001"): ("bad-name", set(TRIED)),
    OLD_NAME.format(r"a\uD800"): ("bad-name", set(TRIED)),
    OLD_NAME.format(r"a\u20bf"): ("bad-name", up_to(10)),
    OLD_NAME.format(r"\uD839\uDCD0"): ("bad-name", up_to(17)),
    PROTECTED.format("static", "q/Default q/Rival"): (None, set()),
    PROTECTED.format("static", "q/Reabstracted"): (None, set()),
    PROTECTED.format("static", "q/Abstract q/Unrelated"): (None, set()),
    PROTECTED.format("static", "q/Abstract"): ("protected-access", set(TRIED)),
    PROTECTED.format("static", "q/Default q/Abstract"): ("protected-access", set(TRIED)),
    PROTECTED.format("", "q/Default q/Rival"): ("protected-access", set(TRIED)),
}
each_case = pytest.mark.parametrize("text", CASES, ids=range(len(CASES)))


def refusals(text, release=None):
    """Under the rules by which a class loads and verifies."""
    result = verify(class_bytes(text, 52), Environment(release=release)).classes[0]
    return rules(result) if result.verdict in ("rejected", "unresolved") else []


@each_case
def test_each_release_gets_its_own_verdict(text):
    rule, refusing = CASES[text]
    assert {n: refusals(text, n) for n in TRIED} == {n: [rule] * (n in refusing) for n in TRIED}


@pytest.mark.hotspot
@each_case
def test_the_recorded_verdict_is_hotspots(text, any_hotspot):
    verdict = any_hotspot.verdict(group_of(assemble(text, 52))).verdict
    assert verdict == ("rejected" if any_hotspot.release in CASES[text][1] else "ok")


@pytest.mark.hotspot
def test_the_characters_of_identifiers_are_javas(jdk):
    release, roles = identifiers.roles_in(jdk)
    for code in [*range(0x800), *range(0x800, 0x20000, 13)]:
        ours = [is_identifier_character(code, release, is_first=first) for first in (True, False)]
        assert ours == [roles[code] == "S", roles[code] != "-"], hex(code)


def test_an_illegal_name_in_enclosing_method_is_placed():
    text = UNUSED.format("a.b", "()V") + "\nattribute EnclosingMethod {class Outer} {@unused}"
    [finding] = verify(class_bytes(text, 52)).classes[0].findings
    assert finding.message.startswith('"a.b" is not a legal method name; see constant #')
    assert finding.message.endswith("; it is used in the EnclosingMethod attribute of the class")


SHARED_LOCAL = """
version 49
class Case
method static f(I)V stack 2 locals 300
  iload_0, ifeq other
  aconst_null, astore_1, jsr finally, aload_1, pop, return
other:
  iconst_0, istore {slot}, jsr finally, iload {slot}, pop, return
finally:
  astore_2, ret 2
  bytes 00*{padding}"""


@pytest.mark.parametrize(
    ("slot", "padding", "expected"), [(1, 65_508, ["limit-exceeded"]), (1, 65_400, []), (3, 65_508, [])]
)
def test_a_method_that_the_linker_would_grow_too_far_is_unresolved(slot, padding, expected):
    assert refusals(SHARED_LOCAL.format(slot=slot, padding=padding)) == expected


@pytest.mark.parametrize(("interfaces", "expected"), [("Default Rival", ["limit-exceeded"]), ("Default", [])])
def test_a_full_pool_has_no_room_for_hotspots_own_methods(interfaces, expected):
    filler = "\n".join(f"constant {n}L" for n in range(32_760))
    defaults = "\n".join(f"interface {name}\nmethod public m()V\nreturn" for name in ("Default", "Rival"))
    assert refusals(f"class Case implements {interfaces}\n{filler}\n{defaults}") == expected
