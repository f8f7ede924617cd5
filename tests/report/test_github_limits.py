"""What GitHub asks of annotations and of SARIF."""

import re

import pytest
from support.commands import cli
from support.samples import bad, good, jar, make, write

from verifier.report import sarif
from verifier.report.line_hashes import line_hashes


@pytest.fixture(autouse=True)
def crowded(tmp_path, monkeypatch):
    """Thirty faults of one kind and twelve allowed ones, before the few that differ."""
    monkeypatch.chdir(tmp_path)
    classes = {f"a/U{n}.class": good(f"a/U{n}", f"optional/O{n}") for n in range(12)}
    classes |= {f"b/B{n}.class": bad(f"b/B{n}") for n in range(30)}
    classes |= {"p/Bad.class": bad(), "z/U.class": good("z/U", "Absent"), "z/Cut.class": good()[:9]}
    jar(tmp_path / "a.jar", classes)
    write(tmp_path / "src/p/Bad.java", b"one\ntwo\n" * 100)


def report(format, *options):
    return cli("a.jar", "--format", format, "--source-root", "src", "--allow-missing", "optional/*", *options)


def levels(outcome):
    return re.findall(r"^::(\w+)", outcome.out, re.MULTILINE)


def test_ten_annotations_of_each_level_are_kept_and_the_rest_counted():
    outcome = report("github")
    assert levels(outcome) == ["error"] * 10 + ["warning"] * 10 + ["notice"]
    errors = "\n".join(outcome.out.splitlines()[:10])
    assert all(part in errors for part in ("file=src/p/Bad.java", "Absent", "z/Cut"))
    assert "25 more findings: 23 stack-underflow, 2 missing-class;" in outcome.out


def test_an_unread_input_takes_the_first_place():
    outcome = report("github", "absent.jar")
    assert (outcome.out.startswith("::error title=verify::absent.jar"), levels(outcome).count("error")) == (True, 10)


def test_all_lifts_the_limit_on_annotations():
    assert levels(report("github", "--all")) == ["error"] * 33 + ["warning"] * 12


def test_sarif_keeps_what_fails_the_run_and_counts_the_rest(monkeypatch):
    monkeypatch.setattr(sarif, "_MOST_RESULTS", 3)
    [run], [whole] = report("sarif").json["runs"], report("sarif", "--all").json["runs"]
    sources = {each["properties"]["source"] for each in run["results"]}
    assert sources == {"a.jar!/p/Bad.class", "a.jar!/z/U.class", "a.jar!/z/Cut.class"}
    assert (run["properties"]["omitted"], whole["properties"]["omitted"], len(whole["results"])) == (42, 0, 45)
    [note] = run["invocations"][0]["toolExecutionNotifications"]
    assert "42 more findings: 30 stack-underflow, 12 missing-class;" in note["message"]["text"]


def test_every_result_has_a_line_hash_of_its_own(tmp_path):
    twin = make("class p/Bad$1\nsource Bad.java\nmethod static f()V\nline 7\npop\nreturn")
    [run] = report("sarif", write(tmp_path / "Twin.class", twin)).json["runs"]
    hashes = {each["partialFingerprints"]["primaryLocationLineHash"] for each in run["results"]}
    assert len(hashes) == len(run["results"]) == 46
    assert line_hashes("src/p/Bad.java", {7})[7] in hashes


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_line_hashes_are_those_of_upload_sarif(tmp_path, end):
    path = write(tmp_path / "A.java", end.join([" a", "b", "  \t\tc", " d"]).encode())
    assert line_hashes(str(path), {1, 3, 4, 5}) == {
        1: "271789c17abda88f:1",
        3: "180aee12dab6264:1",
        4: "a23a3dc5e078b07b:1",
    }


def test_equal_line_hashes_are_numbered():
    first, fourth = line_hashes("src/p/Bad.java", {1, 7}).values()
    assert fourth == first.replace(":1", ":4")


def test_only_a_source_file_is_hashed(tmp_path):
    assert line_hashes(str(write(tmp_path / "key.pem", b"secret")), {1}) == {}
