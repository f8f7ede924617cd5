"""Who signed a signature file, according to the PKCS #7 block beside it."""

# uncompiled

import hashlib
import re
from typing import NamedTuple

from verifier.metainf.asn1 import Element, first_element
from verifier.metainf.public_keys import refutes

_SET = 0x31
_SIGNED_ATTRIBUTES = 0xA0
_UNSIGNED_ATTRIBUTES = 0xA1
_CERTIFICATES = 0xA0
_VERSION = 0xA0
_RSA_PSS = bytes.fromhex("2a864886f70d01010a")
_MESSAGE_DIGEST = bytes.fromhex("2a864886f70d010904")
_ALGORITHMS = {
    bytes.fromhex("2a864886f70d0205"): "md5",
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
    """`year` is that of its timestamp. `is_refuted` if the block is not the signature of its signature file."""

    certificate: bytes
    algorithm: str
    year: int | None
    is_refuted: bool


def signer_of(block: bytes, signature_file: bytes) -> Signer | None:
    """None for a block that Java ignores, as it cannot read it or does not know its algorithm."""
    try:
        return _read_signer(first_element(block).parts()[1].parts()[0], signature_file)
    except (IndexError, ValueError, RecursionError):
        return None


def _read_signer(signed_data: Element, signature_file: bytes) -> Signer | None:
    *contents, signer_infos = signed_data.parts()
    _, certificate, hashing, *others = signer_infos.parts()[0].parts()
    algorithm = _ALGORITHMS.get(hashing.parts()[0].content)
    if signer_infos.tag != _SET or algorithm is None:
        return None
    digest, is_refuted = hashlib.new(algorithm, signature_file).digest(), False
    if others[0].tag == _SIGNED_ATTRIBUTES:
        attributes = others.pop(0)
        is_refuted = _stated_digest(attributes) not in (None, digest)
        digest = hashlib.new(algorithm, bytes([_SET]) + attributes.encoding[1:]).digest()
    scheme, signature, *rest = others
    key = _key_of(certificate, [each for part in contents if part.tag == _CERTIFICATES for each in part.parts()])
    if key is not None and scheme.parts()[0].content != _RSA_PSS:
        is_refuted = is_refuted or refutes(key, signature.content, digest)
    stamp = b"".join(part.content for part in rest if part.tag == _UNSIGNED_ATTRIBUTES)
    time = re.search(rb"\x18.(\d{4})\d{10}", stamp, re.DOTALL)
    return Signer(certificate.content, algorithm, int(time[1]) if time else None, is_refuted)


def _stated_digest(attributes: Element) -> bytes | None:
    for attribute in attributes.parts():
        kind, values = attribute.parts()
        if kind.content == _MESSAGE_DIGEST:
            return values.parts()[0].content
    return None


def _key_of(issuer_and_serial: Element, certificates: list[Element]) -> Element | None:
    for certificate in certificates:
        serial, _, issuer, _, _, key, *_ = [part for part in certificate.parts()[0].parts() if part.tag != _VERSION]
        if issuer.encoding + serial.encoding == issuer_and_serial.content:
            return key
    return None
