"""What the entries of a jar, war or jmod mean: which classes they are, and which libraries come with them."""

import os
from typing import Final, final

from mypy_extensions import i64

from verifier.classfile import utf8
from verifier.classfile.intmap import IntMap
from verifier.classfile.symbols import OBJECT, Symbol, intern, intern_at
from verifier.classpath.archive import CLASS_SUFFIX, Archive, Entry
from verifier.findings.fault import Fault

ARCHIVE_SUFFIXES: Final = (".jar", ".war", ".ear", ".jmod")
_NESTED_SUFFIXES: Final = (b".jar", b".war")
_MANIFEST: Final = b"meta-inf/manifest.mf"
_VERSIONS: Final = b"META-INF/versions/"
_FIRST_VERSIONED_RELEASE: Final = 8
_CLASS_FOLDERS: Final = (b"BOOT-INF/classes/", b"WEB-INF/classes/")
_JMOD_MAGIC: Final = b"JM\x01\x00"
_JMOD_FOLDER: Final = b"classes/"


@final
class Jar:
    """`classes` have their names and releases set. Module descriptors are not classes, and are left out."""

    def __init__(self, archive: Archive) -> None:
        self.archive: Final = archive
        self.classes: Final[list[Entry]] = []
        self.nested: Final[list[Entry]] = []
        self.manifest: dict[str, str] = {}
        self.problem: str | None = None
        self.has_dex = False
        self.is_platform = False
        self._is_jmod = False

    def class_path(self) -> list[str]:
        """The files that the manifest's Class-Path names."""
        urls = self.manifest.get("class-path", "").split()
        if not urls:
            return []
        folder = os.path.dirname(os.path.realpath(self.archive.label))
        return [os.path.join(folder, _path_of(url)) for url in urls]

    def scan(self) -> None:
        self._is_jmod = self.archive.read(0, len(_JMOD_MAGIC)) == _JMOD_MAGIC
        for entry in self.archive.entries():
            path = entry.path
            if self._is_jmod and not path.startswith(_JMOD_FOLDER):
                continue
            if not path.endswith(CLASS_SUFFIX):
                path = path.lower()
            if path.endswith(CLASS_SUFFIX):
                if not is_module_descriptor(path):
                    self.classes.append(entry)
            elif path == _MANIFEST:
                self._read_manifest(entry)
            elif path.endswith(_NESTED_SUFFIXES):
                self.nested.append(entry)
            elif path.endswith(b".dex"):
                self.has_dex = True
        self.is_platform = self._is_jmod and os.path.basename(self.archive.label).startswith(("java.", "jdk."))
        self._name_classes()

    def _read_manifest(self, entry: Entry) -> None:
        try:
            self.manifest = _main_section(entry.read())
        except Fault as fault:
            self.problem = f"{entry.label()}: {fault.message}"

    def _name_classes(self) -> None:
        multi_release = self.manifest.get("multi-release", "").strip().lower() == "true"
        seen = IntMap(len(self.classes))
        for position in range(len(self.classes)):
            entry = self.classes[position]
            path = entry.path
            start: i64 = 0
            if path.startswith(_VERSIONS):
                release = path[len(_VERSIONS) :].partition(b"/")[0]
                if multi_release and release.isdigit() and _FIRST_VERSIONED_RELEASE <= int(release[:9]):
                    entry.release = int(release[:9])
                    start = len(_VERSIONS) + len(release) + 1
            elif self._is_jmod:
                start = len(_JMOD_FOLDER)
            elif path.startswith(_CLASS_FOLDERS):
                start = path.index(b"/classes/") + len(b"/classes/")
            entry.name = _class_name(path, start)
            if start == 0 and path.endswith(CLASS_SUFFIX) and path.isascii():
                entry.forget_path()
            if entry.name == OBJECT:
                self.is_platform = True
            earlier = seen.put(entry.name << 30 | entry.release, position + 1)
            if earlier != 0 and self.classes[earlier - 1].path == path:
                self.classes[earlier - 1].is_duplicate = True


def read_jar(archive: Archive) -> Jar:
    jar = Jar(archive)
    jar.scan()
    return jar


def is_module_descriptor(path: bytes) -> bool:
    return path.endswith(b"/module-info.class") or path == b"module-info.class"


def _class_name(path: bytes, start: i64) -> Symbol:
    if path.isascii():
        return intern_at(path, start, len(path) - start - len(CLASS_SUFFIX))
    return intern(utf8.encode(path[start : -len(CLASS_SUFFIX)].decode("utf-8", "replace")))


def _path_of(url: str) -> str:
    if "%" not in url:
        return url.removeprefix("file:")
    from urllib.parse import unquote

    return unquote(url.removeprefix("file:"))


def _main_section(manifest: bytes) -> dict[str, str]:
    text = manifest.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    lines = text.partition(b"\n\n")[0].replace(b"\n ", b"").decode("utf-8", "replace").split("\n")
    return {line.partition(":")[0].lower(): line.partition(":")[2] for line in lines}
