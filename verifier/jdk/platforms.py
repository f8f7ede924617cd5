"""The Java platform's classes: from the bundled index of JDK 25's headers, or from a JDK on disk."""

import os
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from verifier.classfile.attributes import Attributes
from verifier.classfile.binary import u2
from verifier.classfile.header import Header
from verifier.classfile.names import package_of
from verifier.classfile.reader import read_pool
from verifier.classfile.symbols import NO_SYMBOL, Symbol, bytes_of, intern, pair, symbol_of, text_of
from verifier.classpath.archive import Archive, OpenFiles, open_archive
from verifier.classpath.image import Image
from verifier.classpath.jar import read_jar
from verifier.classpath.places import Index, Place
from verifier.classpath.source import Source, unreadable
from verifier.findings.fault import Fault, InputError

INDEX_NAME: Final = "jdk25.zip"
EXPORTED: Final = b"exported"


class Platform(Place):
    def exports(self, package: bytes) -> bool:
        """Whether the package's module exports it to all code."""
        return True


def open_platform(jdk: str | None, files: OpenFiles) -> Platform:
    if jdk is None:
        import verifier

        return BundledPlatform(os.path.join(verifier.__path__[0], "jdk", INDEX_NAME), files)
    try:
        for home in (jdk, os.path.join(jdk, "jre"), os.path.join(jdk, "Contents", "Home")):
            if os.path.isfile(image := os.path.join(home, "lib", "modules")):
                return ModularPlatform(Image(image, files))
            if os.path.isfile(os.path.join(home, "lib", "rt.jar")):
                return JarPlatform(os.path.join(home, "lib"), files)
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None
    raise InputError(f"{jdk}: this is not the home of a JDK: it has neither lib/modules nor jre/lib/rt.jar")


@final
class BundledPlatform(Platform):
    """`make_index` describes the format."""

    def __init__(self, path: str, files: OpenFiles) -> None:
        with open(path, "rb") as file:
            content = file.read()
        index = Archive(path, files, path, 0, len(content), content)
        self._entries: Final = {entry.path: entry for entry in index.entries()}
        self._texts: Final[dict[bytes, bytes]] = {}
        self._found: Final[dict[int, Source]] = {}

    def find(self, name: Symbol, release: i64) -> Source | None:
        package, _, simple_name = bytes_of(name).rpartition(b"/")
        if package not in self._entries:
            return None
        if name not in self._found:
            text = self._text(package)
            start = text.find(b"\n" + simple_name + b"\t")
            if start < 0 or b"\t" in simple_name:
                return None
            self._found[name] = _IndexedClass(name, text[start + 1 : text.index(b"\n", start + 1)])
        return self._found[name]

    def exports(self, package: bytes) -> bool:
        return package not in self._entries or self._text(package).startswith(EXPORTED)

    def _text(self, package: bytes) -> bytes:
        if package not in self._texts:
            self._texts[package] = self._entries[package].read()
        return self._texts[package]


@final
class _IndexedClass(Source):
    def __init__(self, name: Symbol, line: bytes) -> None:
        super().__init__(name)
        _, flags, superclass, interfaces, permitted, members = line.split(b"\t")
        header = Header(name, int(flags), intern(superclass) if superclass else NO_SYMBOL)
        header.interfaces = vec[i64]([intern(interface) for interface in interfaces.split()])
        header.permitted = vec[i64]([intern(subclass) for subclass in permitted.split()])
        header.is_sealed = len(permitted) > 0
        rows = [member.split(b":") for member in members.split()]
        header.member_keys = vec[i64]([pair(intern(row[1]), intern(row[2])) for row in rows])
        header.member_flags = b"".join([int(row[0]).to_bytes(2, "big") for row in rows])
        self.header = header
        self.is_platform = True

    def label(self) -> str:
        return f"the platform's {text_of(self.name)}"

    def read(self) -> bytes:
        raise unreadable("only its header comes with verify; name a JDK with --jdk")


@final
class ModularPlatform(Platform):
    def __init__(self, image: Image) -> None:
        self._image: Final = image
        self._modules: Final[dict[bytes, bytes | None]] = {}
        self._exports: Final[dict[bytes, set[bytes]]] = {}
        self._found: Final[dict[int, Source | None]] = {}

    def find(self, name: Symbol, release: i64) -> Source | None:
        module = self._module_of(package_of(name))
        if module is None:
            return None
        if name not in self._found:
            self._found[name] = self._image.find(b"/" + module + b"/" + bytes_of(name) + b".class")
        return self._found[name]

    def exports(self, package: bytes) -> bool:
        module = self._module_of(package)
        if module is None:
            return True
        if module not in self._exports:
            descriptor = self._image.find(b"/" + module + b"/module-info.class")
            try:
                self._exports[module] = set() if descriptor is None else _unqualified_exports(descriptor.read())
            except (Fault, IndexError):
                raise InputError(f"{self._image.file.label}: a module descriptor is damaged") from None
        return package in self._exports[module]

    def _module_of(self, package: bytes) -> bytes | None:
        if package not in self._modules:
            try:
                self._modules[package] = self._image.module_of(package)
            except Fault as fault:
                raise InputError(f"{self._image.file.label}: {fault.message}") from None
        return self._modules[package]


def _unqualified_exports(descriptor: bytes) -> set[bytes]:
    pool = read_pool(descriptor)
    table = Attributes(pool, pool.end + 12)  # A module has no interfaces, fields or methods.
    exports = set()
    if table.advance_to(symbol_of("Module")):
        at = table.start + 8 + 6 * table.u2(6)
        for _ in range(u2(descriptor, at)):
            friends = u2(descriptor, at + 6)
            if friends == 0:
                exports.add(pool.text(u2(descriptor, at + 2)).encode())
            at += 6 + 2 * friends
    return exports


@final
class JarPlatform(Platform):
    """Java 8 and before: rt.jar with the boot and extension jars around it."""

    def __init__(self, lib: str, files: OpenFiles) -> None:
        self._index: Final = Index()
        for folder in (lib, os.path.join(lib, "ext")):
            for name in sorted(os.listdir(folder) if os.path.isdir(folder) else []):
                if name.endswith(".jar"):
                    for entry in read_jar(open_archive(os.path.join(folder, name), files)).classes:
                        entry.is_platform = True
                        self._index.add(entry.name, entry)

    def find(self, name: Symbol, release: i64) -> Source | None:
        return self._index.find(name, release)
