"""The API inside a program that has processes and threads of its own."""

import os
import pickle
import pydoc
import subprocess
import sys

import pytest
from support.commands import ENVIRONMENT
from support.samples import EXAMPLES, bad, good, make

from verifier import api

FORK_DURING_A_CALL = """
import os, signal, sys, threading, time
from verifier import api
data, inside = open(sys.argv[1], "rb").read(), threading.Event()
def linger(done, total):
    if not inside.is_set():
        inside.set()
        time.sleep(0.2)
threading.Thread(target=lambda: api.verify([data] * 400, infer=True, progress=linger)).start()
inside.wait()
if os.fork() == 0:
    signal.alarm(30)
    os._exit(api.verify(data).exit_status())
sys.exit(os.waitstatus_to_exitcode(os.wait()[1]))
"""


def copied(value):
    return pickle.loads(pickle.dumps(value))


def test_a_report_crosses_to_another_process():
    report = api.verify([bad(), bad("p/Other"), good("A", "Absent")], methods=True)
    api.ignore(report, "missing-class")
    copy = copied(copied(report))
    for field in ("source", "name", "verdict", "findings", "exempted", "methods", "source_file"):
        assert [getattr(each, field) for each in copy.classes] == [getattr(each, field) for each in report.classes]
    assert copy.exit_status() == 1
    assert api.causes(copy)(1, copy.classes[1].findings[0]).lines[0].text == "pop"


@pytest.mark.parametrize(
    "call",
    [
        lambda path: api.limits(path, slots=True),
        lambda path: api.fix(path, dry_run=True),
        lambda path: api.crosscheck(path, runs=1),
        lambda path: api.run(path),
    ],
)
def test_the_other_results_pickle(call):
    assert copied(call(str(EXAMPLES / "Hello.class"))).exit_status() == 0


def test_an_explanation_pickles():
    [method] = copied(api.explain(EXAMPLES / "Hello.class", "sum")).methods
    assert len(method.graph) > 1


def test_the_errors_pickle():
    with pytest.raises(api.FixError) as caught:
        api.fix_bytes(bad())
    copy = copied(caught.value)
    assert (str(copy), copy.result.findings) == (str(caught.value), caught.value.result.findings)
    assert str(copied(api.InputError("a: b"))) == "a: b"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_while_another_thread_verifies_can_verify(tmp_path):
    (tmp_path / "A.class").write_bytes(good())
    line = [sys.executable, "-P", "-c", FORK_DURING_A_CALL, tmp_path / "A.class"]
    assert subprocess.run(line, env=ENVIRONMENT).returncode == 0


def test_dir_and_help_show_the_functions():
    assert "verify_class" in dir(api)
    assert "verify_class(data" in pydoc.plain(pydoc.render_doc(api))


def test_causes_follow_the_analysis_that_made_the_report():
    report = api.verify(make("class A\nmethod static f(I)I\niload_0, ifeq x, x: fconst_0, ireturn"), infer=True)
    cause = api.causes(report)(0, report.classes[0].findings[0])
    assert cause.frame.stack[-1].type == "float"
