"""Finds the source file of a class, so that a CI service can show a finding beside its line."""

import os
from collections.abc import Sequence

from verifier.findings.records import ClassResult


def source_path(result: ClassResult, roots: Sequence[str]) -> str | None:
    """Relative to the working folder if it lies under one of the roots; otherwise to its package root."""
    if result.name is None or not result.source_file:
        return None
    file = result.source_file.replace("\\", "/").rpartition("/")[2]
    in_package = "/".join([*filter(None, result.name.split("/")[:-1]), file])
    # Kotlin and Scala need not mirror packages in folders.
    candidates = [os.path.join(root, path) for path in (in_package, file) for root in roots]
    found = next(filter(os.path.isfile, candidates), None)
    return in_package if found is None else os.path.relpath(found).replace(os.sep, "/")


def container_path(result: ClassResult) -> str:
    """The class file, or the outermost archive that holds it."""
    return result.source.partition("!/")[0].replace(os.sep, "/")
