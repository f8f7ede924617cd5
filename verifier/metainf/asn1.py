"""ASN.1 in the encodings that signature blocks use. Damaged data raises an IndexError or a ValueError."""

# uncompiled

from typing import NamedTuple

_OPEN_LENGTH = 0x80


class Element(NamedTuple):
    """`encoding` is the whole of it, with its tag and length."""

    tag: int
    content: bytes
    encoding: bytes

    def parts(self) -> list["Element"]:
        return _elements(self.content, 0)

    def number(self) -> int:
        return int.from_bytes(self.content)


def first_element(data: bytes) -> Element:
    """Whatever follows it does not matter."""
    return _element_at(data, 0)


def _elements(data: bytes, at: int) -> list[Element]:
    """Those up to the end of the data or to an end mark."""
    elements = []
    while at < len(data) and data[at] != 0:
        elements.append(_element_at(data, at))
        at += len(elements[-1].encoding)
    return elements


def _element_at(data: bytes, at: int) -> Element:
    length, start = data[at + 1], at + 2
    if length == _OPEN_LENGTH:
        end = start + sum(len(part.encoding) for part in _elements(data, start))
        after = end + 2
    else:
        if length > _OPEN_LENGTH:
            start += length - _OPEN_LENGTH
            length = int.from_bytes(data[at + 2 : start])
        after = end = start + length
    if after > len(data):
        raise IndexError
    return Element(data[at], data[start:end], data[at:after])
