"""Signed jars and module descriptors, made without Java."""

import base64
import hashlib

MANIFEST = "META-INF/MANIFEST.MF"
_SHA_256 = bytes.fromhex("608648016503040201")
_MESSAGE_DIGEST = bytes.fromhex("2a864886f70d010904")


def _digest(data):
    return base64.b64encode(hashlib.sha256(data).digest()).decode()


def _der(tag, *parts):
    content = b"".join(parts)
    return bytes([tag, 0x82]) + len(content).to_bytes(2) + content


def signed(entries, signer="someone", main=""):
    """The entries with a whole chain of digests. The block holds no real signature, so Java would not take it."""
    head = f"Manifest-Version: 1.0\r\n{main}\r\n".encode()
    sections = {
        name: f"Name: {name}\r\nSHA-256-Digest: {_digest(data)}\r\n\r\n".encode() for name, data in entries.items()
    }
    manifest = head + b"".join(sections.values())
    listing = (
        f"Signature-Version: 1.0\r\nSHA-256-Digest-Manifest: {_digest(manifest)}\r\n"
        f"SHA-256-Digest-Manifest-Main-Attributes: {_digest(head)}\r\n\r\n"
        + "".join(f"Name: {name}\r\nSHA-256-Digest: {_digest(text)}\r\n\r\n" for name, text in sections.items())
    ).encode()
    attribute = _der(0x30, _der(6, _MESSAGE_DIGEST), _der(0x31, _der(4, hashlib.sha256(listing).digest())))
    info = _der(0x30, _der(2, b"\1"), _der(0x30, signer.encode()), _der(0x30, _der(6, _SHA_256)), _der(0xA0, attribute))
    block = _der(0x30, _der(6, b"\1"), _der(0xA0, _der(0x30, _der(2, b"\1"), _der(0x31, info))))
    return {MANIFEST: manifest, "META-INF/A.SF": listing, "META-INF/A.RSA": block} | entries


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
