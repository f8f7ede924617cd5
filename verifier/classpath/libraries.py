"""A class path, read as `java` reads it."""

# uncompiled

import os
import stat
from typing import Final, final

from verifier.classpath.archive import OpenFiles, open_archive
from verifier.classpath.jar import Jar, read_jar
from verifier.classpath.places import Folder, Index, Place
from verifier.classpath.source import Application, ClassOrigin
from verifier.findings.fault import InputError


@final
class ClassPath:
    """What a jar's Class-Path names comes directly after the jar.

    Java passes over an element that it cannot use. So do we, with a warning unless a manifest named it.
    """

    def __init__(self, files: OpenFiles) -> None:
        self.warnings: Final[list[str]] = []
        self.jars: Final[list[Jar]] = []
        self._files: Final = files
        self.places: list[Place] = []
        self._expected = 0
        self._known: Final[dict[str, ClassOrigin]] = {}
        self._added: Final[set[ClassOrigin]] = set()
        self._followed: Final[set[str]] = set()

    def add(self, element: str) -> None:
        """An element of `--class-path`."""
        try:
            if os.path.basename(element) == "*" and not os.path.exists(element):
                folder = os.path.dirname(element)
                for name in sorted(os.listdir(folder or ".")):
                    if name.endswith((".jar", ".JAR")):
                        self.add(os.path.join(folder, name))
                return
            origin = self._open(element.rstrip(os.sep) or element or ".")
            if isinstance(origin, Jar) and origin.application_classes:
                self.warnings.append(f"class path: {element}: Java does not look in BOOT-INF or WEB-INF")
            self.add_with_class_path(origin)
        except OSError as error:
            self.warnings.append(f"class path: {element}: {error.strerror}")
        except InputError as error:
            self.warnings.append(f"class path: {error}")

    def add_members(self, application: Application) -> None:
        members = [origin for origin in application.members if not origin.is_platform]
        self._expected = sum([len(origin.classes) for origin in members])
        if any(isinstance(origin, Jar) and len(origin.class_path) > 0 for origin in members):
            for origin in members:
                if origin.path and os.path.exists(origin.path):
                    self._known.setdefault(file_identity(origin.path), origin)
        for origin in members:
            if not isinstance(origin, Jar):
                self._append(origin)
            elif origin.defect is None:
                self._index().add_all(origin.application_classes)
                self.add_with_class_path(origin)

    def add_with_class_path(self, origin: ClassOrigin) -> None:
        self._append(origin)
        if not isinstance(origin, Jar) or not origin.class_path or not origin.path:
            return
        # Java follows the links to a jar that the user names, but not to one that a manifest names.
        pending = self._class_path_of(origin, os.path.realpath(origin.path))
        while pending:
            path = pending.pop()
            try:
                if os.path.isdir(path) == path.endswith(os.sep):
                    library = self._open(path)
                    self._append(library)
                    if isinstance(library, Jar) and library.class_path:
                        pending += self._class_path_of(library, path)
                    elif not isinstance(library, Jar) and library.application is not None:
                        self.places.append(Folder(library))
            except (OSError, InputError, ValueError):
                continue

    def _class_path_of(self, jar: Jar, path: str) -> list[str]:
        """Last first, and only once for each folder in which the jar is met."""
        from verifier.metainf.urls import resolve

        folder = os.path.dirname(path)
        key = f"{file_identity(path)} {file_identity(folder)}"
        if key in self._followed:
            return []
        self._followed.add(key)
        return [resolve(url, folder) for url in jar.class_path[::-1]]

    def _open(self, path: str) -> ClassOrigin:
        identity = file_identity(path)
        origin = self._known.get(identity)
        if origin is None:
            mode = os.stat(path).st_mode
            if stat.S_ISDIR(mode):
                origin = ClassOrigin(path, path)
            elif stat.S_ISREG(mode):
                origin = read_jar(open_archive(path, self._files), path)
            else:
                raise InputError(f"{path}: this is not a regular file")
            self._known[identity] = origin
        if isinstance(origin, Jar) and origin.defect is not None:
            raise InputError(f"{path}: Java cannot use this jar: {origin.defect}")
        return origin

    def _append(self, origin: ClassOrigin) -> None:
        if origin in self._added:
            return
        self._added.add(origin)
        if isinstance(origin, Jar):
            self.jars.append(origin)
        if isinstance(origin, Jar) or origin.application is not None:
            self._index().add_all(origin.classes)
        else:
            self.places.append(Folder(origin))

    def _index(self) -> Index:
        """Archives that follow each other share one."""
        index = self.places[-1] if self.places else None
        if not isinstance(index, Index):
            index = Index(self._expected)
            self._expected = 0
            self.places.append(index)
        return index


def file_identity(path: str) -> str:
    """The same for all the names of a file, and quicker to get than its real path. Raises an OSError."""
    status = os.stat(path)
    # Some network file systems number no files.
    return f"{status.st_dev}:{status.st_ino}" if status.st_ino else os.path.normcase(os.path.realpath(path))
