"""Who signed a signature file, according to the PKCS #7 block beside it. The signature's arithmetic is not redone."""

# uncompiled

import re
from typing import NamedTuple

_SET = 0x31
_SIGNED_ATTRIBUTES = 0xA0
_UNSIGNED_ATTRIBUTES = 0xA1
_OPEN_LENGTH = 0x80
_MESSAGE_DIGEST = bytes.fromhex("2a864886f70d010904")
_ALGORITHMS = {
    bytes.fromhex("2b0e03021a"): "sha1",
    bytes.fromhex("608648016503040201"): "sha256",
    bytes.fromhex("608648016503040202"): "sha384",
    bytes.fromhex("608648016503040203"): "sha512",
    bytes.fromhex("608648016503040204"): "sha224",
    bytes.fromhex("608648016503040205"): "sha512_224",
    bytes.fromhex("608648016503040206"): "sha512_256",
    bytes.fromhex("608648016503040207"): "sha3_224",
    bytes.fromhex("608648016503040208"): "sha3_256",
    bytes.fromhex("608648016503040209"): "sha3_384",
    bytes.fromhex("60864801650304020a"): "sha3_512",
}
ALGORITHMS = frozenset(_ALGORITHMS.values())


class Signer(NamedTuple):
    """`digest` is that of the signature file, if the block states it. `year` is that of its timestamp."""

    certificate: bytes
    algorithm: str | None
    digest: bytes | None
    year: int | None


class _Element(NamedTuple):
    tag: int
    content: bytes

    def parts(self) -> list["_Element"]:
        return _elements(self.content, 0)[0]


def signer_of(block: bytes) -> Signer | None:
    """None for a block that cannot be read, which Java ignores."""
    try:
        signed_data = _elements(block, 0)[0][0].parts()[1].parts()[0]
        signer_infos = signed_data.parts()[-1]
        _, certificate, algorithm, *others = signer_infos.parts()[0].parts()
        optional = {element.tag: element for element in others}
        digest = None
        for attribute in optional[_SIGNED_ATTRIBUTES].parts() if _SIGNED_ATTRIBUTES in optional else []:
            kind, values = attribute.parts()
            if kind.content == _MESSAGE_DIGEST:
                digest = values.parts()[0].content
        stamp = optional[_UNSIGNED_ATTRIBUTES].content if _UNSIGNED_ATTRIBUTES in optional else b""
        time = re.search(rb"\x18.(\d{4})\d{10}", stamp, re.DOTALL)
        name = _ALGORITHMS.get(algorithm.parts()[0].content)
    except (IndexError, ValueError, RecursionError):
        return None
    return (
        Signer(certificate.content, name, digest, int(time[1]) if time else None) if signer_infos.tag == _SET else None
    )


def _elements(data: bytes, at: int) -> tuple[list[_Element], int]:
    """The ASN.1 elements up to the end of the data or to an end mark, and where they end."""
    elements = []
    while at < len(data) and data[at] != 0:
        tag, length, start = data[at], data[at + 1], at + 2
        if length == _OPEN_LENGTH:
            end = _elements(data, start)[1]
            at = end + 2
        else:
            if length > _OPEN_LENGTH:
                start += length - _OPEN_LENGTH
                length = int.from_bytes(data[at + 2 : start])
            at = end = start + length
        if at > len(data):
            raise IndexError
        elements.append(_Element(tag, data[start:end]))
    return elements, at
