"""Runs a method on the concrete interpreter."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from verifier.api.locating import open_class, with_code
from verifier.api.results import FAILED, PASSED, UNDECIDED
from verifier.api.sessions import Input
from verifier.classfile.model import ClassFile
from verifier.classfile.symbols import symbol_of, text_of
from verifier.classpath.source import Source
from verifier.drivers.limits import limit_of, measure
from verifier.engine.environment import Environment
from verifier.engine.judge import Judgement, judge, result_of, unread
from verifier.engine.session import Session, Subject
from verifier.findings.fault import Fault, InputError
from verifier.findings.records import ClassResult
from verifier.findings.traits import OK, REJECTED
from verifier.interpreter import launch, utf16
from verifier.interpreter.budget import DEFAULT_MEBIBYTES, DEFAULT_STEPS, Allowance
from verifier.interpreter.launch import Ending
from verifier.interpreter.lineage import lineage_in
from verifier.interpreter.machine import Console, Library, Machine
from verifier.interpreter.model.platform import Model
from verifier.interpreter.tracing import Event, Tracer

REFUSED = "refused"

Writer = Callable[[str], object]


class Peak(NamedTuple):
    """The deepest operand stack that a method had, beside its `max_stack`."""

    method: str
    seen: int
    computed: int | None
    declared: int


class RunResult(NamedTuple):
    """`out` and `err` hold what no writer took. `refused` is a class that the run needed and did not pass."""

    ending: Ending
    instructions: int
    out: str
    err: str
    peaks: list[Peak]
    refused: ClassResult | None

    def exit_status(self) -> int:
        if self.refused is not None:
            return FAILED if self.refused.verdict == REJECTED else UNDECIDED
        statuses = {launch.RETURNED: PASSED, launch.EXITED: self.ending.status & 0xFF, launch.STOPPED: UNDECIDED}
        return statuses.get(self.ending.kind, FAILED)


def run(
    cls: Input | Sequence[bytes],
    method: str = "main",
    arguments: Sequence[str] = (),
    environment: Environment | None = None,
    *,
    verify: bool = True,
    max_steps: int = DEFAULT_STEPS,
    max_memory: int = DEFAULT_MEBIBYTES,
    out: Writer | None = None,
    err: Writer | None = None,
    trace: Callable[[Event], None] | None = None,
) -> RunResult:
    """Run a method of a class file, of a class named on the class path, or of the first of some classes' bytes.

    `arguments` are written as on the command line, and `max_memory` is in MiB. With `trace`, which is
    given each call, step and return as it happens, the result has `peaks`.
    """
    with open_class(cls, environment) as (session, source):
        if source.is_platform:
            raise InputError(f"{text_of(source.name)} belongs to the platform, whose code the interpreter does not run")
        classes = _Classes(session, verify)
        streams = _Stream(out), _Stream(err)
        tracer = None if trace is None else Tracer(trace)
        try:
            main = classes.start_from(source)
        except _Refused as refusal:
            return RunResult(Ending(REFUSED), 0, "", "", [], refusal.result)
        library = Library(partial(lineage_in, main.loader), classes.load)
        machine = Machine(library, Model(), Console(*streams), Allowance(max_steps, max_memory), tracer)
        try:
            ending, refused = launch.launch(machine, text_of(main.cls.name), method, arguments), None
        except _Refused as refusal:
            ending, refused = Ending(REFUSED), refusal.result
        peaks = [] if tracer is None else _peaks(tracer)
        return RunResult(ending, machine.budget.instructions, streams[0].kept(), streams[1].kept(), peaks, refused)


class _Refused(Exception):
    def __init__(self, source: Source, judgement: Judgement) -> None:
        self.result = result_of(source, judgement)


class _Classes:
    """Reads and verifies each class when the run first needs it."""

    def __init__(self, session: Session, verify: bool) -> None:
        self._session = session
        self._verify = verify

    def start_from(self, source: Source) -> Subject:
        self._main = self._open(source)
        return self._main

    def load(self, name: str) -> ClassFile | None:
        if name == text_of(self._main.cls.name):
            return self._main.cls
        source = self._main.loader.load(symbol_of(name)).source
        return None if source is None or source.is_platform else self._open(source).cls

    def _open(self, source: Source) -> Subject:
        try:
            source = with_code(source)
            subject = self._session.open(source)
        except Fault as fault:
            raise _Refused(source, unread(source, fault)) from None
        if self._verify:
            refusal = _Refused(source, judge(self._session, source))
            if refusal.result.verdict != OK:
                raise refusal
        return subject


class _Stream:
    """Turns UTF-16 units into text as Java's encoder does: a lone surrogate becomes a question mark."""

    def __init__(self, write: Writer | None) -> None:
        self._kept: list[str] = []
        self._write = write or self._kept.append
        self._waiting = ""

    def __call__(self, units: str) -> None:
        units, self._waiting = self._waiting + units, ""
        if "\ud800" <= units[-1:] <= "\udbff":
            units, self._waiting = units[:-1], units[-1]
        self._write(utf16.join_pairs(units).encode("utf-8", "replace").decode())

    def kept(self) -> str:
        return "".join(self._kept)


def _peaks(tracer: Tracer) -> list[Peak]:
    classes = {body.constants.cls for body in tracer.peaks}
    limits = {step.method: limit_of(step, step.stack_use) for cls in classes for step in measure(cls)}
    return [
        Peak(str(body.site), seen, limits[body.member].computed, body.code.max_stack)
        for body, seen in tracer.peaks.items()
    ]
