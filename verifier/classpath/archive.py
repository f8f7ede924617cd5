"""Reads zip archives. `zipfile` would take longer to list and inflate a jar than we take to verify it."""

import os
from typing import BinaryIO, Final, final

import deflate
from librt.strings import read_i64_le, read_u16_le, read_u32_le
from mypy_extensions import i64

from verifier.classfile.symbols import NO_SYMBOL, bytes_of
from verifier.classpath.source import Source, check_class_size, unreadable
from verifier.findings.fault import InputError

CLASS_SUFFIX: Final = b".class"

STORED: Final = 0
DEFLATED: Final = 8

LOCAL_HEADER: Final = b"PK\x03\x04"
LOCAL_HEADER_SIZE: Final = 30
RECORD_SIZE: Final = 46
END: Final = b"PK\x05\x06"
END_SIZE: Final = 22
ZIP64_END_SIZE: Final = 56
ZIP64_LOCATOR: Final = b"PK\x06\x07"
ZIP64_LOCATOR_SIZE: Final = 20
IN_ZIP64: Final = 0xFFFFFFFF
_RECORD: Final = 0x02014B50
_ENCRYPTED: Final = 1
_USUAL_HEADER_SIZE: Final = 320
_READ_AHEAD: Final = 96 << 10
_MOST_OPEN_FILES: Final = 100


def le2(data: bytes, at: i64) -> i64:
    return i64(read_u16_le(data, at))


def le4(data: bytes, at: i64) -> i64:
    return i64(read_u32_le(data, at))


@final
class OpenFiles:
    """Keeps the archives last used open. A forked process opens its own, as it would share positions."""

    def __init__(self) -> None:
        self._files: dict[str, BinaryIO] = {}
        self._process = os.getpid()
        # Entries are mostly read in order, so a read that follows on from the last one reads ahead.
        self._last_path = ""
        self._last_at: i64 = 0
        self._ahead_path = ""
        self._ahead_at: i64 = 0
        self._ahead = b""

    def read(self, path: str, at: i64, size: i64) -> bytes:
        start = at - self._ahead_at
        if path is self._ahead_path and start >= 0 and start + size <= len(self._ahead):
            self._last_path, self._last_at = path, at
            return self._ahead[start : start + size]
        follows_on = path is self._last_path and 0 < at - self._last_at < _READ_AHEAD // 8 and size < _READ_AHEAD
        self._last_path, self._last_at = path, at
        file = self._open(path)
        file.seek(at)
        if not follows_on:
            return file.read(size)
        self._ahead_path, self._ahead_at, self._ahead = path, at, file.read(_READ_AHEAD)
        return self._ahead[:size]

    def _open(self, path: str) -> BinaryIO:
        if self._process != os.getpid():
            self._process = os.getpid()
            self.close()
        file = self._files.get(path)
        if file is None:
            if len(self._files) >= _MOST_OPEN_FILES:
                self._files.pop(next(iter(self._files))).close()
            file = self._files[path] = open(path, "rb", buffering=0)
        return file

    def close(self) -> None:
        self._ahead = b""
        while self._files:
            self._files.popitem()[1].close()


@final
class Archive:
    """A zip that lies in a file from `start` on, or in `content` if that is not None."""

    def __init__(
        self, label: str, files: OpenFiles, path: str, start: i64, size: i64, content: bytes | None = None
    ) -> None:
        self.label: Final = label
        self.size: Final = size
        self._files: Final = files
        self._path: Final = path
        self._start: Final = start
        self._content: Final = content
        # What stands before the zip, such as a launch script, if its offsets do not count that.
        self.shift: i64 = 0
        self.directory_at: i64 = 0
        self.comment = b""

    def read(self, at: i64, size: i64) -> bytes:
        """Gives less than `size` at the end of the archive."""
        if not 0 <= at < self.size:
            return b""
        size = min(size, self.size - at)
        if self._content is not None:
            return self._content[at : at + size]
        return self._files.read(self._path, self._start + at, size)

    def directory(self) -> bytes:
        """The central directory. Raises an InputError if there is none."""
        tail_at = max(self.size - END_SIZE - 0xFFFF - ZIP64_LOCATOR_SIZE - ZIP64_END_SIZE, 0)
        tail = self.read(tail_at, self.size)
        end: i64 = tail.rfind(END, 0, len(tail) - END_SIZE + len(END))
        while end >= 0:
            size, offset, at = le4(tail, end + 12), le4(tail, end + 16), end
            zip64 = end - ZIP64_LOCATOR_SIZE - ZIP64_END_SIZE
            if zip64 >= 0 and tail.startswith(ZIP64_LOCATOR, end - ZIP64_LOCATOR_SIZE):
                size, offset, at = read_i64_le(tail, zip64 + 40), read_i64_le(tail, zip64 + 48), zip64
            self.directory_at = tail_at + at - size
            if size >= 0 and 0 <= offset <= self.directory_at and self._opens_directory(size, tail_at + end):
                self.shift = self.directory_at - offset
                self.comment = tail[end + END_SIZE : end + END_SIZE + le2(tail, end + 20)]
                return self.read(self.directory_at, size)
            end = tail.rfind(END, 0, end)
        raise self._without_directory()

    def _opens_directory(self, size: i64, end: i64) -> bool:
        # The end record of a stored jar, within one that is cut off, must not pass for the outer one's.
        if self.read(0, 4) == LOCAL_HEADER and end + END_SIZE + le2(self.read(end, END_SIZE), 20) < self.size:
            if self.read(end + END_SIZE, self.size).find(b"PK") >= 0:
                return False
        return size == 0 or self.read(self.directory_at, 4) == b"PK\x01\x02"

    def _without_directory(self) -> InputError:
        if LOCAL_HEADER in self.read(0, 1 << 16):
            return InputError(f"{self.label}: the archive is cut off or damaged: it has no central directory")
        what = "the file is empty" if self.size == 0 else "this is neither a class file nor a jar"
        return InputError(f"{self.label}: {what}")

    def entries(self) -> list["Entry"]:
        directory, entries = self.directory(), []
        at: i64 = 0
        packed: i64 = 0
        try:
            while at < len(directory):
                if le4(directory, at) != _RECORD:
                    raise IndexError
                entry = Entry(self, directory, at)
                entries.append(entry)
                packed += min(max(entry.packed_size, 0), self.size)
                at += record_size(directory, at)
        except IndexError:
            raise InputError(f"{self.label}: the archive's central directory is damaged") from None
        if packed > 2 * self.size:
            raise InputError(f"{self.label}: the archive's entries claim more bytes than it holds")
        return entries

    def nested(self, entry: "Entry") -> "Archive":
        if entry.method == STORED and self._content is None:
            start = self._start + entry.data_at()
            return Archive(entry.label(), self._files, self._path, start, entry.packed_size)
        content = entry.inflate()
        return Archive(entry.label(), self._files, "", 0, len(content), content)


