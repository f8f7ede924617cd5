"""The one check that keeps every command from writing over a file that it reads."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress

from verifier.classfile.reader import declared_name
from verifier.classfile.symbols import NO_SYMBOL
from verifier.classpath.source import FileSource
from verifier.engine.session import Session
from verifier.findings.fault import Fault, InputError


def refuse_to_overwrite(outputs: Iterable[str], *, sessions: Iterable[Session] = (), files: Iterable[str] = ()) -> None:
    """Raises an InputError if an output is, by any name, one of `files` or a file that one of `sessions` reads.

    An output that is a folder stands for every file below it. Nothing is listed unless an output exists.
    """
    existing = {key: path for output in outputs for path in _files_at(output) if (key := file_identity(path))}
    if not existing:
        return
    read = [*files, *(path for session in sessions for path in _files_read(session, existing.values()))]
    for path in read:
        if (key := file_identity(path)) in existing:
            alias = "" if existing[key] == path else f" as {path}"
            raise InputError(f"{existing[key]}: this run reads the file{alias}, so it will not write over it")


def file_identity(path: str) -> str | None:
    """The same for every name of a regular file, links of both kinds included. None for anything else."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    # Some network file systems number no files.
    return f"{status.st_dev}:{status.st_ino}" if status.st_ino else os.path.normcase(os.path.realpath(path))


def _files_at(path: str) -> Iterator[str]:
    yield path
    for folder, _, names in os.walk(path):
        yield from (os.path.join(folder, name) for name in names)


def _files_read(session: Session, suspects: Iterable[str]) -> Iterator[str]:
    yield from (path for path in session.paths if isinstance(path, str))
    yield from session.files_read()
    yield from (text.path for text in session.texts)
    # A folder on the class path may be huge and is never listed, so ask where each class at risk would be found.
    for path in suspects:
        with suppress(Fault):
            name = declared_name(FileSource(path, NO_SYMBOL).read())
            found = None if name == NO_SYMBOL else session.lookup.find(name, session.jvm.release)
            if isinstance(found, FileSource):
                yield found.path
