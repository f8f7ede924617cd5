import gc
import signal
import subprocess
import sys

import pytest
from support.samples import EXAMPLES, bad, good, jar, make, rules

from verifier import api
from verifier.api import Environment, Finding, verify, verify_class


def test_a_finding_is_data():
    result = verify_class((EXAMPLES / "Timed.class").read_bytes())
    [finding] = result.findings
    assert (result.name, result.verdict, result.source_file) == ("Timed", "rejected", "Timed.java")
    assert finding == Finding("split-wide-local", "error", finding.message, "twice(J)J", 2, 4, "long", "int")


def test_every_faulty_method_is_reported():
    text = """class A
        method static a()V, pop, return
        method static b()V stack 0, iconst_0, return
        method static fine()V, return
        method public private c()V, return"""
    found = {finding.method: finding.rule for finding in verify_class(make(text)).findings}
    assert found == {"a()V": "stack-underflow", "b()V": "max-stack-too-small", "c()V": "bad-flags"}


def test_infer_judges_the_code_and_not_the_frames():
    frameless = make("class A\nmethod static f(I)V\niload_0, ifeq x, x: return")
    assert rules(verify_class(frameless)) == ["missing-frame"]
    assert verify_class(frameless, infer=True).verdict == "ok"
    assert rules(verify_class(bad(), infer=True)) == ["stack-underflow"]


def test_one_environment_serves_many_calls(tmp_path):
    bases = {f"B{n}.class": good(f"B{n}", flags="public final" if n % 2 else "public") for n in range(40)}
    subclasses = [good("A", f"B{n}") for n in range(40)]
    with Environment(jar(tmp_path / "lib.jar", bases)) as environment:
        assert [verify_class(data, environment).verdict for data in subclasses] == ["ok", "rejected"] * 20


def test_a_call_does_not_remember_the_classes_of_the_last():
    assert verify([good("A", "p/Good"), good()]).ok
    assert verify_class(good("A", "p/Good")).verdict == "unresolved"


def test_no_state_of_the_host_changes():
    def state():
        return gc.isenabled(), gc.get_threshold(), signal.getsignal(signal.SIGINT), sys.getrecursionlimit()

    script = f"""
import atexit, gc, signal, sys
state = lambda: (gc.isenabled(), gc.get_threshold(), signal.getsignal(2), sys.getrecursionlimit(), atexit._ncallbacks())
before = state()
from verifier import api
assert api.verify({str(EXAMPLES / "Hello.class")!r}).ok and state() == before"""
    subprocess.run([sys.executable, "-c", script], check=True)
    before = state()
    verify([good(f"C{n}") for n in range(2400)], jobs=2)
    assert state() == before


@pytest.mark.parametrize("name", api.__all__)
def test_each_public_name_is_there_and_documented(name):
    assert getattr(api, name).__name__ == name
    assert f"`{name}" in (EXAMPLES.parents[1] / "docs/api.md").read_text()
