"""`verify explain` on a log, as text."""

from collections.abc import Iterator, Sequence

from verifier.api.logs import LoggedError
from verifier.findings.abridging import abridged
from verifier.findings.records import ERROR, Finding
from verifier.findings.traits import leaves_open
from verifier.report import listing
from verifier.report.cause import cause_lines
from verifier.report.terminal import coloured, printable


def render(errors: Sequence[LoggedError]) -> Iterator[str]:
    for number, logged in enumerate(errors, 1):
        yield from [""] * (number > 1)
        count = f"{number} of {len(errors)}: " * (len(errors) > 1)
        yield printable(abridged(f"{count}{logged.error.thrown}: {logged.error.headline}"))
        yield ""
        yield from _message_lines(logged) if logged.explanation is None else listing.render(logged.explanation)


def _message_lines(logged: LoggedError) -> Iterator[str]:
    location, reading = logged.error.location, logged.reading
    names = [rule.name for rule in reading.rules]
    yield f"{coloured(f'{ERROR}[{names[0]}]' if names else ERROR, ERROR)}: {printable(abridged(reading.reason))}"
    if location.cls is not None:
        offset = "" if location.offset is None else f", offset {location.offset}"
        yield f"  --> {printable(abridged('.'.join(filter(None, [location.cls, location.method]))))}{offset}"
    # A rule that leaves the verdict open gives advice on a run of verify, which is of no use to a JVM.
    notes = [*reading.cause.notes, *(rule.explanation for rule in reading.rules[:1] if not leaves_open(rule.name))]
    if logged.error.cause:
        notes.insert(0, f"caused by {abridged(logged.error.cause)}")
    if len(names) > 1:
        notes.append(f"the JVM has the same words for {', '.join(names[1:])}")
    marked = Finding("", ERROR, reading.reason, offset=location.offset)
    yield from cause_lines(reading.cause._replace(notes=[*notes, logged.why_not]), marked, fix="")
