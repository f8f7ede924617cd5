"""The formats for CI services, and names that try to break out of them."""

import json
import os
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from support.commands import cli
from support.samples import bad, good, jar, make, write

HOSTILE = 'x\n::error::a\x1b]0\u202e<&"%0A,##{0}\ud800'


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "src/main/p/Bad.java", b"")
    jar(tmp_path / "a.jar", {"p/Bad.class": bad(), "p/Good.class": good(), "U.class": good("U", "Absent")})
    name = HOSTILE.replace("\\", "\\\\").replace('"', '\\"').encode("unicode_escape").decode().replace('\\\\"', '\\"')
    name = name.replace("\\x1b", "\\u001b")
    write(tmp_path / "h.class", make(f'class "{name}"\nsource "{name}"\nmethod static f()V\nline 1\npop\nreturn'))


def test_sarif_places_a_finding_in_its_source_file():
    [run] = cli("a.jar", "--format", "sarif", "--source-root", "src/main").json["runs"]
    rejected, unresolved = run["results"]
    assert rejected["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/main/p/Bad.java"},
        "region": {"startLine": 7},
    }
    assert unresolved["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a.jar"},
        "region": {"startLine": 1},
    }
    rule = run["tool"]["driver"]["rules"][rejected["ruleIndex"]]
    assert (rule["id"], "JVMS" in rule["help"]["text"]) == ("stack-underflow", True)


def test_sarif_fingerprints_outlast_shifted_offsets(tmp_path):
    def fingerprint(data):
        outcome = cli(write(tmp_path / "A.class", data), "--format", "sarif")
        return outcome.json["runs"][0]["results"][0]["partialFingerprints"]

    assert fingerprint(bad()) == fingerprint(bad(padding=5)) != fingerprint(bad("p/Other"))


@pytest.mark.sarif_schema
def test_sarif_follows_its_schema():
    schema = json.loads(Path(os.environ["VERIFY_SARIF_SCHEMA"]).read_bytes())
    document = cli("a.jar", "h.class", "absent.jar", "--lint", "all", "--format", "sarif").json
    assert len(document["runs"][0]["results"]) > 3
    jsonschema.validate(document, schema)


@pytest.mark.parametrize(("options", "outcome"), [([], "error"), (["--allow-unresolved"], "skipped")])
def test_junit_has_a_test_for_each_class(options, outcome):
    root = ElementTree.fromstring(cli("a.jar", "--format", "junit", *options).out)
    cases = {case.get("classname"): [child.tag for child in case] for case in root.iter("testcase")}
    assert cases == {"p.Bad": ["failure"], "p.Good": [], "U": [outcome]}
    assert (root.get("tests"), root.get("failures")) == ("3", "1")


def test_github_annotations():
    lines = cli("a.jar", "--format", "github", "--source-root", "src/main", "--allow-unresolved").out.splitlines()
    assert lines[0].startswith("::error file=src/main/p/Bad.java,title=verify%3A stack-underflow,line=7::pop needs")
    assert lines[1].startswith("::warning file=a.jar,title=verify%3A missing-class::")
    assert lines[2:] == ["3 classes: 1 ok, 1 rejected, 1 unresolved"]


@pytest.mark.parametrize("format", ["text", "json", "sarif", "junit", "github"])
def test_a_name_stays_text(format):
    outcome = cli("h.class", "--format", format)
    lines = outcome.out.split("\n")
    assert outcome.status == 1
    assert all(line.isprintable() for line in lines)
    assert sum(line.lstrip().startswith("::") for line in lines) == (format == "github")
    if format == "json":
        assert outcome.json["classes"][0]["name"] == HOSTILE
    if format == "junit":
        assert '<&"%0A' in next(ElementTree.fromstring(outcome.out).iter("testcase")).get("classname")
    if format == "github":
        assert "%0A" not in outcome.out


def test_junit_tells_copies_and_damaged_classes_apart(tmp_path):
    jar(tmp_path / "b-1.0.jar", {"p/Good.class": good(), "q/Cut.v2.class": good()[:9]})
    root = ElementTree.fromstring(cli("a.jar", "b-1.0.jar", "--format", "junit").out)
    cases = {(case.get("classname"), case.get("name")) for case in root.iter("testcase")}
    assert cases > {
        ("p.Good", "a.jar!/p/Good.class"),
        ("p.Good", "b-1.0.jar!/p/Good.class"),
        ("q.Cut_v2", "b-1.0.jar!/q/Cut.v2.class"),
    }
