import os
import pickle
from pathlib import Path

import pytest
from support.commands import cli
from support.samples import EXAMPLES, good, jar, make, write

from verifier import api
from verifier.assembly import assemble
from verifier.assembly.printing.words import quoted

MAX = """class public p/Max
method public static max(II)I
  iload_0, iload_1, if_icmplt second
  iload_0, ireturn
second:
  iload_1, ireturn
"""
WRONG = MAX.replace("  iload_1, ireturn", "  fconst_1, fconst_2\n  iadd\n  ireturn")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def text_file(text, name="Max.jasm"):
    return write(Path(name), text.encode())


def limits_of(data):
    return [(m.max_stack.declared, m.max_locals.declared) for m in api.verify(data, methods=True).classes[0].methods]


def rules_at(path):
    return [
        (each["rule"], each["line"])
        for cls in cli(path, "--format", "json").json["classes"]
        for each in cls["findings"]
    ]


@pytest.mark.parametrize("name", ["Hello", "Timed", "Unfinished"])
def test_dis_then_asm_gives_the_same_file(name):
    printed = cli("dis", EXAMPLES / f"{name}.class")
    assert (printed.status, cli("asm", text_file(printed.out), "-o", "out")) == (
        0,
        (0, f"wrote out/{name}.class\n", ""),
    )
    assert Path(f"out/{name}.class").read_bytes() == (EXAMPLES / f"{name}.class").read_bytes()


def test_dis_finds_a_class_by_name_and_reads_module_descriptors():
    assert "class public p/Good" in cli("dis", "-cp", jar(Path("a.jar"), {"p/Good.class": good()}), "p.Good").out
    descriptor = write(Path("module-info.class"), make("class module module-info extends #0"))
    assert "class module module-info extends #0" in cli("dis", descriptor).out


def test_dis_of_what_is_no_whole_class():
    cut = cli("dis", write(Path("A.class"), good()[:-3]))
    assert (cut.status, "A.class: the class is damaged at byte" in cut.err) == (1, True)
    assert cli("dis", write(Path("B.class"), b"hello")) == (
        2, "", "verify: error: B.class: this is not a class file: it does not start with 0xCAFEBABE\n"
    )  # fmt: skip


def test_asm_computes_what_is_left_out_and_keeps_what_is_stated():
    data = api.asm_text(MAX + "method static g()V stack 9\nlconst_0, lstore 4, return")["p/Max"]
    assert (api.verify_class(data).verdict, limits_of(data)) == ("ok", [(2, 2), (9, 6)])
    assert rules_at(text_file(MAX.replace("(II)I", "(II)I stack 1"))) == [("max-stack-too-small", 3)]
    assert [rule for rule, _ in rules_at(text_file(MAX + "noframes"))] == ["missing-frame"]


def test_a_wrong_frame_stands_though_another_method_gets_its_frames():
    text = MAX + "method static g()V\ngoto on\non: frame int\nreturn"
    assert rules_at(text_file(text)) == [("frame-mismatch", 8)]


def test_code_after_a_fault_gets_its_slots():
    assert limits_of(api.asm_text("class A\nmethod static f()V\npop, lconst_0, lstore 20, return")["A"]) == [(16, 22)]


def test_no_compute_gives_the_bytes_of_assemble():
    assert cli("asm", text_file(MAX), "-o", ".", "--no-compute").status == 0
    assert Path("p/Max.class").read_bytes() == assemble(MAX)[0].data


def test_the_default_version_suits_the_release():
    assert cli(text_file(MAX), "--release", 8).status == 0


def test_frames_draw_on_other_texts_and_the_class_path():
    join = "class J\nmethod static f(ZLp/B;Lp/C;)Lp/A;\naload_1, iload_0, ifeq done, pop, aload_2\ndone: areturn"
    files = text_file(join, "J.jasm"), text_file("class public p/B extends p/A\nclass public p/C extends p/A", "B.jasm")
    write(Path("lib/p/A.class"), good("p/A"))
    assert cli(*files, "-cp", "lib").status == 0
    alone = cli(files[0])
    assert (alone.status, "the frames are not proved" in alone.err) == (3, True)


def test_code_that_can_have_no_frames_is_never_passed():
    assert cli(text_file("class A\nmethod static f()V\njsr sub, return\nsub: astore_0, ret 0")).status == 1


def test_unreachable_code_is_replaced_with_a_warning():
    outcome = cli("asm", text_file("class A\nmethod static f()V\nreturn, return"), "-o", ".")
    assert "Max.jasm:2: f()V: unreachable code from 1 to 2 now only throws" in outcome.err
    assert cli("limits", "Max.jasm").err == outcome.err


def test_an_edited_method_gets_limits_and_frames_that_fit():
    text = api.dis(EXAMPLES / "Hello.class").text
    edit = 'ldc2_w 50L, lconst_0, lconst_0, ladd, ladd, lstore 8, ldc "new", ifnull L11, lload 8, lreturn\nL11:'
    outcome = cli("asm", text_file(text.replace("\nL11:", f"\n{edit}")), "-o", ".")
    assert "max_stack 4 -> 6" in outcome.err
    assert api.run("Hello.class").out == "Hello, 50\n"


