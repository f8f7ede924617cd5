"""The commands and Python sessions in the docs give what the docs say."""

import doctest
import re
import shlex
import shutil
import subprocess

import pytest
from support.commands import ENVIRONMENT, VERIFY
from support.samples import REPO

PAGES = [REPO / "README.md", *sorted((REPO / "docs").glob("*.md"))]
CONSOLE = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
PYTHON = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
SHELL_PRELUDE = f'verify() {{ {shlex.join(VERIFY)} "$@"; }}\n'


def pages_with(marker):
    return [pytest.param(page, id=page.name) for page in PAGES if marker in page.read_text()]


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(REPO / "corpus", tmp_path / "corpus")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", pages_with("```console"))
def test_commands(page):
    for block in CONSOLE.findall(page.read_text()):
        for command, expected in COMMAND.findall(block):
            line = ["bash", "-c", SHELL_PRELUDE + command]
            run = subprocess.run(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=ENVIRONMENT)
            pattern = "".join(
                r"(?:.*\n)*?" if each.strip() == "..." else re.escape(each) + r"\n" for each in expected.splitlines()
            )
            assert re.fullmatch(pattern, run.stdout), f"$ {command}\n{run.stdout}"


@pytest.mark.parametrize("page", pages_with("```pycon"))
def test_python_sessions(page):
    failed, attempted = doctest.testfile(str(page), module_relative=False)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("page", pages_with("```python"))
def test_python_programs(page):
    """The blocks of a page run as one program."""
    names = {}
    for block in PYTHON.findall(page.read_text()):
        exec(compile(block, page.name, "exec"), names)


@pytest.mark.parametrize("page", pages_with("]("))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []
