"""No command writes over a file that it reads."""

import os
from pathlib import Path

import pytest
from support.commands import cli
from support.samples import good, jar, write

READ = ["dump", "in/deep/B.class", "app.bin", "lib/a.jar", "classes/p/Base.class", "verify.toml", "words", "old.json"]
READ += ["old/C.class"]
CALL = ["dump", "in", "app.bin", "@words", "--baseline", "old.json", "--baseline", "old"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "dump", good("A", "p/Base"))
    write(tmp_path / "in/deep/B.class", good("B"))
    write(tmp_path / "old/C.class", good("C"))
    write(tmp_path / "classes/p/Base.class", good("p/Base"))
    jar(tmp_path / "app.bin", {"D.class": good("D")})
    jar(tmp_path / "lib/a.jar", {"E.class": good("E")})
    write(tmp_path / "verify.toml", b'class-path = ["lib/*", "classes"]')
    write(tmp_path / "words", b"--strict")
    write(tmp_path / "old.json", b'{"format_version": 1, "classes": []}')


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize("path", READ)
def test_verify_keeps_what_it_reads_by_any_name(path, link):
    before = Path(path).read_bytes()
    if link:
        link(path, "report.txt")
    outcome = cli(*CALL, "-o", "report.txt" if link else path)
    assert (outcome.status, "this run reads the file" in outcome.err, Path(path).read_bytes()) == (2, True, before)


@pytest.mark.parametrize(("cls", "path"), [("dump", "dump"), ("E", "lib/a.jar"), ("dump", "classes/p/Base.class")])
def test_explain_keeps_what_it_reads(cls, path):
    before = Path(path).read_bytes()
    os.symlink(path, "page.html")
    assert (cli("explain", cls, "-o", "page.html").status, Path(path).read_bytes()) == (2, before)


@pytest.mark.parametrize("path", ["in/report.txt", "classes/report.txt", "lib/report.txt", os.devnull])
def test_an_earlier_report_is_replaced_even_beside_the_inputs(path):
    assert [cli(*CALL, "-o", path).status for _ in range(2)] == [0, 0]