def test_an_edited_limit_stands():
    text = api.dis(EXAMPLES / "Hello.class").text.replace("stack 4", "stack 3")
    assert [rule for rule, _ in rules_at(text_file(text))] == ["max-stack-too-small"]


def test_a_new_constant_in_a_large_pool_widens_its_ldc():
    fields = "".join(f"field f{n}:I\n" for n in range(300))
    text = api.dis(make(f"class A\nmethod static f()I\nldc 70000, ireturn\n{fields}")).text
    data = api.asm_text(text.replace("ldc 70000", "ldc 80000"))["A"]
    assert "ldc_w 80000" in api.dis(data).text
    assert api.verify_class(data).verdict == "ok"


def test_findings_point_at_the_text_in_every_format():
    path = text_file(WRONG.replace("p/Max", "p/Max, source Max.java"), "src/Max.jasm")
    assert rules_at(path) == [("operand-type", 7)]
    assert "offset 9, Max.jasm:7" in cli(path).out
    assert "^^^^ expected int" in cli(path).out
    assert "Max.jasm:7" in cli(path, "--format", "junit").out
    assert "::error file=src/Max.jasm,title=verify%3A operand-type,line=7::" in cli(path, "--format", "github").out
    [result] = cli(path, "--format", "sarif").json["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/Max.jasm"},
        "region": {"startLine": 7},
    }


def test_findings_on_a_class_point_at_its_declaration():
    path = text_file("class A\nmethod static f()V\npop, return\n\nclass B extends A\nclass C extends Absent")
    assert rules_at(path) == [("stack-underflow", 3), ("rejected-supertype", 5), ("missing-class", 6)]


def test_every_command_takes_a_text():
    path = text_file(MAX + "class Other")
    assert "declared 2, computed 2" in cli("limits", "--all", path).out
    assert "if_icmplt" in cli("explain", path, "max").out
    assert "9" in cli("run", path, "max", 4, 9).out
    assert cli("crosscheck", path).status == 0
    assert [line for line in cli("dis", path).out.splitlines() if line.startswith("class")] == [
        "class public p/Max",
        "class Other",
    ]
    for command in ("limits", "explain"):
        out = cli(command, text_file(WRONG)).out
        assert (out.count("error[operand-type]"), "Max.jasm:7" in out) == (1, True)


def test_a_fault_in_a_run_points_at_the_text():
    assert "p/Max.max(II)I, offset 9, line 7" in cli("run", "--no-verify", text_file(WRONG), "max", 4, 9).err


def test_fix_writes_the_classes_of_a_text():
    path = text_file(MAX.replace("(II)I", "(II)I stack 0"))
    assert (cli("fix", path, "-o", "out").status, cli("fix", path, "-o", "Max.class").status) == (0, 0)
    assert limits_of("out/p/Max.class") == limits_of("Max.class") == [(2, 2)]
    assert (cli("fix", path, "-o", "out").status, cli("fix", path, "--in-place").status) == (2, 2)
    assert path.read_text().startswith("class public")


def test_a_report_on_a_text_can_be_pickled():
    report = pickle.loads(pickle.dumps(api.verify(text_file(WRONG))))
    assert [source.label() for source in report.session.sources] == ["Max.jasm"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            b"class A\nmethod f()V\niadd2",
            "Bad.jasm:3: iadd2 is neither an instruction nor a directive; did you mean iadd?",
        ),
        (MAX.encode("utf-16"), "Bad.jasm: assembler text must be UTF-8"),
        (b"\nclass A\0", "Bad.jasm:2: this holds a NUL; in a quoted word, write it as \\0"),
        (b"; nothing", "Bad.jasm: this text declares no class"),
        (b"class A, trailing" + b" 00000000*99999999", "Bad.jasm:1: this makes more than 256 MiB of bytes"),
        (b"class A, field a:I = " + b"9" * 5_000, "Bad.jasm:1: this is too large for a class file"),
    ],
    ids=range(6),
)
def test_a_bad_text_is_named_and_the_others_are_still_taken(content, message):
    files = write(Path("Bad.jasm"), content), text_file(MAX)
    checked, assembled = cli(*files), cli("asm", *files, "-o", "out")
    assert (checked.status, checked.err, "1 ok" in checked.out) == (2, f"verify: error: {message}\n", True)
    assert assembled == (2, "wrote out/p/Max.class\n", checked.err)


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_line_endings_and_a_byte_order_mark_change_nothing(ending):
    assert rules_at(text_file("\ufeff" + WRONG.replace("\n", ending))) == [("operand-type", 7)]


