import pytest
from support.samples import class_bytes

from verifier.api import verify

CALL = "invokestatic java/lang/Thread.yield()V"
ENTER, EXIT = "aload_0, monitorenter", "aload_0, monitorexit"


def guarded(caught):
    return f"{ENTER}\na: {CALL}\n{EXIT}\nb: return\nc: {EXIT}, athrow\ncatch {caught} from a to b using c"


@pytest.mark.parametrize(
    ("code", "told"),
    [
        (guarded("any"), None),
        ("aload_0, checkcast Case, dup, astore_2, monitorenter, aload_0, monitorexit, return", None),
        (f"a: {ENTER}, {EXIT}, aload_1, astore_0, goto a", None),
        (f"{ENTER}, jsr s, return\ns: astore_2, {EXIT}, ret 2", None),
        ("sipush 194, pop, return", None),
        (guarded("java/lang/Throwable"), "no catch-all handler"),
        (f"{ENTER}, return", "returns holding the monitor entered at offset 1"),
        (f"{EXIT}, return", "no monitorenter comes before"),
        (f"{ENTER}, {ENTER}, {EXIT}, {EXIT}, return", "already locked"),
        (f"{ENTER}, aload_1, monitorenter, {EXIT}, aload_1, monitorexit, return", "may not release"),
        (f"aload_1, ifnull a, {ENTER}\na: return", "holding 0 and 1 monitors"),
    ],
)
def test_monitors_must_pair(code, told):
    classes = class_bytes(f"class Case\nmethod static f(Ljava/lang/Object;Ljava/lang/Object;)V\n{code}")
    findings = verify(classes, lint=["unbalanced-monitor"]).classes[0].findings
    assert [finding.rule for finding in findings] == ["unbalanced-monitor"] * bool(told)
    assert all(told in finding.message for finding in findings)
