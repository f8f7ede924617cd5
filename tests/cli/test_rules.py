import subprocess
import sys
from pathlib import Path

from verifier.findings.catalogue import catalogue

PAGE = Path(__file__).parents[2] / "docs/rules.md"


def rules(*arguments):
    return subprocess.run([sys.executable, "-m", "verifier", "rules", *arguments], capture_output=True, text=True)


def test_the_list_has_a_row_for_each_rule():
    run = rules()
    rows = dict(line.split()[:2] for line in run.stdout.split("\n\n")[0].splitlines())
    assert (run.returncode, list(rows)) == (0, list(catalogue()))
    kinds = [rows[name] for name in ("operand-type", "missing-class", "preview-class", "unreachable-code")]
    assert kinds == ["error", "unresolved", "warning", "lint"]


def test_one_rule_is_explained():
    rule, run = catalogue()["split-wide-local"], rules("split-wide-local")
    assert run.returncode == 0
    assert run.stdout.startswith(f"error[split-wide-local]: {rule.summary}\n")
    assert rule.explanation in " ".join(run.stdout.split())
    assert run.stdout.endswith("      iload_1\n      ireturn\n\nSee JVMS 4.10.1.7.\n")


def test_an_unknown_name_suggests_the_nearest():
    run = rules("frame-missmatch")
    assert (run.returncode, run.stdout) == (2, "")
    assert 'there is no rule "frame-missmatch"; did you mean "frame-mismatch"?' in run.stderr


def test_the_page_is_current():
    written = rules("--format", "markdown").stdout
    assert PAGE.read_text(encoding="utf-8") == written, "run: verify rules --format markdown > docs/rules.md"
    assert rules("bad-name", "--format", "markdown").stdout in written
