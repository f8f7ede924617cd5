"""The chain of digests in a signed jar: from a block to its signature file, to the manifest, to each entry."""

# uncompiled

import binascii
import hashlib
import re
from functools import cached_property

from verifier.findings.fault import Fault
from verifier.findings.traits import BROKEN_SIGNATURE
from verifier.metainf.manifest import Headers, Manifest
from verifier.metainf.signature_blocks import ALGORITHMS, Signer, signer_of

# From this year on, Java takes a jar that relies on SHA-1 for an unsigned one.
_END_OF_SHA1 = 2019
_WEAK = ("md2", "md5")
_ADVICE = "sign the jar again, or remove its signature files"


class _WeakDigestsError(Exception):
    """Java trusts none of the algorithms, and goes on as if the signature were not there."""


class Signatures:
    """`files` are the signature files and blocks, by path. With a `fault`, Java loads no class of the jar."""

    def __init__(self, files: dict[bytes, bytes], manifest: Manifest, manifest_data: bytes) -> None:
        self.fault: Fault | None = None
        self._manifest = manifest
        self._manifest_data = manifest_data
        self._signers: dict[bytes, list[Signer]] = {}
        paths = {path.upper(): path for path in files}
        for upper, path in paths.items():
            listing = paths.get(upper.rpartition(b".")[0] + b".SF", path)
            signer = signer_of(files[path], files[listing]) if listing != path else None
            if signer is None:
                continue
            try:
                for name in self._signed_names(files[listing], signer):
                    self._signers.setdefault(name.removeprefix(b"./").removeprefix(b"/"), []).append(signer)
            except _WeakDigestsError:
                continue
            except Fault as fault:
                why = f"{listing.decode('utf-8', 'replace')} {fault.message}"
                self.fault = Fault(BROKEN_SIGNATURE, f"Java loads no class of this jar, because {why}; {_ADVICE}")
                self._signers.clear()
                return

    def certificates(self, path: bytes) -> frozenset[bytes]:
        """Of those who signed an entry."""
        return frozenset(signer.certificate for signer in self._signers.get(path, []))

    def check(self, path: bytes, content: bytes) -> None:
        """Raises a Fault if a signed entry has changed."""
        sections = self._manifest.sections
        headers = sections.get(path) or sections.get(b"./" + path) or sections.get(b"/" + path) or {}
        try:
            matches = _matches(headers, b"-digest", content, self._signers[path][0])
        except _WeakDigestsError:
            return
        if not matches:
            raise Fault(BROKEN_SIGNATURE, f"the entry is signed, but the manifest has no digest of it; {_ADVICE}")
        if not all(matches):
            raise Fault(BROKEN_SIGNATURE, f"the entry has changed since the jar was signed; {_ADVICE}")

    def _signed_names(self, data: bytes, signer: Signer) -> list[bytes]:
        listing = Manifest(data)
        if listing.fault is not None or listing.main.get(b"signature-version") != b"1.0":
            return []
        if signer.is_refuted:
            raise Fault(BROKEN_SIGNATURE, "or its signature block has changed since it was signed")
        if _is_weak(signer.algorithm, signer):
            return []
        if any(_matches(listing.main, b"-digest-manifest", self._manifest_data, signer)):
            return list(listing.sections)
        main = self._raw_sections.get(None, b"")
        # Java finds no main section to compare, and gives up on the signature.
        if not main.endswith((b"\r", b"\n")):
            return []
        if not all(_matches(listing.main, b"-digest-manifest-main-attributes", main, signer)):
            raise Fault(BROKEN_SIGNATURE, "was made for a manifest with other main attributes, as after shading")
        return [name for name, headers in listing.sections.items() if self._signs_section(name, headers, signer)]

    def _signs_section(self, name: bytes, headers: Headers, signer: Signer) -> bool:
        section = self._raw_sections.get(name)
        if section is None:
            raise Fault(BROKEN_SIGNATURE, f"lists {name.decode('utf-8', 'replace')}, and the manifest does not")
        # Some old tools left the empty line that ends a section out of its digest.
        shorter = section.removesuffix(b"\n").removesuffix(b"\r")
        matches = _matches(headers, b"-digest", section, signer)
        if not all(matches) and not all(_matches(headers, b"-digest", shorter, signer)):
            raise Fault(BROKEN_SIGNATURE, f"has another digest of {name.decode('utf-8', 'replace')} in the manifest")
        return bool(matches)

    @cached_property
    def _raw_sections(self) -> dict[bytes | None, bytes]:
        """The bytes of each section, with the empty line after it. The main section has no name."""
        sections: dict[bytes | None, list[bytes]] = {}
        lines: list[bytes] = []
        for line in [*self._manifest_data.splitlines(keepends=True), b""]:
            lines.append(line)
            if not line.strip(b"\r\n"):
                section, lines = b"".join(lines), []
                first = re.split(rb"[\r\n]", re.sub(rb"(\r\n|\r|\n) ", b"", section), maxsplit=1)[0]
                sections.setdefault(first[len(b"Name: ") :] if sections else None, []).append(section)
        return {name: b"".join(parts) for name, parts in sections.items()}


def _matches(headers: Headers, suffix: bytes, content: bytes, signer: Signer) -> list[bool]:
    """For each digest that Java would compare, whether it is that of the content."""
    stated = {_algorithm(name.removesuffix(suffix)): value for name, value in headers.items() if name.endswith(suffix)}
    if stated and all(_is_weak(algorithm, signer) for algorithm in stated):
        raise _WeakDigestsError
    return [
        binascii.b2a_base64(hashlib.new(algorithm, content).digest()).rstrip(b"=\n") == value.strip().rstrip(b"=")
        for algorithm, value in stated.items()
        if algorithm in ALGORITHMS and not _is_weak(algorithm, signer)
    ]


def _algorithm(java_name: bytes) -> str:
    name = java_name.decode().replace("sha3-", "sha3_").replace("-", "")
    return "sha1" if name == "sha" else name


def _is_weak(algorithm: str, signer: Signer) -> bool:
    return algorithm in _WEAK or (algorithm == "sha1" and (signer.year is None or signer.year >= _END_OF_SHA1))
