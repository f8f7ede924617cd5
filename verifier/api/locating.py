"""Finds the one class that a command is about."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from verifier.api.sessions import Input, open_session
from verifier.classpath.source import MemorySource, Source
from verifier.engine.environment import Environment
from verifier.engine.session import Session
from verifier.findings.fault import Fault, InputError


@contextmanager
def open_class(cls: Input, environment: Environment | None) -> Iterator[tuple[Session, Source]]:
    """A class file, the bytes of a class, or a name on the class path."""
    name = cls if isinstance(cls, str) and not os.path.isfile(cls) and not cls.endswith(".class") else None
    with open_session(cls if name is None else [], environment) as session:
        yield session, _only_input(session) if name is None else _named(session, name)


def _only_input(session: Session) -> Source:
    if session.problems or not session.sources:
        raise InputError(session.problems[0] if session.problems else "there is no class")
    if len(session.sources) > 1:
        raise InputError(f"{session.paths[0]!s} holds many classes; name one, and give this as --class-path")
    return session.sources[0]


def _named(session: Session, name: str) -> Source:
    found = session.find(name)
    if found is None:
        raise InputError(f"{name}: no such class file, and no such class on the class path")
    if found.is_platform and session.environment.jdk is None:
        raise InputError(f"{name} belongs to the platform, whose bundled index has no code; name a JDK with --jdk")
    try:
        # The class path is shared, and elsewhere is read without its code.
        source = MemorySource(found.read(), found.label(), found.name)
    except Fault as fault:
        raise InputError(f"{found.label()}: {fault.message}") from None
    source.has_code, source.is_platform = True, found.is_platform
    return source
