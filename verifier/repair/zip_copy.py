"""Copies a zip byte for byte, apart from the entries that change and the offsets that they move."""

import io
import re
import struct
from collections.abc import Iterator
from typing import IO, NamedTuple

import deflate

from verifier.classpath import archive as zips
from verifier.classpath.archive import Archive, Entry
from verifier.findings.fault import InputError

_LEVEL = 6
_CHUNK = 1 << 20
_HAS_DESCRIPTOR = 8
_DESCRIPTOR = b"PK\x07\x08"
_IN_ZIP64 = zips.IN_ZIP64.to_bytes(4)
_SIGNATURE_FILE = re.compile(rb"META-INF/[^/]+\.SF", re.IGNORECASE)

# An entry's label, position and CRC: names can repeat, those of nested archives too.
Key = tuple[str, int, int]


class Packed(NamedTuple):
    """The new content of an entry, compressed by the entry's own method."""

    crc: int
    size: int
    data: bytes


def pack(entry: Entry, content: bytes) -> Packed:
    data = bytes(deflate.deflate_compress(content, _LEVEL)) if entry.method == zips.DEFLATED else content
    return Packed(deflate.crc32(content), len(content), data)


class ArchiveChanges:
    """New content for entries of any archives. `labels` are those of the archives that change, at every depth."""

    def __init__(self) -> None:
        self.labels: set[str] = set()
        self._packed: dict[Key, Packed] = {}

    def add(self, entry: Entry, packed: Packed) -> None:
        self._packed[_key(entry)] = packed
        label = entry.archive.label
        while label and label not in self.labels:
            self.labels.add(label)
            label = label.rpartition("!/")[0]

    def refusals(self, archive: Archive) -> Iterator[str]:
        for entry in archive.entries():
            if _SIGNATURE_FILE.fullmatch(entry.path):
                signed = f"{archive.label}: the jar is signed ({entry.path.decode(errors='replace')})"
                yield f"{signed}, and a change would break the signature; fix it before it is signed"
            elif self._is_changed_archive(entry):
                yield from self.refusals(archive.nested(entry))

    def rewrite(self, archive: Archive, out: IO[bytes]) -> None:
        old_directory, records, at = archive.directory(), [], 0
        for entry in archive.entries():
            records.append((entry, at))
            at += zips.record_size(old_directory, at)
        directory = bytearray(old_directory)
        copied = growth = end = 0
        try:
            for entry, record in sorted(records, key=lambda pair: pair[0].header_at):
                packed = self._content(entry)
                if entry.header_at < (copied if packed is None else end):
                    raise InputError(f"{entry.label()}: the entry overlaps another, so the archive cannot be rewritten")
                _update_record(directory, record, entry, packed, growth)
                end = max(end, entry.header_at + zips.LOCAL_HEADER_SIZE + entry.packed_size)
                if packed is not None:
                    _copy(archive, copied, entry.header_at, out)
                    end = copied = _write_entry(entry, packed, out)
                    growth += len(packed.data) - entry.packed_size
            _copy(archive, copied, archive.directory_at, out)
            out.write(directory)
            out.write(_moved_end(archive.read(archive.directory_at + len(directory), archive.size), growth))
        except OverflowError:
            raise InputError(f"{archive.label}: the archive would outgrow the 4 GiB that its records allow") from None

    def _is_changed_archive(self, entry: Entry) -> bool:
        return not entry.path.endswith(b".class") and entry.label() in self.labels

    def _content(self, entry: Entry) -> Packed | None:
        if not self._is_changed_archive(entry):
            return self._packed.get(_key(entry))
        content = io.BytesIO()
        self.rewrite(entry.archive.nested(entry), content)
        return pack(entry, content.getvalue())


def _key(entry: Entry) -> Key:
    return entry.label(), entry.header_at, entry.crc


def _copy(archive: Archive, start: int, end: int, out: IO[bytes]) -> None:
    for at in range(start, end, _CHUNK):
        out.write(archive.read(at, min(_CHUNK, end - at)))


def _add(buffer: bytearray, at: int, size: int, amount: int) -> None:
    """A field of zeros or of ones says that its value stands elsewhere, and stays as it is."""
    value, ones = int.from_bytes(buffer[at : at + size], "little"), (1 << 8 * size) - 1
    if 0 < value < ones:
        if value + amount >= ones:
            raise OverflowError
        buffer[at : at + size] = (value + amount).to_bytes(size, "little")


def _add_to_zip64(buffer: bytearray, at: int, length: int, amounts: list[int]) -> None:
    """To the values of the zip64 field, if there is one among these extra fields."""
    for field, amount in zip(zips.zip64_values(bytes(buffer[at : at + length]), 0, length), amounts, strict=False):
        _add(buffer, at + field, 8, amount)


def _update_record(directory: bytearray, at: int, entry: Entry, packed: Packed | None, growth: int) -> None:
    fields = [(at + 24, 0), (at + 20, 0), (at + 42, growth)]
    if packed is not None:
        struct.pack_into("<I", directory, at + 16, packed.crc)
        fields[:2] = (at + 24, packed.size - entry.size), (at + 20, len(packed.data) - entry.packed_size)
    widened = [amount for field, amount in fields if directory[field : field + 4] == _IN_ZIP64]
    for field, amount in fields:
        _add(directory, field, 4, amount)
    if widened:
        name_length, extra_length = struct.unpack_from("<2H", directory, at + 28)
        _add_to_zip64(directory, at + zips.RECORD_SIZE + name_length, extra_length, widened)


def _write_entry(entry: Entry, packed: Packed, out: IO[bytes]) -> int:
    """Gives the position in the old archive at which the entry ends."""
    data_at = entry.data_at()
    header = bytearray(entry.archive.read(entry.header_at, data_at - entry.header_at))
    flags, crc, name_length, extra_length = struct.unpack_from("<6xH6xI8x2H", header)
    amounts = packed.size - entry.size, len(packed.data) - entry.packed_size
    if crc != 0 or not flags & _HAS_DESCRIPTOR:
        struct.pack_into("<I", header, 14, packed.crc)
    for field, amount in zip((22, 18), amounts, strict=True):
        _add(header, field, 4, amount)
    _add_to_zip64(header, zips.LOCAL_HEADER_SIZE + name_length, extra_length, list(amounts))
    end = data_at + entry.packed_size
    descriptor = _descriptor(entry, packed, end) if flags & _HAS_DESCRIPTOR else b""
    out.writelines([header, packed.data, descriptor])
    return end + len(descriptor)


def _descriptor(entry: Entry, packed: Packed, at: int) -> bytes:
    """In the same one of its four forms as the old one."""
    old = entry.archive.read(at, 24)
    for form in ("<I2Q", "<3I"):
        for signature in (_DESCRIPTOR, b""):
            if old.startswith(signature + struct.pack(form, entry.crc, entry.packed_size, entry.size)):
                return signature + struct.pack(form, packed.crc, len(packed.data), packed.size)
    raise InputError(f"{entry.label()}: the entry's data descriptor disagrees with the archive's directory")


def _moved_end(records: bytes, growth: int) -> bytearray:
    end, at = bytearray(records), 0
    if not records.startswith(zips.END):
        at = zips.ZIP64_END_SIZE + zips.ZIP64_LOCATOR_SIZE
        _add(end, 48, 8, growth)
        _add(end, zips.ZIP64_END_SIZE + 8, 8, growth)
    _add(end, at + 16, 4, growth)
    return end