def open_archive(path: str, files: OpenFiles) -> Archive:
    return Archive(path, files, path, 0, os.path.getsize(path))


def record_size(directory: bytes, at: i64) -> i64:
    return RECORD_SIZE + le2(directory, at + 28) + le2(directory, at + 30) + le2(directory, at + 32)


@final
class Entry(Source):
    def __init__(self, archive: Archive, directory: bytes, at: i64) -> None:
        super().__init__(NO_SYMBOL)
        name_end = at + RECORD_SIZE + le2(directory, at + 28)
        size, packed_size, offset = le4(directory, at + 24), le4(directory, at + 20), le4(directory, at + 42)
        if size == IN_ZIP64 or packed_size == IN_ZIP64 or offset == IN_ZIP64:
            size, packed_size, offset = _widen(directory, name_end, size, packed_size, offset)
        self.archive: Final = archive
        self._path: bytes | None = directory[at + RECORD_SIZE : name_end]
        self.method: Final = i64(-1) if le2(directory, at + 8) & _ENCRYPTED else le2(directory, at + 10)
        self.crc: Final = le4(directory, at + 16)
        self.size: Final = size
        self.packed_size: Final = packed_size
        self.header_at: Final = min(offset, archive.size) + archive.shift
        self.is_duplicate = False

    @property
    def path(self) -> bytes:
        return bytes_of(self.name) + CLASS_SUFFIX if self._path is None else self._path

    def forget_path(self) -> None:
        """It follows from the name. Each worker would otherwise end up with its own copy of all the paths."""
        self._path = None

    def label(self) -> str:
        return f"{self.archive.label}!/{self.path.decode('utf-8', 'replace')}"

    def read(self) -> bytes:
        check_class_size(self.size)
        return self.inflate()

    def data_at(self) -> i64:
        return self.header_at + self._header_size(self._read(self.header_at, LOCAL_HEADER_SIZE))

    def inflate(self) -> bytes:
        if self.method != STORED and self.method != DEFLATED:
            how = "encrypted" if self.method < 0 else f"compressed by method {self.method}"
            raise unreadable(f"the entry is {how}, which Java does not read either")
        if self.size < 0 or not 0 <= self.packed_size <= 2 * self.size + 1024:
            raise unreadable("the entry's sizes are damaged")
        # One read usually covers both the local header and the data.
        chunk = self._read(self.header_at, _USUAL_HEADER_SIZE + self.packed_size)
        start = self._header_size(chunk)
        data = chunk[start : start + self.packed_size]
        if len(data) < self.packed_size:
            data = self._read(self.header_at + start, self.packed_size)
        if self.method == DEFLATED and self.size > 0:
            try:
                data = bytes(deflate.deflate_decompress(data, self.size))
            except deflate.DeflateError:
                raise unreadable("the entry's data is damaged, or larger than its stated size") from None
        elif self.method == DEFLATED:
            data = b""
        if len(data) != self.size or deflate.crc32(data) != self.crc:
            raise unreadable("the entry's CRC does not match its data, so the archive is damaged")
        return data

    def _header_size(self, chunk: bytes) -> i64:
        if len(chunk) < LOCAL_HEADER_SIZE or not chunk.startswith(LOCAL_HEADER):
            raise unreadable("the entry is not where the archive's directory says")
        return LOCAL_HEADER_SIZE + le2(chunk, 26) + le2(chunk, 28)

    def _read(self, at: i64, size: i64) -> bytes:
        try:
            return self.archive.read(at, size)
        except OSError as error:
            raise unreadable(str(error.strerror)) from None


def _widen(directory: bytes, at: i64, size: i64, packed_size: i64, offset: i64) -> tuple[i64, i64, i64]:
    """Take the values that did not fit from the zip64 field among the extra fields at `at`."""
    while le2(directory, at) != 1:
        at += 4 + le2(directory, at + 2)
    at += 4
    if size == IN_ZIP64:
        size, at = read_i64_le(directory, at), at + 8
    if packed_size == IN_ZIP64:
        packed_size, at = read_i64_le(directory, at), at + 8
    return size, packed_size, read_i64_le(directory, at) if offset == IN_ZIP64 else offset
