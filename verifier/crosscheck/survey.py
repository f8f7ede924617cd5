"""Cross-checks every method of one class."""

from collections.abc import Callable
from typing import Final, NamedTuple
from zlib import crc32

from verifier.classfile.model import ClassFile
from verifier.classfile.symbols import bytes_of
from verifier.crosscheck.agreement import Judge
from verifier.crosscheck.exploration import Exploration
from verifier.drivers.choice import inferred
from verifier.findings.fault import Fault
from verifier.frames.frame import Frame as TypedFrame
from verifier.frames.lattice import Lattice
from verifier.interpreter.code import Body, Constants
from verifier.interpreter.types import Lineage, Types

DEFAULT_RUNS: Final = 2


class SurveyPlan(NamedTuple):
    """Each method runs once for each of `runs` seeds, counted from `seed`. `only` is part of `p/A.run(J)I`."""

    seed: int
    runs: int
    only: str


class Disagreement(NamedTuple):
    source: str
    method: str
    offset: int
    seed: int
    message: str


class Unfinished(NamedTuple):
    """A method for which inference ends in a fault, so that it can be checked only up to there."""

    source: str
    method: str
    offset: int
    reason: str


class Survey(NamedTuple):
    methods: int
    methods_at_max_stack: int
    instructions: int
    covered_instructions: int
    steps: int
    disagreements: list[Disagreement]
    unfinished: list[Unfinished]


def combined(surveys: list[Survey]) -> Survey:
    return Survey(
        sum([each.methods for each in surveys]),
        sum([each.methods_at_max_stack for each in surveys]),
        sum([each.instructions for each in surveys]),
        sum([each.covered_instructions for each in surveys]),
        sum([each.steps for each in surveys]),
        [disagreement for each in surveys for disagreement in each.disagreements],
        [unfinished for each in surveys for unfinished in each.unfinished],
    )


def survey_class(
    source: str, cls: ClassFile, lattice: Lattice, lineage: Callable[[str], Lineage | None], plan: SurveyPlan
) -> Survey:
    lattice = lattice.for_inference()
    types = Types(lineage)
    constants, judge = Constants(cls, types), Judge(types)
    explorations: list[Exploration] = []
    disagreements: list[Disagreement] = []
    unfinished: list[Unfinished] = []
    instructions = 0
    for member in cls.methods:
        name = f"{constants.owner.name}.{member.label()}"
        if member.code is None or plan.only not in name:
            continue
        try:
            body = Body(constants, member, member.code)
        except Fault as fault:
            unfinished.append(Unfinished(source, name, fault.offset, fault.message))
            continue
        instructions += len(body.instructions)
        trace: dict[int, TypedFrame] = {}
        analysis = inferred(cls, member, lattice, trace)
        if analysis.fault is not None:
            unfinished.append(Unfinished(source, name, analysis.fault.offset, analysis.fault.message))
        exploration = Exploration(body, analysis, trace, judge)
        explorations.append(exploration)
        for seed in range(plan.seed, plan.seed + plan.runs):
            message = exploration.run(seed ^ crc32(bytes_of(member.name)) << 30)
            if message is not None:
                disagreements.append(Disagreement(source, name, exploration.offset, seed, message))
                break
    return Survey(
        len(explorations),
        sum([each.peak == each.max_stack for each in explorations]),
        instructions,
        sum([each.covered_instructions() for each in explorations]),
        sum([int(each.steps) for each in explorations]),
        disagreements,
        unfinished,
    )
