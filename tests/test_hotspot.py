"""The judge that other tests rely on."""

import pytest
from support.hotspot import group_of

from verifier.assembly import assemble

pytestmark = pytest.mark.hotspot


@pytest.mark.parametrize(
    ("text", "verdict", "error"),
    [
        ("class A extends B, class B", "ok", ""),
        ("class A extends B", "unresolved", "NoClassDefFoundError"),
        ("class A extends B, class final B", "rejected", "IncompatibleClassChangeError"),
        ("class A, method static f()V, pop, return", "rejected", "VerifyError"),
        ("class A, trailing 00", "rejected", "ClassFormatError"),
        ("class module A", "rejected", "NoClassDefFoundError"),
        pytest.param("class A, method static <clinit>()V, aconst_null, athrow", "ok", "", id="runs nothing"),
    ],
)
def test_verdict(hotspot, text, verdict, error):
    assert hotspot.verdict(group_of(assemble(text)))[:2] == (verdict, error)