@pytest.mark.parametrize(
    "name", ["../Up", "p/../../Up", "ABSOLUTE/Up", "..\\Up", "", "a\0b", "p//A", "x" * 300, "\ud800"], ids=range(9)
)
def test_no_name_leads_out_of_the_folder(name, tmp_path):
    text = f"class {quoted(name.replace('ABSOLUTE', str(tmp_path)))}"
    outcome = cli("asm", text_file(text), "-o", "deep/out")
    [file] = tmp_path.rglob("*.class")
    assert (file.parent, file.read_bytes()) == (tmp_path / "deep/out", assemble(text)[0].data)
    assert (outcome.status, "cannot be a path" in outcome.err) == (0, True)


def test_no_link_leads_out_of_the_folder():
    outside = write(Path("outside/Kept.class"), b"kept")
    os.mkdir("out")
    os.symlink("../outside", "out/p")
    os.symlink("../outside/Kept.class", "out/Kept.class")
    outcome = cli("asm", text_file("class p/A\nclass Kept"), "-o", "out")
    assert (outcome.status, outcome.out) == (2, "wrote out/Kept.class\n")
    assert (os.listdir("outside"), outside.read_bytes()) == (["Kept.class"], b"kept")


def test_asm_writes_over_an_old_class_but_not_over_its_text():
    assert [cli("asm", text_file(MAX), "-o", "out", "-cp", "out").status for _ in range(2)] == [0, 0]
    path = text_file("class A", "A.class")
    assert (cli("asm", path, "-o", ".").status, path.read_text()) == (2, "class A")


def test_a_class_that_is_declared_twice_is_written_once():
    outcome = cli("asm", text_file("class public A\nclass A"), "-o", "out")
    assert (outcome.status, "it holds the class from Max.jasm:1" in outcome.err) == (2, True)
    assert Path("out/A.class").read_bytes() == assemble("class public A")[0].data


SEVERAL = "".join(
    f"class {name}\nmethod static {method}()I\nbipush {number}, ireturn\n"
    for number, (name, method) in enumerate([("p/A", "B"), ("p/B", "f"), ("p/A$N", "f"), ("q/N", "f"), ("A$N", "f")])
)


@pytest.mark.parametrize(
    ("wanted", "number"), [("B", 0), ("B.f", 1), ("p.A.N.f", 2), ("p/A$N.f()I", 2), ("q.N.f()I", 3), ("A$N.f", 4)]
)
def test_a_method_may_be_named_with_its_class(wanted, number):
    assert cli("run", text_file(SEVERAL), wanted).out == f"{number}\n"
    assert f"bipush {number}" in cli("explain", "Max.jasm", wanted).out


def test_explain_names_the_other_classes_and_takes_each():
    assert "name it after the file: p/B, p/A$N, q/N, A$N\n" in cli("explain", text_file(SEVERAL)).out
    assert cli("explain", "Max.jasm", "p.B").out.startswith("p/B in Max.jasm\n")
    assert '"N" is ambiguous; name one of p/A$N, q/N, A$N' in cli("explain", "Max.jasm", "N.f").err
    assert 'Max.jasm: there is no class "C"' in cli("run", "Max.jasm", "C.f").err


def test_explain_shows_the_lines_of_the_text_and_not_those_that_it_states():
    write(Path("Max.java"), b"not this")
    write(Path("p/Max.jasm"), b"nor this")
    path = text_file(MAX.replace("p/Max", "p/Max, source Max.java").replace("second:", "second: line 1"))
    explanation = api.explain(path)
    assert explanation.methods[0].lines == {0: 3, 1: 3, 2: 3, 5: 4, 6: 4, 7: 6, 8: 6}
    assert explanation.source.lines[6] == "  iload_1, ireturn"
    out = cli("explain", path).out
    assert ("   line  offset  instruction" in out, "      6       7  iload_1" in out) == (True, True)


def test_limits_may_stand_in_either_order():
    assert limits_of(api.asm_text("class A\nmethod static f()V locals 1 stack 2\nreturn")["A"]) == [(2, 1)]


def test_a_fraction_without_a_suffix_is_told_its_spellings():
    assert "write 1.5f for a float or 1.5d for a double" in cli(text_file("class A, field x:F = 1.5")).err


def test_a_fault_in_one_method_excuses_no_frame_of_another():
    path = text_file(WRONG + "method static g()V\ngoto on\non: frame int\nreturn\nmethod static h()V\nnoframes, goto 0")
    assert rules_at(path) == [("operand-type", 7), ("frame-mismatch", 10), ("missing-frame", 14)]
    explained = cli("explain", path, "g")
    assert (explained.status, "g()V: rejected" in explained.out, "inferred" in explained.out) == (1, True, False)
    assert "frames are inferred where a fault kept them" in cli("explain", path, "max").out


def test_raw_bytes_give_their_line_to_each_instruction():
    [method] = api.explain(text_file("class A\nmethod static f()V\nbytes 00*3\nreturn")).methods
    assert method.lines == {0: 3, 1: 3, 2: 3, 3: 4}
