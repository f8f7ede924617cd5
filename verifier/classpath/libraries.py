"""A class path, read as `java` reads it."""

import os
from typing import Final, final

from mypy_extensions import i64

from verifier.classfile.symbols import Symbol
from verifier.classpath.archive import OpenFiles, open_archive
from verifier.classpath.jar import read_jar
from verifier.classpath.places import Folder, Index, Place
from verifier.classpath.source import Source
from verifier.findings.fault import InputError


@final
class ClassPath(Place):
    """What the jars' manifests add is searched last, and opened only when it is reached.

    Java passes over an element that it cannot use. So do we, with a warning unless a manifest named it.
    """

    def __init__(self, files: OpenFiles) -> None:
        self.warnings: Final[list[str]] = []
        self._files: Final = files
        self._places: Final[list[Place]] = []
        self._opened: Final[set[str]] = set()
        self._deferred: Final[list[str]] = []

    def add(self, element: str) -> None:
        try:
            if os.path.basename(element) == "*":
                folder = os.path.dirname(element)
                for name in sorted(os.listdir(folder or ".")):
                    if name.lower().endswith(".jar"):
                        self.add(os.path.join(folder, name))
            else:
                self._open(element or ".")
        except OSError as error:
            self.warnings.append(f"class path: {element}: {error.strerror}")
        except InputError as error:
            self.warnings.append(f"class path: {error}")

    def defer(self, paths: list[str]) -> None:
        self._deferred.extend(paths)

    def find(self, name: Symbol, release: i64) -> Source | None:
        for place in self._places:
            source = place.find(name, release)
            if source is not None:
                return source
        if not self._deferred:
            return None
        while self._deferred:
            try:
                self._open(self._deferred.pop(0))
            except (OSError, InputError, ValueError):
                continue
        return self.find(name, release)

    def _open(self, path: str) -> None:
        real = os.path.realpath(path)
        if real in self._opened:
            return
        self._opened.add(real)
        if os.path.isdir(path):
            self._places.append(Folder(path, has_code=False))
            return
        if os.path.exists(path) and not os.path.isfile(path):
            raise InputError(f"{path}: this is not a regular file")
        jar = read_jar(open_archive(path, self._files))
        index = self._places[-1] if self._places else None
        if not isinstance(index, Index):
            index = Index()
            self._places.append(index)
        for entry in jar.classes:
            index.add(entry.name, entry)
        self.defer(jar.class_path())
