"""Reads a JDK's `lib/modules`: a jimage, whose index is a perfect hash table of resource names."""

from typing import Final, final

import deflate
from librt.strings import read_i32_le
from mypy_extensions import i64

from verifier.classfile.binary import u1
from verifier.classfile.symbols import NO_SYMBOL, intern
from verifier.classpath.archive import OpenFiles, le4, open_archive
from verifier.classpath.source import Source, check_class_size, unreadable
from verifier.findings.fault import InputError

MAGIC: Final = b"\xda\xda\xfe\xca"
_HEADER_SIZE: Final = 28
_HASH_MULTIPLIER: Final = 0x01000193
_COMPRESSED_HEADER_SIZE: Final = 29

# The attributes of a resource's location.
_MODULE: Final = 1
_PARENT: Final = 2
_BASE: Final = 3
_EXTENSION: Final = 4
_OFFSET: Final = 5
_PACKED_SIZE: Final = 6
_SIZE: Final = 7
_PREVIEW_FLAGS: Final = 8

# A version is its major number << 16 | its minor number. Java 9 to 25 write the first.
_VERSION_1_0: Final = 0x1_0000
_VERSION_1_1: Final = 0x1_0001
_HAS_CLASSES: Final = 4


@final
class Image:
    def __init__(self, path: str, files: OpenFiles) -> None:
        self.file: Final = open_archive(path, files)
        header = self.file.read(0, _HEADER_SIZE)
        if len(header) < _HEADER_SIZE or not header.startswith(MAGIC):
            raise InputError(f"{path}: this is not a little-endian JDK module image")
        self._version: Final = le4(header, 4)
        if self._version != _VERSION_1_0 and self._version != _VERSION_1_1:
            version = f"{self._version >> 16}.{self._version & 0xFFFF}"
            raise InputError(f"{path}: the module image has version {version}, and verify reads only 1.0 and 1.1")
        self._slots: Final = le4(header, 16)
        self._locations_at: Final = _HEADER_SIZE + 8 * self._slots
        self._strings_at: Final = self._locations_at + le4(header, 20)
        self.data_at: Final = self._strings_at + le4(header, 24)
        if self._slots == 0 or self.data_at > self.file.size:
            raise InputError(f"{path}: the module image is cut off or damaged")
        self._index: Final = self.file.read(0, self.data_at)

    def find(self, path: bytes) -> "Resource | None":
        redirect = i64(read_i32_le(self._index, _HEADER_SIZE + 4 * (_hash(path, _HASH_MULTIPLIER) % self._slots)))
        if redirect == 0:
            return None
        resource = self._resource(-1 - redirect if redirect < 0 else _hash(path, redirect) % self._slots)
        return resource if resource.path == path else None

    def module_of(self, package: bytes) -> bytes | None:
        resource = self.find(b"/packages/" + package.replace(b"/", b"."))
        if resource is not None:
            modules = resource.read()
            for at in range(0, len(modules) - 7, 8):
                # Version 1.0 says whether the package is empty in this module; 1.1 has flags there.
                if le4(modules, at) == 0 if self._version == _VERSION_1_0 else le4(modules, at) & _HAS_CLASSES != 0:
                    return self.string(le4(modules, at + 4))
        return None

    def module_names(self) -> list[bytes]:
        folder = self.find(b"/modules")
        locations = b"" if folder is None else folder.read()
        paths = [self._located(le4(locations, at)).path for at in range(0, len(locations) - 3, 4)]
        return [path.rpartition(b"/")[2] for path in paths]

    def classes(self) -> list[Source]:
        found = [self._resource(slot) for slot in range(self._slots)]
        classes = {resource.path: resource for resource in found if resource.name != NO_SYMBOL}
        return [classes[path] for path in sorted(classes)]

    def string(self, offset: i64) -> bytes:
        start = self._strings_at + offset
        return self._index[start : self._index.find(b"\0", start)]

    def _resource(self, slot: i64) -> "Resource":
        if slot >= self._slots:
            raise self._damaged()
        return self._located(le4(self._index, _HEADER_SIZE + 4 * (self._slots + slot)))

    def _damaged(self) -> InputError:
        return InputError(f"{self.file.label}: the module image is damaged")

    def _located(self, location: i64) -> "Resource":
        values = [0] * (_PREVIEW_FLAGS + 1)
        at = self._locations_at + location
        try:
            while u1(self._index, at) >> 3 != 0:
                end = at + 2 + (u1(self._index, at) & 7)
                values[u1(self._index, at) >> 3] = int.from_bytes(self._index[at + 1 : end], "big") % (1 << 48)
                at = end
        except IndexError:
            raise self._damaged() from None
        module, parent, base, extension = [self.string(values[n]) for n in (_MODULE, _PARENT, _BASE, _EXTENSION)]
        name = parent + b"/" + base if parent else base
        path = (b"/" + module + b"/" if module else b"") + name + (b"." + extension if extension else b"")
        resource = Resource(self, path, values[_OFFSET], values[_PACKED_SIZE], values[_SIZE])
        is_listing = module == b"modules" or module == b"packages"
        # What lies below META-INF stands in for another class while preview features are on.
        if extension == b"class" and parent and not is_listing and not parent.startswith(b"META-INF/"):
            resource.name = intern(name)
        return resource


def _hash(path: bytes, seed: i64) -> i64:
    for at in range(len(path)):
        seed = (seed * _HASH_MULTIPLIER ^ u1(path, at)) & 0xFFFFFFFF
    return seed & 0x7FFFFFFF


@final
class Resource(Source):
    def __init__(self, image: Image, path: bytes, offset: i64, packed_size: i64, size: i64) -> None:
        super().__init__(NO_SYMBOL)
        self.is_platform = True
        self.path: Final = path
        self._image: Final = image
        self._offset: Final = offset
        self._packed_size: Final = packed_size
        self._size: Final = size

    def label(self) -> str:
        return f"{self._image.file.label}!{self.path.decode('utf-8', 'replace')}"

    def read(self) -> bytes:
        check_class_size(max(self._size, self._packed_size))
        data = self._image.file.read(self._image.data_at + self._offset, self._packed_size or self._size)
        if self._packed_size != 0:
            data = self._inflate(data)
        if len(data) != self._size:
            raise unreadable("the module image is cut off or damaged")
        return data

    def _inflate(self, data: bytes) -> bytes:
        if len(data) < _COMPRESSED_HEADER_SIZE or self._image.string(le4(data, 20)) != b"zip":
            raise unreadable("the module image is compressed in a way other than zip")
        try:
            return bytes(deflate.zlib_decompress(data[_COMPRESSED_HEADER_SIZE:], max(self._size, 1)))
        except deflate.DeflateError:
            raise unreadable("the module image is damaged, or compressed in several layers") from None
