"""The JVM that classes are judged for: its platform, its release and its class path."""

# uncompiled

import os
from collections.abc import Iterable
from functools import cache
from typing import Self

from verifier.classpath.archive import OpenFiles
from verifier.classpath.libraries import ClassPath
from verifier.jdk.platforms import open_platform

PathLike = str | os.PathLike[str]


class Environment:
    """What is read from the class path is kept, so one environment makes many calls fast.

    `class_path` is a string as `java` reads it, or a list of its elements. `jdk` is the home of the JDK
    whose classes are the platform. `release` refuses the class versions that this Java refuses.
    """

    def __init__(
        self,
        class_path: PathLike | Iterable[PathLike] = (),
        *,
        jdk: PathLike | None = None,
        release: int | None = None,
        enable_preview: bool = False,
    ) -> None:
        parts = [class_path] if isinstance(class_path, str | os.PathLike) else class_path
        self.elements = [element for part in parts if part for element in os.fspath(part).split(os.pathsep)]
        self.jdk = None if jdk is None else os.fspath(jdk)
        self.release = release
        self.enable_preview = enable_preview
        self._files = OpenFiles()
        self.platform = open_platform(self.jdk, self._files)
        self.class_path = ClassPath(self._files)
        for element in self.elements:
            self.class_path.add(element)

    def close(self) -> None:
        """Close the archives. A later call opens them again."""
        self._files.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[object, ...]:
        return _reopen, (self.elements, self.jdk, self.release, self.enable_preview)


def _reopen(elements: list[str], jdk: str | None, release: int | None, enable_preview: bool) -> Environment:
    return Environment(elements, jdk=jdk, release=release, enable_preview=enable_preview)


@cache
def default_environment() -> Environment:
    return Environment()
