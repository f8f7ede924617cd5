"""Places in which a class can be looked up by name."""

import os
from typing import Final, final

from mypy_extensions import i64

from verifier.classfile.intmap import IntMap
from verifier.classfile.symbols import Symbol, text_of
from verifier.classpath.archive import Entry
from verifier.classpath.source import FileSource, Source


class Place:
    def find(self, name: Symbol, release: i64) -> Source | None:
        """The class that Java `release` would see."""
        raise NotImplementedError


@final
class Index(Place):
    """Classes that are known in advance. The first of a name wins, but within a jar the last, as in Java."""

    def __init__(self) -> None:
        self._positions = IntMap()
        self._sources: list[Source] = []

    def add(self, name: Symbol, source: Source) -> None:
        if isinstance(source, Entry) and source.is_duplicate:
            return
        position = self._positions.get(name)
        if position == 0:
            self._sources.append(source)
            self._positions.put(name, len(self._sources))
            return
        first = self._sources[position - 1]
        if isinstance(first, Entry) and isinstance(source, Entry) and first.archive is source.archive:
            self._sources[position - 1] = _insert_version(first, source)

    def find(self, name: Symbol, release: i64) -> Source | None:
        position = self._positions.get(name)
        if position == 0:
            return None
        source = self._sources[position - 1]
        while source.newer is not None and source.newer.release <= release:
            source = source.newer
        return source if source.release <= release else None


def _insert_version(oldest: Source, source: Source) -> Source:
    if source.release < oldest.release:
        source.newer = oldest
        return source
    before = oldest
    while before.newer is not None and before.newer.release <= source.release:
        before = before.newer
    if before.release < source.release:
        source.newer, before.newer = before.newer, source
    return oldest


@final
class Folder(Place):
    """The root of a package tree on disk, which is never listed: it may be huge."""

    def __init__(self, path: str, has_code: bool, is_platform: bool = False) -> None:
        self._prefix: Final = os.path.join(path, "")
        self._has_code: Final = has_code
        self._is_platform: Final = is_platform
        self._found: Final[dict[int, Source | None]] = {}

    def find(self, name: Symbol, release: i64) -> Source | None:
        if name not in self._found:
            source = FileSource(f"{self._prefix}{text_of(name)}.class", name)
            source.has_code, source.is_platform = self._has_code, self._is_platform
            self._found[name] = source if os.path.isfile(source.path) else None
        return self._found[name]
