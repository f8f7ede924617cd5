"""Expands `*.jar` where no shell has, as on Windows or under a build tool."""

import os
from collections.abc import Iterable


def expand_wildcards(paths: Iterable[str]) -> tuple[str, ...]:
    """A path that exists stands for itself. So does one that matches nothing, which is then reported as missing."""
    return tuple(match for path in paths for match in _matches(path) or [path])


def _matches(path: str) -> list[str]:
    if not ("*" in path or "?" in path) or os.path.lexists(path):
        return []
    from glob import glob

    # Brackets are common in the names of folders, and are no wildcards on Windows.
    return sorted(glob(path.replace("[", "[[]"), recursive=True))
