"""Findings on classes of which the class path holds more than one copy."""

# uncompiled

import re
from collections.abc import Callable
from contextlib import suppress

from verifier.classfile.symbols import symbol_of, text_of
from verifier.classpath.archive import Entry
from verifier.classpath.source import NOT_AN_INPUT, Origin, Source
from verifier.engine.session import Session, Subject
from verifier.findings.fault import Fault
from verifier.findings.records import DEPENDS_ON_COPY, ERROR, WARNING, Finding

# Each costs one more judgement of a class that has already failed.
_MOST_RIVALS = 4
_NAME = re.compile(r"[^\s.,;:()\[\]\"']+")
_BEFORE_NAME_IN_DESCRIPTOR = re.compile(r"^[BCDFIJSZ]*L")


def shadow_warnings(session: Session, source: Source, origin: Origin) -> list[Finding]:
    """One for each pair of archives, borne by the first class whose copies differ."""
    if origin not in session.shadow_warnings:
        session.shadow_warnings[origin] = _shadow_warnings(session, origin)
    warning = session.shadow_warnings[origin].get(source)
    return [] if warning is None else [warning]


def _shadow_warnings(session: Session, origin: Origin) -> dict[Source, Finding]:
    differing: dict[Origin, list[Source]] = {}
    for source in origin.classes:
        winner = session.lookup.scopes.of(source).find(source.name, source.release)
        if winner and winner.origin and winner.origin is not origin and source.number != NOT_AN_INPUT:
            if _differ(source, winner) and _lies_in_place(session, source) and _lies_in_place(session, winner):
                differing.setdefault(winner.origin, []).append(source)
    warnings = {}
    for first, (source, *others) in differing.items():
        names = text_of(source.name) + (f" and {len(others):,} more" if others else "")
        message = f"{first.label} comes before {origin.label}, and Java loads its different copy of {names}"
        warnings[source] = Finding("shadowed-class", WARNING, message, found=first.short_label())
    return warnings


def _lies_in_place(session: Session, source: Source) -> bool:
    return isinstance(source, Entry) or session.lookup.header(source).name == source.name


def _differ(one: Source, other: Source) -> bool:
    if isinstance(one, Entry) and isinstance(other, Entry):
        return one.crc != other.crc or one.size != other.size
    with suppress(Fault):
        return one.read() != other.read()
    return True


def with_copies_named(
    session: Session, subject: Subject, findings: list[Finding], judge_again: Callable[[Subject], list[Finding]]
) -> list[Finding]:
    """An error that is gone once another archive comes first says so."""
    errors = [finding for finding in findings if finding.severity == ERROR]
    notes: dict[Finding, str] = {}
    for rival, note in list(_rivals(subject, errors).items())[:_MOST_RIVALS]:
        remaining = {(each.rule, each.method, each.offset) for each in judge_again(session.reopen(subject, rival))}
        notes = {each: note for each in errors if (each.rule, each.method, each.offset) not in remaining} | notes
    return [each._replace(message=each.message + notes[each]) if each in notes else each for each in findings]


def _rivals(subject: Subject, errors: list[Finding]) -> dict[Origin, str]:
    """The archives with another copy of a class that the errors may turn on: one they name, or a supertype."""
    loader = subject.loader
    text = " ".join(f"{each.message} {each.expected} {each.found} {each.target}" for each in errors)
    words = [name for word in _NAME.findall(text) for name in (word, _BEFORE_NAME_IN_DESCRIPTOR.sub("", word))]
    named = [cls for word in dict.fromkeys(words) if (cls := loader.loaded(symbol_of(word))) is not None]
    rivals: dict[Origin, str] = {}
    for cls in dict.fromkeys(each for start in [*named, subject.loaded] for each in (start, *start.all_supertypes())):
        winner = cls.source
        if winner is None or winner.origin is None or cls is subject.loaded:
            continue
        for copy in loader.scope.copies(cls.name, loader.release):
            if copy.origin and copy.origin is not winner.origin and copy.origin not in rivals and _differ(winner, copy):
                both = f"Java takes the one in {winner.origin.label}, and not the one in {copy.origin.label}"
                rivals[copy.origin] = f"{DEPENDS_ON_COPY} of {text_of(cls.name)} wins: {both}"
    return rivals
