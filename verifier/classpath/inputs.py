"""Turns the paths that a user names into the list of classes to check."""

import os
import stat
from collections.abc import Sequence
from typing import Final, final

from verifier.classfile.reader import MAGIC, declared_name
from verifier.classfile.symbols import NO_SYMBOL, OBJECT, symbol_of, text_of
from verifier.classpath import image
from verifier.classpath.archive import STORED, Archive, Entry, OpenFiles, open_archive
from verifier.classpath.jar import ARCHIVE_SUFFIXES, Jar, read_jar
from verifier.classpath.source import FileSource, MemorySource, Source
from verifier.classpath.translated import TranslatedFile
from verifier.findings.budgets import MAX_ARCHIVE_NESTING, MAX_NESTED_ARCHIVE_BYTES, limit_exceeded
from verifier.findings.fault import Fault, InputError

_SUFFIX: Final = ".class"
_SOURCE_SUFFIXES: Final = {".java": "Java", ".kt": "Kotlin", ".scala": "Scala", ".groovy": "Groovy"}
_DEX: Final = "Android dex code, not JVM bytecode; verify the class files that it was made from"
# Files of one folder share a package, so a few of them show where the package tree starts.
_PROBES_PER_FOLDER: Final = 8


@final
class Inputs:
    """`problems` name what could not be read; everything else is still listed."""

    def __init__(self, files: OpenFiles) -> None:
        self.sources: Final[list[Source]] = []
        self.problems: Final[list[str]] = []
        # Package roots above loose classes, and whether each holds a platform.
        self.roots: Final[dict[str, bool]] = {}
        self.manifest_paths: Final[list[str]] = []
        self._files: Final = files
        self._packages: Final[dict[str, tuple[str, bool]]] = {}
        self._probes: Final[dict[str, int]] = {}
        self._nested_bytes = 0

    def add(self, path: str) -> None:
        try:
            if os.path.isdir(path):
                self._add_folder(path)
            else:
                self._add_file(path)
        except OSError as error:
            self.problems.append(f"{path}: {error.strerror}")
        except InputError as error:
            self.problems.append(str(error))

    def _add_file(self, path: str) -> None:
        if not stat.S_ISREG(os.stat(path).st_mode):
            raise InputError(f"{path}: this is not a regular file")
        suffix = os.path.splitext(path)[1].lower()
        if suffix != _SUFFIX:
            with open(path, "rb") as file:
                magic = file.read(len(MAGIC))
            if suffix in _SOURCE_SUFFIXES:
                language = _SOURCE_SUFFIXES[suffix]
                raise InputError(f"{path}: this is {language} source; compile it, and verify the class files")
            if magic == b"dex\n":
                raise InputError(f"{path}: this is {_DEX}")
            if magic == image.MAGIC:
                self.sources.extend(image.Image(path, self._files).classes())
                return
            if magic != MAGIC:
                self._add_archive(open_archive(path, self._files), 0)
                return
        self._add_classes(os.path.dirname(path), [path], None)

    def _add_folder(self, top: str) -> None:
        visited: set[str] = set()
        pending = [(top, "")]
        while pending:
            folder, package = pending.pop()
            real = os.path.realpath(folder)
            if real in visited:
                continue
            visited.add(real)
            try:
                with os.scandir(folder) as listing:
                    children = sorted([(child.name, child.path, _is_folder(child)) for child in listing])
            except OSError as error:
                self.problems.append(f"{folder}: {error.strerror}")
                continue
            files = [path for _, path, is_folder in children if not is_folder]
            self._add_classes(folder, [path for path in files if path.lower().endswith(_SUFFIX)], package)
            for path in files:
                if path.lower().endswith(ARCHIVE_SUFFIXES):
                    self.add(path)
            pending += [(path, f"{package}{name}/") for name, path, is_folder in children[::-1] if is_folder]

    def _add_classes(self, folder: str, paths: list[str], package_by_place: str | None) -> None:
        for path in paths[:_PROBES_PER_FOLDER]:
            if folder not in self._packages and self._probes.get(folder, 0) < _PROBES_PER_FOLDER:
                self._probes[folder] = self._probes.get(folder, 0) + 1
                self._probe(folder, path, package_by_place)
        package, is_platform = self._packages.get(folder, (package_by_place or "", False))
        for path in paths:
            stem = os.path.basename(path)[: -len(_SUFFIX)]
            if stem != "module-info":
                source = FileSource(path, symbol_of(package + stem))
                source.is_platform = is_platform
                self.sources.append(source)

    def _probe(self, folder: str, path: str, package_by_place: str | None) -> None:
        """If the class lies where its name says, note the folder's package and the root above it."""
        try:
            name = declared_name(FileSource(path, NO_SYMBOL).read())
        except Fault:
            return
        text = text_of(name) if name != NO_SYMBOL else ""
        place = os.path.abspath(path).replace(os.sep, "/")[: -len(_SUFFIX)]
        if not text or not place.endswith(f"/{text}"):
            return
        root, package = place[: -len(text)], text[: text.rfind("/") + 1]
        is_platform = self.roots.get(root, False) or os.path.isfile(f"{root}{text_of(OBJECT)}{_SUFFIX}")
        self._packages[folder] = package, is_platform
        if package_by_place is None or len(package_by_place) < len(package):
            self.roots[root] = is_platform

    def _add_archive(self, archive: Archive, depth: int) -> None:
        jar = read_jar(archive)
        if jar.has_dex and not jar.classes and depth == 0:
            raise InputError(f"{archive.label}: this archive holds {_DEX}")
        if jar.problem is not None:
            self.problems.append(jar.problem)
        if depth == 0:
            self.manifest_paths.extend(jar.class_path())
        for entry in jar.classes:
            entry.is_platform = jar.is_platform
            self.sources.append(entry)
        for entry in jar.nested:
            self._add_nested(jar, entry, depth + 1)

    def _add_nested(self, jar: Jar, entry: Entry, depth: int) -> None:
        """One that cannot be opened stands in the list as a class that cannot be read."""
        try:
            if depth > MAX_ARCHIVE_NESTING:
                raise limit_exceeded(f"archives are nested more than {MAX_ARCHIVE_NESTING} deep")
            if entry.method != STORED or depth > 1:
                if not 0 <= entry.size <= MAX_NESTED_ARCHIVE_BYTES - self._nested_bytes:
                    raise limit_exceeded(f"nested archives inflate to over {MAX_NESTED_ARCHIVE_BYTES >> 20} MiB")
                self._nested_bytes += entry.size
            self._add_archive(jar.archive.nested(entry), depth)
        except Fault as fault:
            self.sources.append(_Unopened(entry.label(), fault))
        except InputError as error:
            self.problems.append(str(error))


