"""Opt-in warnings about what the JVM accepts, but a generator rarely means."""

# uncompiled

from collections.abc import Iterator

from verifier.classfile import optable
from verifier.classfile.attributes import SIGNATURE, Attributes
from verifier.classfile.model import ClassFile, Member
from verifier.classfile.symbols import text_of
from verifier.classfile.tables import Lines
from verifier.classfile.versions import JAVA_5
from verifier.drivers.inference import infer_method
from verifier.drivers.limits import measure
from verifier.findings.fault import Fault
from verifier.findings.records import WARNING, Finding
from verifier.flow.algorithms import dead_ranges, reachable, reachable_if_subroutines_return
from verifier.flow.blocks import exit_of
from verifier.flow.graph import ControlFlow
from verifier.frames.lattice import blind
from verifier.lint.signatures import first_error
from verifier.rules.state import MethodState


def _oversized_limits(cls: ClassFile) -> Iterator[Finding]:
    for state in measure(cls):
        for name, use in ("max_stack", state.stack_use), ("max_locals", state.locals_use):
            if state.fault is None and use.declared > use.needed():
                message = f"{name} is {use.declared}, but {use.needed()} is enough"
                expected, found = f"{name} {use.needed()}", f"{name} {use.declared}"
                yield Finding(
                    "oversized-limits", WARNING, message, state.method.label(), expected=expected, found=found
                )


def _unreachable_code(cls: ClassFile) -> Iterator[Finding]:
    for method in cls.methods:
        if method.code is not None:
            dead = _dead_ranges(cls, method)
            lines = Lines(cls, method.code) if dead else None
            for start, end in dead:
                message = f"no path reaches the code from {start} up to {end}"
                yield Finding(
                    "unreachable-code", WARNING, message, method.label(), start, lines.at(start) if lines else None
                )


def _dead_ranges(cls: ClassFile, method: Member) -> list[tuple[int, int]]:
    """Only inference can tell whether a subroutine returns. Where it meets a fault, each is taken to."""
    state = MethodState(cls, method, blind(cls.dialect.for_inference()))
    try:
        flow = ControlFlow(state.code)
    except Fault:
        return []
    if len(flow.blocks) == 1:
        return []
    if any(exit_of(state.code, block) == optable.CALL for block in flow.blocks):
        try:
            flow = infer_method(state).flow
        except Fault:
            return dead_ranges(flow, reachable_if_subroutines_return(flow))
    return dead_ranges(flow, reachable(flow))


def _malformed_signatures(cls: ClassFile) -> Iterator[Finding]:
    owners: list[tuple[str, Member | None]] = [("class", None)]
    owners += [("field", field) for field in cls.fields] + [("method", method) for method in cls.methods]
    for kind, member in owners if cls.major >= JAVA_5 else []:
        table = Attributes(cls.pool, cls.attributes_at if member is None else member.attributes_at)
        if (member is None or member.fault is None) and table.advance_to(SIGNATURE):
            signature = cls.pool.text(table.u2(0))
            if (position := first_error(signature, kind)) is not None:
                whose = f"field {text_of(member.name)}" if member and kind == "field" else f"the {kind}"
                message = f'the generic signature of {whose}, "{signature}", goes wrong at character {position + 1}'
                method = member.label() if member and kind == "method" else None
                yield Finding("malformed-signature", WARNING, message, method, found=signature)


LINTS = {
    "oversized-limits": _oversized_limits,
    "unreachable-code": _unreachable_code,
    "malformed-signature": _malformed_signatures,
}


def lint(cls: ClassFile, rules: tuple[str, ...]) -> list[Finding]:
    return [finding for rule, check in LINTS.items() if rule in rules for finding in check(cls)]
