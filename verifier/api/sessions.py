"""What the public functions accept as input, and the session that they make of it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from verifier.engine.environment import Environment, default_environment
from verifier.engine.session import Session

# A class file, folder or archive, or the bytes of one class.
Input = str | os.PathLike[str] | bytes | bytearray | memoryview
Inputs = Input | Iterable[Input]


@contextmanager
def open_session(inputs: Inputs, environment: Environment | None, exclude: Iterable[str] = ()) -> Iterator[Session]:
    items = [inputs] if isinstance(inputs, str | os.PathLike | bytes | bytearray | memoryview) else inputs
    paths = [os.fspath(item) if isinstance(item, str | os.PathLike) else bytes(item) for item in items]
    globs = (exclude,) if isinstance(exclude, str) else tuple(exclude)
    session = Session(environment or default_environment(), paths, globs)
    try:
        yield session
    finally:
        session.close()
