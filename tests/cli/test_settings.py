from pathlib import Path

import pytest
from support.commands import cli
from support.samples import good, jar, make, write

FRAMELESS = "class A\nmethod static f(I)V\niload_0, ifeq x, x: return"


@pytest.fixture(autouse=True)
def in_a_module(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "module/A.class", make(FRAMELESS)).parent)


def settings(text, path="verify.toml"):
    write(Path(path), text.encode())


@pytest.mark.parametrize(("name", "table"), [("verify.toml", ""), ("pyproject.toml", "[tool.verify]\n")])
def test_settings_come_from_a_folder_above_and_the_command_line_wins(tmp_path, name, table):
    settings(f'{table}class-path = "lib/*"\nrelease = 11\n', f"../{name}")
    jar(tmp_path / "lib/a.jar", {"p/Good.class": good(version=52)})
    write(Path("A.class"), good("A", "p/Good"))
    assert [cli("A.class", *words).status for words in ([], ["--release", 17], ["--config", "none"])] == [1, 0, 3]


@pytest.mark.parametrize("mark", [".git", ".git/HEAD", ".hg/requires"])
def test_the_search_stops_at_the_root_of_the_repository(mark):
    settings("infer = true", "../verify.toml")
    assert cli("A.class").status == 0
    write(Path(mark), b"")
    assert cli("A.class").status == 1
    settings("infer = true")
    assert cli("A.class").status == 0


def test_every_format_names_the_file_and_the_inference():
    plain = cli("A.class", "--format", "json").json
    assert (plain["inferred"], plain["settings"]) == (False, None)
    settings("infer = true")
    for format in ("text", "github", "junit"):
        assert "without the declared frames; settings from verify.toml" in cli("A.class", "--format", format).out
    sarif = cli("A.class", "--format", "sarif").json["runs"][0]["properties"]
    for document in (cli("A.class", "--format", "json").json, sarif):
        assert (document["inferred"], document["settings"]) == (True, "verify.toml")


def test_a_subcommand_names_the_file_if_it_takes_a_setting():
    settings("infer = true")
    assert cli("explain", "A.class")[::2] == (1, "")
    settings("release = 21")
    assert cli("explain", "A.class").err == "verify: note: settings from verify.toml\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("infer = true", ["--no-infer"]),
        ("infer = true", ["--unset", "infer"]),
        ('ignore = "missing-frame"', ["--unset", "ignore"]),
        ('ignore = "missing-frame"', ["--unset", "ignore", "--config", "verify.toml"]),
    ],
)
def test_the_command_line_turns_a_setting_off(text, words):
    settings(text)
    assert [cli("A.class").status, cli("A.class", *words).status] == [0, 1]


@pytest.mark.parametrize(
    "text",
    [
        "infer = true\n[tool.other]\nx = 1",
        "infer = true\n[tool.verify]\nrelease = 21",
        "[project]\nname = 'x'\n[tool.verify]\ninfer = true",
        "\ufeffinfer = true\r\n",
    ],
)
def test_no_table_drops_a_setting(text):
    settings(text)
    assert cli("A.class").status == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("classpath = []", 'there is no setting "classpath"; did you mean "class-path"?'),
        ('strict = "yes"', "strict must be true or false"),
        ("release = true", "release must be a whole number"),
        ("release = 0", "release: 0 is not in the range"),
        ('format = "xml"', "format: 'xml' is not one of"),
        ('lint = ["x"]', "x is not a lint rule"),
        ('jdk = "a\\u0000"', "jdk holds a NUL"),
        ('class-path = ["a\\u0000"]', "class-path holds a NUL"),
        ("infer = true\n[tool.verify]\ninfer = false", "infer is set twice"),
        ("strict =", "line 1"),
        pytest.param("a = " + "[" * 5000, "recursion", id="nested"),
    ],
)
def test_a_wrong_setting_names_the_file(text, message):
    settings(text + "\n")
    outcome = cli("A.class")
    assert (outcome.status, "verify.toml" in outcome.err, message in outcome.err) == (2, True, True)
