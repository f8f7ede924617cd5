"""Finds the source file of a class, so that a CI service can show a finding beside its line."""

import os
from collections.abc import Sequence

from verifier.api.source_files import find_source, path_in_package
from verifier.findings.records import ClassResult


def source_path(result: ClassResult, roots: Sequence[str]) -> str | None:
    """Relative to the working folder if it lies under one of the roots; otherwise to its package root."""
    if result.source_file == os.path.basename(result.source) and os.path.isfile(result.source):  # A text as input.
        return os.path.relpath(result.source).replace(os.sep, "/")
    if result.name is None or not result.source_file:
        return None
    found = find_source(result.name, result.source_file, roots)
    return (
        path_in_package(result.name, result.source_file)
        if found is None
        else os.path.relpath(found).replace(os.sep, "/")
    )


def container_path(result: ClassResult) -> str:
    """The class file, or the outermost archive that holds it."""
    return result.source.partition("!/")[0].replace(os.sep, "/")
