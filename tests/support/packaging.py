"""Signed jars and module descriptors, made without Java."""

import base64
import hashlib
import random
from functools import cache

MANIFEST = "META-INF/MANIFEST.MF"
_SEQUENCE, _SET, _FIRST_OPTION = 0x30, 0x31, 0xA0
_HASHES = {"SHA-256": "608648016503040201", "SHA1": "2b0e03021a"}
_EXPONENT = 65537


def _der(tag, *parts):
    content = b"".join(parts)
    length = len(content).to_bytes((len(content).bit_length() + 7) // 8 or 1)
    return bytes([tag]) + (bytes([0x80 + len(length)]) if len(content) > 127 else b"") + length + content


def _integer(value):
    return _der(2, value.to_bytes(value.bit_length() // 8 + 1))


def _identifier(digits):
    return _der(6, bytes.fromhex(digits))


def _pkcs(digits):
    return _identifier("2a864886f70d01" + digits)


@cache
def _key(signer):
    """An RSA modulus and private exponent, of the smallest size that Java trusts."""
    rng, primes = random.Random(signer), []
    while len(primes) < 2:
        candidate = rng.getrandbits(512) | 3 << 510 | 1
        if pow(2, candidate - 1, candidate) == 1 and candidate % _EXPONENT != 1:
            primes.append(candidate)
    p, q = primes
    return p * q, pow(_EXPONENT, -1, (p - 1) * (q - 1))


def _block(listing, signer, algorithm, with_attributes):
    modulus, private = _key(signer)
    hashing = _der(_SEQUENCE, _identifier(_HASHES[algorithm]), _der(5))
    rsa, rsa_sha256 = (_der(_SEQUENCE, _pkcs(digits), _der(5)) for digits in ("0101", "010b"))
    name = _der(_SEQUENCE, _der(_SET, _der(_SEQUENCE, _identifier("550403"), _der(0x13, signer.encode()))))
    validity = _der(_SEQUENCE, _der(0x17, b"200101000000Z"), _der(0x17, b"490101000000Z"))
    key = _der(_SEQUENCE, rsa, _der(3, b"\0", _der(_SEQUENCE, _integer(modulus), _integer(_EXPONENT))))
    subject = _der(_SEQUENCE, _integer(1), rsa_sha256, name, validity, name, key)
    certificate = _der(_SEQUENCE, subject, rsa_sha256, _der(3, bytes(129)))
    attributes = (
        _der(_SEQUENCE, _pkcs("0903"), _der(_SET, _pkcs("0701"))),
        _der(_SEQUENCE, _pkcs("0904"), _der(_SET, _der(4, _hash(algorithm, listing)))),
    )
    digest = _der(
        _SEQUENCE, hashing, _der(4, _hash(algorithm, _der(_SET, *attributes) if with_attributes else listing))
    )
    padded = int.from_bytes(b"\0\1".ljust(127 - len(digest), b"\xff") + b"\0" + digest)
    signature = _der(4, pow(padded, private, modulus).to_bytes(128))
    issuer = _der(_SEQUENCE, name, _integer(1))
    stated = _der(_FIRST_OPTION, *attributes) if with_attributes else b""
    info = _der(_SEQUENCE, _integer(1), issuer, hashing, stated, rsa, signature)
    content = _der(_SET, hashing), _der(_SEQUENCE, _pkcs("0701")), _der(_FIRST_OPTION, certificate), _der(_SET, info)
    return _der(_SEQUENCE, _pkcs("0702"), _der(_FIRST_OPTION, _der(_SEQUENCE, _integer(1), *content)))


def _hash(algorithm, data):
    return hashlib.new(algorithm.replace("-", "").lower(), data).digest()


def signed(entries, signer="someone", main="", algorithm="SHA-256", *, with_attributes=True):
    """The entries, after a manifest with the `main` headers and the two files of a signature.

    Older versions of jarsigner put no attributes into the block, and so no digest of the signature file.
    """

    def header(suffix, data):
        return f"{algorithm}-Digest{suffix}: {base64.b64encode(_hash(algorithm, data)).decode()}\r\n"

    def sections(contents):
        return {name: f"Name: {name}\r\n{header('', data)}\r\n".encode() for name, data in contents.items()}

    head, listed = f"Manifest-Version: 1.0\r\n{main}\r\n".encode(), sections(entries)
    manifest = head + b"".join(listed.values())
    digests = header("-Manifest", manifest) + header("-Manifest-Main-Attributes", head)
    listing = f"Signature-Version: 1.0\r\n{digests}\r\n".encode() + b"".join(sections(listed).values())
    files = {"META-INF/A.SF": listing, "META-INF/A.RSA": _block(listing, signer, algorithm, with_attributes)}
    return {MANIFEST: manifest} | files | entries


def module_info(*, requires=("java.base",), exports=(), packages=None, fields=0, version=53):
    pool = []

    def text(value):
        pool.append(b"\1" + len(value).to_bytes(2) + value.encode())
        return len(pool).to_bytes(2)

    def named(tag, value):
        pool.append(bytes([tag]) + text(value))
        return len(pool).to_bytes(2)

    def table(rows):
        return len(rows).to_bytes(2) + b"".join(rows)

    def attribute(name, body):
        return text(name) + len(body).to_bytes(4) + body

    module = named(19, "m") + bytes(4) + table([named(19, name) + bytes(4) for name in requires])
    attributes = [attribute("Module", module + table([named(20, name) + bytes(4) for name in exports]) + bytes(6))]
    if packages is not None:
        attributes.append(attribute("ModulePackages", table([named(20, name) for name in packages])))
    body = b"\x80\0" + named(7, "module-info") + bytes(4) + fields.to_bytes(2) + bytes(2) + table(attributes)
    return b"\xca\xfe\xba\xbe" + version.to_bytes(4) + (len(pool) + 1).to_bytes(2) + b"".join(pool) + body
