"""Puts changed classes on disk. A file is written under a temporary name, and gets its own only once it is whole."""

# uncompiled

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from verifier.classpath.archive import OpenFiles, open_archive
from verifier.findings.fault import Fault, InputError
from verifier.repair.zip_copy import ArchiveChanges


class Changes:
    """The new content of loose classes, by path, and of entries."""

    def __init__(self, classes: dict[str, bytes], entries: ArchiveChanges) -> None:
        self._classes = classes
        self._entries = entries
        self._archives = sorted(filter(os.path.isfile, entries.labels))
        # For the real path of each file that changes, a name under which it was read.
        self.files = {os.path.realpath(path): path for path in [*classes, *self._archives]}

    def refusals(self) -> list[str]:
        with closing(OpenFiles()) as files:
            return [why for path in self._archives for why in self._entries.refusals(open_archive(path, files))]

    def write(self, real: str, destination: str) -> None:
        """The file at a real path, with its changes if it has any."""
        path = self.files.get(real)
        if path is None:
            shutil.copy2(real, destination)
            return
        with open(destination, "xb") as file:
            shutil.copymode(real, destination)
            if path in self._classes:
                file.write(self._classes[path])
            else:
                with closing(OpenFiles()) as files:
                    self._entries.rewrite(open_archive(path, files), file)


@contextmanager
def staged(target: str) -> Iterator[str]:
    """A free name beside `target`. What is made under it then takes the target's place, or is removed."""
    with scratch_beside(target) as temporary, blamed_on(target, temporary):
        yield temporary
        _move(temporary, target)


@contextmanager
def scratch_beside(target: str) -> Iterator[str]:
    """A free name, under which nothing is left behind."""
    folder = os.path.dirname(target)
    temporary = os.path.join(folder, f".verify-{os.urandom(8).hex()}.tmp")
    try:
        with blamed_on(target, temporary):
            os.makedirs(folder, exist_ok=True)
        yield temporary
    finally:
        if os.path.isdir(temporary):
            shutil.rmtree(temporary, ignore_errors=True)
        with suppress(OSError):
            os.remove(temporary)


@contextmanager
def blamed_on(target: str, temporary: str) -> Iterator[None]:
    """Turns a failure into an InputError that does not speak of the temporary name."""
    try:
        yield
    except OSError as error:
        is_ours = error.filename is None or str(error.filename).startswith(temporary)
        raise InputError(f"{target if is_ours else error.filename}: {error.strerror}") from None
    except Fault as fault:
        raise InputError(f"{target}: an entry {fault.message}") from None


def flush(path: str) -> None:
    """Before a file replaces another. Otherwise a power cut could leave neither the old content nor the new."""
    descriptor = os.open(path, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _move(temporary: str, target: str) -> None:
    """A folder that is already there keeps the files that are not replaced."""
    is_folder = os.path.isdir(temporary) and not os.path.islink(temporary)
    if is_folder and os.path.islink(target):
        os.remove(target)  # It may lead back into the input.
    if is_folder and os.path.isdir(target):
        for name in os.listdir(temporary):
            _move(os.path.join(temporary, name), os.path.join(target, name))
        return
    if os.path.isfile(target) and os.path.isfile(temporary):
        flush(temporary)
    os.replace(temporary, target)
