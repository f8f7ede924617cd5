"""Whether a signature was made of a digest. This finds damage, as Java would; it says nothing of whom to trust."""

# uncompiled

from typing import NamedTuple

from verifier.metainf.asn1 import Element, first_element

_RSA = bytes.fromhex("2a864886f70d010101")
_DSA = bytes.fromhex("2a8648ce380401")
_ELLIPTIC = bytes.fromhex("2a8648ce3d0201")
# Java's limit for RSA. It also bounds the work that a damaged key can ask for.
_MOST_BITS = 16_384


class _Curve(NamedTuple):
    """One of NIST's, whose coefficient a is -3. `x` and `y` are those of its base point."""

    prime: int
    order: int
    x: int
    y: int


class _Point(NamedTuple):
    x: int
    y: int


_CURVES = {
    bytes.fromhex("2a8648ce3d030107"): _Curve(
        prime=2**256 - 2**224 + 2**192 + 2**96 - 1,
        order=0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551,
        x=0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296,
        y=0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5,
    ),
    bytes.fromhex("2b81040022"): _Curve(
        prime=2**384 - 2**128 - 2**96 + 2**32 - 1,
        order=0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFC7634D81F4372DDF581A0DB248B0A77AECEC196ACCC52973,
        x=0xAA87CA22BE8B05378EB1C71EF320AD746E1D3B628BA79B9859F741E082542A385502F25DBF55296C3A545E3872760AB7,
        y=0x3617DE4A96262C6F5D9E98BF9292DC29F8F41DBD289A147CE9DA3113B5F0B8C00A60B1CE1D7E819D7A431D7C90EA0E5F,
    ),
    bytes.fromhex("2b81040023"): _Curve(
        prime=2**521 - 1,
        order=int(
            "1FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF"
            "A51868783BF2F966B7FCC0148F709A5D03BB5C9B8899C47AEBB6FB71E91386409",
            16,
        ),
        x=int(
            "C6858E06B70404E9CD9E3ECB662395B4429C648139053FB521F828AF606B4D3DBA"
            "A14B5E77EFE75928FE1DC127A2FFA8DE3348B3C1856A429BF97E7E31C2E5BD66",
            16,
        ),
        y=int(
            "11839296A789A3BC0045C8A5FB42C7D1BD998F54449579B446817AFBD17273E662"
            "C97EE72995EF42640C550B9013FAD0761353C7086A272C24088BE94769FD16650",
            16,
        ),
    ),
}


def refutes(key: Element, signature: bytes, digest: bytes) -> bool:
    """`key` is a certificate's SubjectPublicKeyInfo. A kind of key that is not known here refutes nothing.

    Raises an IndexError or a ValueError where Java cannot even try the signature.
    """
    algorithm, bits = key.parts()
    kind, *parameters = algorithm.parts()
    public = bits.content[1:]
    if kind.content == _RSA:
        return not _fits_rsa(first_element(public), signature, digest)
    if kind.content == _DSA and parameters:
        return not _fits_dsa(parameters[0], first_element(public), first_element(signature), digest)
    if kind.content == _ELLIPTIC and parameters[0].content in _CURVES:
        return not _fits_curve(_CURVES[parameters[0].content], public, first_element(signature), digest)
    return False


def _fits_rsa(key: Element, signature: bytes, digest: bytes) -> bool:
    modulus, exponent = _numbers(key.parts())
    if len(signature) != (modulus.bit_length() + 7) // 8:
        raise ValueError
    return pow(int.from_bytes(signature), exponent, modulus).to_bytes(len(signature)).endswith(digest)


def _fits_dsa(parameters: Element, key: Element, signature: Element, digest: bytes) -> bool:
    prime, order, base, public, r, s = _numbers([*parameters.parts(), key, *signature.parts()])
    if not (0 < r < order and 0 < s < order):
        raise ValueError
    inverse = pow(s, -1, order)
    first, second = _shortened(digest, order) * inverse % order, r * inverse % order
    return pow(base, first, prime) * pow(public, second, prime) % prime % order == r


def _fits_curve(curve: _Curve, key: bytes, signature: Element, digest: bytes) -> bool:
    r, s = _numbers(signature.parts())
    if not (0 < r < curve.order and 0 < s < curve.order):
        return False
    middle = 1 + len(key) // 2
    base, public = _Point(curve.x, curve.y), _Point(int.from_bytes(key[1:middle]), int.from_bytes(key[middle:]))
    inverse = pow(s, -1, curve.order)
    first, second = _shortened(digest, curve.order) * inverse % curve.order, r * inverse % curve.order
    total = None
    for bit in reversed(range(curve.order.bit_length())):
        total = _sum(total, total, curve.prime)
        total = _sum(total, base if first >> bit & 1 else None, curve.prime)
        total = _sum(total, public if second >> bit & 1 else None, curve.prime)
    return total is not None and total.x % curve.order == r


def _sum(one: _Point | None, other: _Point | None, prime: int) -> _Point | None:
    """None is the point at infinity."""
    if one is None or other is None:
        return one or other
    if one.x != other.x:
        slope = (other.y - one.y) * pow(other.x - one.x, -1, prime)
    elif (one.y + other.y) % prime != 0:
        slope = 3 * (one.x * one.x - 1) * pow(2 * one.y, -1, prime)
    else:
        return None
    x = (slope * slope - one.x - other.x) % prime
    return _Point(x, (slope * (one.x - x) - one.y) % prime)


def _shortened(digest: bytes, order: int) -> int:
    return int.from_bytes(digest) >> max(8 * len(digest) - order.bit_length(), 0)


def _numbers(elements: list[Element]) -> list[int]:
    numbers = [element.number() for element in elements]
    if max(numbers).bit_length() > _MOST_BITS:
        raise ValueError
    return numbers
