"""Whole programs, random methods and the corpus, stripped and repaired."""

import subprocess

import pytest
from hypothesis import assume, given, settings
from support import corpus
from support.generated import randoms
from support.hotspot import group_of
from support.programs import CLASSES, PROGRAMS
from support.random_methods import method_class
from support.samples import ECJ, write
from support.stripping import strip, strip_jar

from verifier.api import FixError, fix, fix_bytes, verify
from verifier.assembly import assemble


def repaired(classes, **options):
    """None if the first class is not valid to begin with."""
    data, *others = [cls.data for cls in classes]
    if verify([data, *others], links=False).classes[0].verdict != "ok":
        return None
    fixed = fix_bytes(strip(data), beside=others, **options)
    assert fix_bytes(fixed, beside=others, **options) == fixed
    return fixed


@settings(max_examples=150)
@given(randoms)
def test_a_valid_random_method_is_mended_once_and_for_all(rng):
    classes = assemble(method_class(rng))
    plain = repaired(classes)
    assume(plain)
    assert verify([repaired(classes, compact_locals=True), *[cls.data for cls in classes[1:]]], links=False).ok


@pytest.mark.hotspot
@settings(max_examples=150)
@given(randoms)
def test_hotspot_accepts_a_mended_random_method(hotspot, rng):
    classes = assemble(method_class(rng))
    fixed = repaired(classes, compact_locals=rng.random() < 0.5)
    assume(fixed)
    assert hotspot.verdict(group_of(classes) | {"Case": fixed}).verdict == "ok"


def test_any_case_of_the_corpus_is_mended_or_refused():
    mended = 0
    for case in corpus.cases()[::3]:
        data, *others = [cls.data for cls in case.classes()]
        try:
            fixed = fix_bytes(data, beside=others, compact_locals=True)
        except FixError:
            assert case.recorded != "ok", case
            continue
        mended += case.recorded != "ok"
        assert fix_bytes(fixed, beside=others, compact_locals=True) == fixed, case
    assert mended > 10


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    for path in CLASSES.glob("*.class"):
        write(folder / path.name, strip(path.read_bytes()))
    assert fix(folder, in_place=True, compact_locals=True).exit_status() == 0
    return folder


def test_fixing_the_programs_again_changes_nothing(programs):
    assert set(fix(programs, in_place=True, compact_locals=True).outcomes()) == {"unchanged"}


@pytest.mark.hotspot
@pytest.mark.parametrize("name", ["Finally", "Patterns", "Resources", "Shuffles", "Sorting", "Switches"])
def test_a_mended_program_prints_the_same(programs, jdk, name):
    run = subprocess.run([jdk / "bin/java", "-cp", programs, name], capture_output=True, text=True, check=True)
    assert run.stdout == (PROGRAMS / f"{name}.out").read_text(encoding="utf-8")


@pytest.mark.hotspot
@pytest.mark.ecj
def test_the_mended_eclipse_compiler_writes_the_same_bytes(tmp_path, jdk):
    def compiled_by(jar, folder):
        main = "org.eclipse.jdt.internal.compiler.batch.Main"
        subprocess.run([jdk / "bin/java", "-cp", jar, main, *options, "-d", folder, *sources], check=True)
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    options = ["-17", "-g", "-nowarn", "-proc:none"]
    sources = [PROGRAMS / "Finally.java", PROGRAMS / "Sorting.java"]
    strip_jar(ECJ, tmp_path / "ecj.jar")
    fix(tmp_path / "ecj.jar", in_place=True, compact_locals=True, list_changes=False, jobs=None)
    expected = compiled_by(ECJ, tmp_path / "before")
    assert "Finally.class" in expected
    assert compiled_by(tmp_path / "ecj.jar", tmp_path / "after") == expected
