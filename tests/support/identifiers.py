"""`python -m support.identifiers JDK_HOME...` writes the table of the characters that identifiers may hold."""

import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path

from verifier.classfile.identifiers import TABLE_PATH

PROGRAM = Path(__file__).with_name("Identifiers.java")


def roles_in(jdk):
    """Its release, and a letter for each code point."""
    with tempfile.TemporaryDirectory() as classes:
        subprocess.run([jdk / "bin/javac", "-d", classes, PROGRAM], check=True)
        release, roles = subprocess.check_output([jdk / "bin/java", "-cp", classes, PROGRAM.stem], text=True).split()
    return int(release), roles


def table_of(jdks):
    columns = dict(sorted(map(roles_in, jdks)))
    runs = groupby(enumerate(zip(*columns.values(), strict=True)), key=lambda item: item[1])
    lines = [f"{next(run)[0]:x} {''.join(roles)}" for roles, run in runs]
    return "\n".join([" ".join(map(str, columns)), *lines, ""])


if __name__ == "__main__":
    Path(TABLE_PATH).write_text(table_of(map(Path, sys.argv[1:])), encoding="ascii")
