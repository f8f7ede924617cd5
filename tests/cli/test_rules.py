from pathlib import Path

from support.commands import cli

from verifier.findings.catalogue import catalogue

PAGE = Path(__file__).parents[2] / "docs/rules.md"


def test_the_list_has_a_row_for_each_rule():
    run = cli("rules")
    rows = dict(line.split()[:2] for line in run.out.split("\n\n")[0].splitlines())
    assert (run.status, list(rows)) == (0, list(catalogue()))
    kinds = [rows[name] for name in ("operand-type", "missing-class", "preview-class", "unreachable-code")]
    assert kinds == ["error", "unresolved", "warning", "lint"]


def test_one_rule_is_explained():
    rule, run = catalogue()["split-wide-local"], cli("rules", "split-wide-local")
    assert run.status == 0
    assert run.out.startswith(f"error[split-wide-local]: {rule.summary}\n")
    assert rule.explanation in " ".join(run.out.split())
    assert run.out.endswith("      iload_1\n      ireturn\n\nSee JVMS 4.10.1.7.\n")


def test_an_unknown_name_suggests_the_nearest():
    run = cli("rules", "frame-missmatch")
    assert (run.status, run.out) == (2, "")
    assert 'there is no rule "frame-missmatch"; did you mean "frame-mismatch"?' in run.err


def test_the_page_is_current():
    written = cli("rules", "--format", "markdown").out
    assert PAGE.read_text(encoding="utf-8") == written, "run: verify rules --format markdown > docs/rules.md"
    assert cli("rules", "bad-name", "--format", "markdown").out in written
