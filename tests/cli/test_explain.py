import subprocess
from xml.etree import ElementTree

import networkx
import pytest
from support.commands import cli
from support.samples import REPO, jar, make, write

from verifier.api import explain

TEXTBOOK = REPO / "corpus/textbook"
OVERLOADED = """class p/A
method static f()V
  return
method static f(I)V
  iload_0, pop2, return
method native g()V"""
FINALLY = """class A
method static f()V
  jsr sub
to: return
h: athrow
sub: astore_0, ret 0
  catch java/lang/Error from start to to using h"""


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")


def test_the_listing_has_frames_blocks_and_the_peak(tmp_path):
    text = "class A\nmethod static f(J)V stack 2 locals 2\nlload_0, l2i, ifeq x, x: frame same, return"
    write(tmp_path / "A.class", make(text))
    assert cli("explain", "A.class") == (0, """\
A in A.class

f(J)V: ok
  max_stack declared 2, computed 2 (lload_0 at 0); max_locals declared 2, computed 2 (the arguments)
  offset  instruction  stack   locals
  block 0 -> 5 (fall-through), 5 (branch)
       0  lload_0      []      [0-1: long]  <-- peak: the stack grows to 2
       1  l2i          [long]  [0-1: long]
       2  ifeq 5       [int]   [0-1: long]
  block 5, declared frame
       5  return       []      [0-1: long]

note: there are no variable names; `javac -g` gives them
""", "")  # fmt: skip


def test_many_locals_are_told_by_their_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    write(tmp_path / "A.class", make(f"class A\nmethod static f({'I' * 20})V locals 20\nlconst_0, lstore_3, return"))
    *_, first, second, third = cli("explain", "A.class").out.split("\n\n")[1].splitlines()
    assert "19: int]" in first
    assert second.endswith("as above")
    assert third.endswith("as above, but [3-4: long]")


def test_a_class_is_found_by_name_and_judged_by_the_chosen_method(tmp_path):
    jar(tmp_path / "a.jar", {"p/A.class": make(OVERLOADED)})
    sound, broken = (cli("explain", "-cp", "a.jar", "p.A", method) for method in ("f()V", "f(I)V"))
    assert (sound.status, broken.status, cli("explain", "-cp", "a.jar", "p/A").status) == (0, 1, 1)
    assert "1  pop2         [int]  [0: int]  <-- stack-underflow\n       2  return\n" in broken.out


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["A.class", "f"], '"f" is ambiguous; name one of f()V, f(I)V'),
        (["A.class", "f(J)V"], 'there is no method "f(J)V"; did you mean'),
        (["A.class", "g"], "g()V is abstract or native"),
        (["B.class"], "B.class"),
        (["p.B"], "no such class on the class path"),
        (["java.lang.String"], "--jdk"),
        (["a.jar"], "holds many classes"),
    ],
)
def test_what_cannot_be_explained_is_a_usage_error(tmp_path, arguments, complaint):
    write(tmp_path / "A.class", make(OVERLOADED))
    jar(tmp_path / "a.jar", {"p/A.class": make(OVERLOADED), "A.class": make(FINALLY)})
    outcome = cli("explain", *arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert complaint in outcome.err


@pytest.mark.hotspot
def test_a_platform_class_comes_from_the_named_jdk(jdk):
    outcome = cli("explain", "--jdk", jdk, "java.lang.String", "length")
    assert (outcome.status, "getfield java/lang/String.value:[B" in outcome.out) == (0, True)


@pytest.mark.parametrize("format", ["text", "dot", "html"])
@pytest.mark.parametrize(
    ("code", "rule"),
    [("nop, goto 2", "bad-branch-target"), ("bytes ff", "bad-opcode"), ("nop, bytes 11", "truncated-instruction")],
)
def test_code_without_a_graph_is_shown_as_far_as_it_goes(tmp_path, format, code, rule):
    write(tmp_path / "A.class", make(f"class A\nmethod static f()V\n{code}"))
    outcome = cli("explain", "A.class", "--format", format)
    assert (outcome.status, rule in outcome.out, outcome.err) == (1, True, "")


def test_the_api_gives_the_graph_and_the_frames():
    [method] = explain(make(FINALLY, 49), "f").methods
    assert isinstance(method.graph, networkx.MultiDiGraph)
    edges = {(source, target, e["kind"], e.get("catches")) for source, target, e in method.graph.edges(data=True)}
    assert edges == {(0, 5, "jsr", None), (5, 3, "ret", None), (0, 4, "exception", "java/lang/Error")}
    assert method.blocks() == {0: [0], 3: [3], 4: [4], 5: [5, 6]}
    assert method.frames[6] == ((), ((0, 1, "returnAddress(5)"),))


def test_the_path_to_a_fault_is_the_one_that_goes_wrong():
    longer = "iload_0, ifne out, iload_0, ifeq far, iconst_0, istore_1\nuse: iload_1\nout: return\nfar: goto use"
    text = f"class A\nmethod static f(I)V\niconst_0, istore_1, {longer.replace('far: ', 'far: fconst_0, fstore_1, ')}"
    assert explain(make(text.replace("iload_1", "iload_1, pop"), 49)).methods[0].path == [0, 6, 15, 12]


def test_dot_marks_the_path_to_a_fault():
    marked = [line.split(" [")[0].strip() for line in cli("explain", TEXTBOOK / "Unset.class", "--format", "dot")
              .out.splitlines() if "penwidth" in line]  # fmt: skip
    assert marked == ["m0_0", "m0_8", "m0_0 -> m0_8"]


@pytest.mark.graphviz
def test_graphviz_shows_names_as_they_are(tmp_path):
    data = make('class "A\\"} &lt\\\\N<b>"\nmethod static "f\\\\()V"\nldc "&amp;\\n", pop, return')
    graph = cli("explain", write(tmp_path / "A.class", data), "--format", "dot").out
    svg = ElementTree.fromstring(subprocess.check_output(["dot", "-Tsvg"], input=graph.encode()))
    texts = [each.text.strip() for each in svg.findall(".//{*}text")]
    assert texts[:2] == ['A"} &lt\\N<b>', "f\\()V"]
    assert 'ldc "&amp;\\n"' in texts[4]
