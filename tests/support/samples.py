"""Small classes, the archives that hold them, and the command line run on them."""

import io
import json
import zipfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from verifier.assembly import assemble
from verifier.cli.statuses import run

REPO = Path(__file__).parents[2]
EXAMPLES = REPO / "corpus/examples"
ECJ = Path("/usr/share/java/eclipse-jdt-core.jar")


def make(text, version=61):
    [cls] = assemble(text, version=version)
    return cls.data


def good(name="p/Good", extends="java/lang/Object", flags="public", version=61):
    return make(f'class {flags} "{name}" extends "{extends}"\nmethod static f()V\nreturn', version)


def bad(name="p/Bad", extends="java/lang/Object", padding=0):
    """Rejected for a stack-underflow in f()V, at offset `padding` and line 7."""
    code = "nop\n" * padding + "line 7\npop\nreturn"
    return make(f'class public "{name}" extends "{extends}"\nsource Bad.java\nmethod static f()V\n{code}')


def zip_bytes(entries, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, data in entries.items() if isinstance(entries, dict) else entries:
            archive.writestr(name, data)
    return buffer.getvalue()


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def jar(path, entries, compression=zipfile.ZIP_DEFLATED):
    return write(path, zip_bytes(entries, compression))


def verdicts(report):
    return {result.name: result.verdict for result in report.classes}


def rules(result):
    return [finding.rule for finding in result.findings]


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def cli(*arguments):
    """Runs `verify` in this process."""
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = run([str(argument) for argument in arguments])
    return Outcome(status, out.getvalue(), err.getvalue())
