"""Puts changed classes on disk. A file is written under a temporary name, and gets its own only once it is whole."""

# uncompiled

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from verifier.classpath.archive import OpenFiles, open_archive
from verifier.findings.fault import Fault, InputError
from verifier.repair.zip_copy import ArchiveChanges


def plan_targets(paths: list[str], out: str, overwrites: bool) -> dict[str, str]:
    """Where each input goes: one to `out`, and several into it. Raises an InputError if something could be lost."""
    targets = {path: os.path.join(out, os.path.basename(os.path.abspath(path))) for path in paths}
    if len(paths) == 1:
        targets = {paths[0]: out}
    elif len(set(targets.values())) < len(paths):
        raise InputError(f"{out}: two inputs have the same name, so they cannot both go into this folder")
    inputs = {os.path.realpath(path): path for path in paths}
    for path, target in targets.items():
        real = os.path.realpath(target)
        for other in inputs:
            if _is_within(real, other) or _is_within(other, real):
                raise InputError(f"{target}: this overlaps the input {inputs[other]}; to change that, use --in-place")
        if os.path.lexists(target) and os.path.isdir(target) != os.path.isdir(path):
            kinds = ("folder", "file") if os.path.isdir(target) else ("file", "folder")
            raise InputError(f"{target}: this is a {kinds[0]}, and cannot be replaced by the {kinds[1]} {path}")
        if os.path.lexists(target) and not (os.path.isdir(target) or os.path.isfile(target)):
            raise InputError(f"{target}: this is not a regular file")
        if not overwrites and (os.listdir(target) if os.path.isdir(target) else os.path.lexists(target)):
            raise InputError(f"{target}: this exists already; --force overwrites it")
    return targets


def _is_within(path: str, folder: str) -> bool:
    return os.path.join(path, "").startswith(os.path.join(folder, ""))


class Changes:
    """The new content of loose classes, by path, and of entries."""

    def __init__(self, files: OpenFiles) -> None:
        self.classes: dict[str, bytes] = {}
        self.entries = ArchiveChanges()
        self._files = files

    def refusals(self) -> list[str]:
        return [why for path in self._archives() for why in self.entries.refusals(open_archive(path, self._files))]

    def write_in_place(self) -> list[str]:
        """Gives the files that changed. One that is reached under two names is written once."""
        paths = {os.path.realpath(path): path for path in [*self.classes, *self._archives()]}
        for real, path in paths.items():
            with staged(real) as temporary:
                self._write_file(path, temporary)
        return list(paths.values())

    def write_copy(self, path: str, target: str) -> None:
        with staged(os.path.realpath(target)) as temporary:
            if os.path.isdir(path):
                changed = {*self.classes, *self._archives()}
                self._copy_folder(path, temporary, changed | {top for each in changed for top in _folders_above(each)})
            else:
                self._write_file(path, temporary)

    def _archives(self) -> list[str]:
        return sorted(filter(os.path.isfile, self.entries.labels))

    def _write_file(self, path: str, temporary: str) -> None:
        if path not in self.classes and path not in self.entries.labels:
            shutil.copy2(path, temporary)
            return
        with open(temporary, "xb") as file:
            shutil.copymode(path, temporary)
            if path in self.classes:
                file.write(self.classes[path])
            else:
                self.entries.rewrite(open_archive(path, self._files), file)
                self._files.close()  # Windows cannot replace an open file.

    def _copy_folder(self, folder: str, temporary: str, changed: set[str]) -> None:
        """A link stays a link unless it leads to something that changes."""
        os.mkdir(temporary)
        with os.scandir(folder) as listing:
            children = list(listing)
        for child in children:
            copy = os.path.join(temporary, child.name)
            if child.is_symlink() and child.path not in changed:
                os.symlink(os.readlink(child.path), copy)
            elif child.is_dir():
                self._copy_folder(child.path, copy, changed)
            elif child.is_file():
                self._write_file(child.path, copy)
            else:
                raise InputError(f"{child.path}: this is not a regular file, so the folder cannot be copied")
        os.chmod(temporary, os.stat(folder).st_mode | 0o700)


def _folders_above(path: str) -> Iterator[str]:
    while path != (path := os.path.dirname(path)):
        yield path


@contextmanager
def staged(target: str) -> Iterator[str]:
    """A free name beside `target`. What is made under it then takes the target's place, or is removed."""
    folder = os.path.dirname(target)
    temporary = os.path.join(folder, f".verify-{os.urandom(8).hex()}.tmp")
    try:
        os.makedirs(folder, exist_ok=True)
        yield temporary
        _move(temporary, target)
    except OSError as error:
        is_ours = error.filename is None or str(error.filename).startswith(temporary)
        raise InputError(f"{target if is_ours else error.filename}: {error.strerror}") from None
    except Fault as fault:
        raise InputError(f"{target}: an entry {fault.message}") from None
    finally:
        shutil.rmtree(temporary, ignore_errors=True)
        with suppress(OSError):
            os.remove(temporary)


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
        descriptor = os.open(temporary, os.O_RDONLY if os.name == "posix" else os.O_RDWR)
        try:
            os.fsync(descriptor)  # Otherwise a power cut could leave neither the old content nor the new.
        finally:
            os.close(descriptor)
    os.replace(temporary, target)
