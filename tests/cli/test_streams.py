"""A stream that takes no output never passes for a verdict."""

import os
import shlex
import subprocess

import pytest
from support.commands import ENVIRONMENT, VERIFY
from support.samples import EXAMPLES


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("Hello.class >/dev/full", 2),
        ("Hello.class >/dev/full 2>&1", 2),
        ("run Hello.class >/dev/full", 2),
        ("--help >/dev/full", 2),
        ("Hello.class >&-", 141),
        ("Hello.class 2>&-", 0),
        ("Absent.class 2>&-", 2),
    ],
)
def test_a_full_or_closed_stream(words, status):
    line = f"{shlex.join(VERIFY)} {words}"
    done = subprocess.run(line, shell=True, cwd=EXAMPLES, env=ENVIRONMENT, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)