@final
class _Unopened(Source):
    def __init__(self, label: str, fault: Fault) -> None:
        super().__init__(NO_SYMBOL)
        self._label = label
        self._fault = fault

    def label(self) -> str:
        return self._label

    def read(self) -> bytes:
        raise self._fault


def _is_folder(child: os.DirEntry[str]) -> bool:
    try:
        return child.is_dir()
    except OSError:  # A link that leads to itself.
        return False


def collect(paths: Sequence[str | bytes | TranslatedFile], files: OpenFiles) -> Inputs:
    """An item that is bytes is the content of a class file."""
    inputs = Inputs(files)
    barren = []
    for path in paths:
        if isinstance(path, TranslatedFile):
            inputs.sources.extend(path.sources())
            inputs.problems.extend(path.problems)
            continue
        if isinstance(path, bytes):
            inputs.sources.append(MemorySource(path, f"<bytes {len(inputs.sources)}>", declared_name(path)))
            continue
        known = len(inputs.sources) + len(inputs.problems)
        inputs.add(path)
        if len(inputs.sources) + len(inputs.problems) == known:
            barren.append(path)
    if not inputs.sources:
        inputs.problems.extend([f"{path}: {_why_barren(path)}" for path in barren])
    return inputs


def _why_barren(path: str) -> str:
    if os.path.isdir(path):
        return "no class files or jars in this folder" if os.listdir(path) else "the folder is empty"
    if path.lower().endswith(_SUFFIX):
        return "this is a module descriptor, not a class: it has no code, and the JVM never links it"
    return "no class files in this archive"
