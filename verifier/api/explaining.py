"""A method's frames and control-flow graph."""

from contextlib import suppress
from itertools import groupby
from typing import NamedTuple

import networkx

from verifier.api.locating import open_class
from verifier.api.results import Report
from verifier.api.sessions import Input
from verifier.classfile.describing import describe_constant, describe_instruction
from verifier.classfile.model import ClassFile, Member
from verifier.classfile.symbols import text_of
from verifier.classfile.tables import line_starts
from verifier.diagnosis.cause import Cause, find_cause
from verifier.diagnosis.snapshots import Snapshot, snapshots
from verifier.diagnosis.traces import Trace
from verifier.drivers.choice import verify_methods
from verifier.drivers.limits import measure
from verifier.engine.environment import Environment
from verifier.engine.judge import Checks, judge, method_results, result_of
from verifier.engine.session import Subject
from verifier.findings.fault import Fault, InputError, unknown_name
from verifier.findings.records import ClassResult, Finding, MethodResult
from verifier.flow.algorithms import path_to
from verifier.flow.blocks import offsets_in
from verifier.flow.graph import EXCEPTION
from verifier.slots.timeline import Timeline, timeline_of


class MethodExplanation(NamedTuple):
    """`instructions` and `frames` are keyed by offset. A frame is the one before its instruction.

    Code that the verifier did not reach has no frames. `declared` are the offsets whose frames come from the
    StackMapTable. A node of `graph` is a basic block's first offset, and has the block's `offsets`. An edge has a
    `kind`: "fall-through", "branch", "exception" (with `catches`), "jsr" or "ret". `path` lists the blocks from
    the entry to the first fault, and `lines` the source line that starts at an offset.
    """

    method: MethodResult
    instructions: dict[int, str]
    frames: dict[int, Snapshot]
    declared: set[int]
    graph: "networkx.MultiDiGraph[int]"
    lines: dict[int, int]
    timeline: Timeline | None
    causes: dict[Finding, Cause | None]
    path: list[int]

    def blocks(self) -> dict[int, list[int]]:
        return {start: self.graph.nodes[start]["offsets"] for start in self.graph}


class Explanation(NamedTuple):
    """`report` holds the class, with its own findings and those on the chosen methods."""

    report: Report
    methods: list[MethodExplanation]

    @property
    def result(self) -> ClassResult:
        return self.report.classes[0]


def explain(
    cls: Input, method: str | None = None, environment: Environment | None = None, *, infer: bool = False
) -> Explanation:
    """Explain one method, as in "run" or "run(J)I", or else all, of a class file, its bytes, or a class by its name.

    The frames are those by which the JVM judges the class. With `infer`, they come from the code alone.
    """
    with open_class(cls, environment) as (session, source):
        judgement = judge(session, source, Checks(infer=infer))
        findings = judgement.findings
        try:
            subject = session.open(source)
        except Fault:
            methods = []
        else:
            chosen = subject.cls.methods if method is None else [_choose(subject.cls, method)]
            labels = {each.label() for each in chosen}
            findings = tuple(each for each in findings if each.method is None or each.method in labels)
            methods = _explain_methods(subject, set(chosen), list(findings), infer)
        return Explanation(Report(session, [result_of(source, judgement._replace(findings=findings))]), methods)


def _choose(cls: ClassFile, wanted: str) -> Member:
    name = text_of(cls.name)
    matches = [method for method in cls.methods if wanted in (text_of(method.name), method.label())]
    if not matches:
        raise unknown_name("method", wanted, [method.label() for method in cls.methods], name)
    if len(matches) > 1:
        raise InputError(f'{name}: "{wanted}" is ambiguous; name one of {", ".join(m.label() for m in matches)}')
    if matches[0].code is None and matches[0].fault is None:
        raise InputError(f"{name}: {matches[0].label()} is abstract or native, and has no code")
    return matches[0]


def _explain_methods(
    subject: Subject, chosen: set[Member], findings: list[Finding], infer: bool
) -> list[MethodExplanation]:
    states, limits = (
        verify_methods(subject.cls, subject.lattice, always_infer=infer),
        method_results(measure(subject.cls), findings),
    )
    by_method: dict[str | None, list[Finding]] = {}
    for finding in findings:
        by_method.setdefault(finding.method, []).append(finding)
    return [
        _explain_method(Trace.again(state), result, by_method.get(state.method.label(), []))
        for state, result in zip(states, limits, strict=True)
        if state.method in chosen
    ]


def _explain_method(trace: Trace, result: MethodResult, findings: list[Finding]) -> MethodExplanation:
    state, frames = trace.state, {}
    causes = {finding: find_cause(trace, finding) for finding in findings}
    with suppress(Fault):
        frames = snapshots(state, trace.frames)
    graph = _graph(trace)
    return MethodExplanation(
        result,
        {offset: describe_instruction(state.pool, each) for offset, each in trace.instructions.items()},
        frames,
        set(trace.declared),
        graph,
        line_starts(state.cls, state.code),
        timeline_of(state.cls, state.method),
        causes,
        _path(trace, causes),
    )


def _graph(trace: Trace) -> "networkx.MultiDiGraph[int]":
    """The method's own graph, labelled for readers. Code that cannot be divided into blocks counts as one."""
    flow = trace.flow
    if flow is None:
        whole: networkx.MultiDiGraph[int] = networkx.MultiDiGraph()
        whole.add_node(0, offsets=list(trace.instructions))
        return whole
    graph = flow.graph()
    for block in flow.blocks:
        graph.nodes[block.start]["offsets"] = offsets_in(flow.code, block)
    for _, _, row, edge in graph.edges(keys=True, data=True):
        if edge["kind"] == EXCEPTION:
            caught = flow.code.catch_type(row)
            edge["catches"] = describe_constant(trace.state.pool, caught) if caught else "any"
    return graph


def _path(trace: Trace, causes: dict[Finding, Cause | None]) -> list[int]:
    """Along the way of the offending value where there is one, and otherwise by the shortest."""
    for finding, cause in causes.items():
        if finding.offset is not None and finding.offset in trace.instructions and finding.missing is None:
            if trace.flow is None:
                return [0]
            blocks = [trace.flow.block_at(offset) for offset in (cause.path if cause else []) or [finding.offset]]
            starts = [*path_to(trace.flow, blocks[0]), *(block.start for block in blocks)]
            return [start for start, _ in groupby(starts)]
    return []
