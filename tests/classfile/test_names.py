"""Class names are scanned eight bytes at a time, so a fault must be found wherever in a word it falls."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from verifier.classfile import names
from verifier.classfile.dialect import ANY_JVM
from verifier.classfile.symbols import symbol_of
from verifier.findings.fault import Fault

pieces = st.lists(st.sampled_from(["a", "bcd", "efghijk", "/", "/", "\u00e9", "-", "0", ":", "Z"] * 4 + list(".;[")))


def is_legal(text, kind):
    try:
        names.check(symbol_of(text), kind, ANY_JVM.dialect(61))
    except Fault:
        return False
    return True


@settings(max_examples=500)
@given(pieces.map("".join))
def test_a_class_name_is_as_the_grammar_says(name):
    expected = re.fullmatch(r"[^.;\[/]+(/[^.;\[/]+)*", name) is not None
    assert is_legal(name, names.CLASS_NAME) == expected or name.startswith("[")
    assert is_legal(f"L{name};", names.FIELD_DESCRIPTOR) == expected


@given(st.lists(pieces.map("".join), min_size=2))
def test_a_package_is_all_before_the_last_slash(texts):
    texts = [start + end for start in texts for end in ("", "/A", "/B")]
    assert [names.package_of(symbol_of(text)) for text in texts] == [text.rpartition("/")[0].encode() for text in texts]
