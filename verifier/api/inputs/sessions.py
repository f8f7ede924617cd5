"""What the public functions accept as input, and the session that they make of it."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from verifier.api.inputs.translating import JavaFiles, SessionInput, translate
from verifier.classpath.translated import TranslatedFile
from verifier.engine.environment import Environment, default_environment
from verifier.engine.session import Session

# A class file, folder, archive or assembler text, or the bytes of one class.
Input = str | os.PathLike[str] | bytes | bytearray | memoryview
Inputs = Input | Iterable[Input | TranslatedFile]

# Sessions share the symbol table, and often an environment.
_ONE_AT_A_TIME = threading.RLock()
if hasattr(os, "register_at_fork"):
    # A fork takes its turn too. Otherwise the child would inherit half a call, and a lock that nobody releases.
    os.register_at_fork(
        before=_ONE_AT_A_TIME.acquire, after_in_parent=_ONE_AT_A_TIME.release, after_in_child=_ONE_AT_A_TIME.release
    )


@contextmanager
def open_session(
    inputs: Inputs,
    environment: Environment | None,
    exclude: Iterable[str] = (),
    *,
    checks_limits: bool = True,
    java: JavaFiles = JavaFiles.REFUSED,
) -> Iterator[Session]:
    items = [inputs] if isinstance(inputs, str | os.PathLike | bytes | bytearray | memoryview) else inputs
    paths, environment = [_plain(item) for item in items], environment or default_environment()
    globs = (exclude,) if isinstance(exclude, str) else tuple(exclude)
    with (
        _ONE_AT_A_TIME,
        in_use(
            Session(environment, translate(paths, environment, java), globs, checks_limits=checks_limits)
        ) as session,
    ):
        yield session


def _plain(item: Input | TranslatedFile) -> SessionInput:
    if isinstance(item, str | os.PathLike):
        return os.fspath(item)
    return item if isinstance(item, TranslatedFile) else bytes(item)


@contextmanager
def in_use(session: Session) -> Iterator[Session]:
    """A session can be used again after it has been closed."""
    with _ONE_AT_A_TIME:
        try:
            yield session
        finally:
            session.close()
