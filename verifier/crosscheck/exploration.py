"""Runs one method along many paths, checking the frame before every instruction."""

from typing import Final, final

from mypy_extensions import i64

from verifier.classfile import opcodes as op
from verifier.crosscheck.agreement import Judge
from verifier.crosscheck.steering import Steering
from verifier.findings.fault import Fault
from verifier.frames.frame import Frame as TypedFrame
from verifier.interpreter.code import Body
from verifier.interpreter.execution import step
from verifier.interpreter.frame import Frame
from verifier.interpreter.signals import Thrown, Violation
from verifier.interpreter.values import Instance, Value
from verifier.rules.state import MethodState

# A path ends after this many instructions that have run before. A subroutine may need more to come back.
_PATIENCE: Final = 12
_PATIENCE_IN_SUBROUTINE: Final = 200
# The slots compared or copied in one run of one method. It bounds the time and the waiting frames.
MAX_WORK: Final = 40_000_000


@final
class Exploration:
    """`analysis` is the outcome of inference, and `trace` has its frames. Ours have the size that it computed.

    If inference ended in a fault, its frames are no fixed point and need not cover every path. But within
    a block, each still follows from the one before, so a wrong rule shows even where it led to the fault.
    """

    def __init__(self, body: Body, analysis: MethodState, trace: dict[int, TypedFrame], judge: Judge) -> None:
        self._body: Final = body
        self._judge: Final = judge
        self._inferred: Final = trace
        self._fault_at: Final[i64] = -1 if analysis.fault is None else analysis.fault.offset
        self._unsettled: Final = set() if analysis.fault is None else _block_starts(body)
        self.max_stack: Final = analysis.stack_use.needed()
        self._max_locals: Final = analysis.locals_use.needed()
        self._covered: Final = bytearray(body.code.length)
        self.peak: i64 = 0
        self.steps: i64 = 0
        # Where the last disagreement was found.
        self.offset: i64 = 0
        self._visited = bytearray()
        self._work: i64 = 0
        # For each handler, the locals with which it was last entered.
        self._thrown_with: list[list[Value] | None] = []

    def covered_instructions(self) -> int:
        return self._covered.count(1)

    def run(self, seed: i64) -> str | None:
        """The first disagreement, which depends on nothing but the method and the seed."""
        world = Steering(self._body.constants.types, seed)
        self._visited = bytearray(len(self._covered))
        self._thrown_with = [None] * len(self._body.handlers)
        self._work = 0
        self.offset = 0
        try:
            world.pending.append(self._first_frame(world))
            while world.pending and self._work < MAX_WORK:
                self._follow(world.pending.pop(), world)
        except (Violation, Fault) as violation:
            return str(violation)
        return None

    def _first_frame(self, world: Steering) -> Frame:
        site = self._body.site
        receiver: list[Value] = [] if self._body.member.is_static() else [Instance(site.owner, [])]
        frame = Frame(self._body, self.max_stack, self._max_locals)
        frame.receive(receiver + [world.arbitrary(parameter) for parameter in site.parameters])
        return frame

    def _follow(self, frame: Frame, world: Steering) -> None:
        patience: i64 = _PATIENCE
        while frame.result is None and patience > 0 and self._work < MAX_WORK:
            offset = self.offset = frame.instruction.offset
            mismatch = self._judge.mismatch(frame, self._inferred.get(offset))
            if mismatch is not None and offset not in self._unsettled:
                raise Violation(mismatch)
            if mismatch is not None or offset == self._fault_at:
                break
            patience -= 1
            world.is_first_visit = self._visited[offset] == 0
            if world.is_first_visit:
                self._visited[offset] = self._covered[offset] = 1
                is_call = frame.instruction.operation == op.JSR or frame.instruction.operation == op.JSR_W
                patience = max(patience, _PATIENCE_IN_SUBROUTINE if is_call else _PATIENCE)
                self._throw_to_handlers(frame, world)
                self._charge(len(frame.instruction.targets))
            self._charge(1)
            self.steps += 1
            if self._work >= MAX_WORK or not self._advance(frame, world):
                break
        self.peak = max(self.peak, frame.peak)

    def _advance(self, frame: Frame, world: Steering) -> bool:
        try:
            step(frame, world)
        except Thrown:
            return False
        return True

    def _throw_to_handlers(self, frame: Frame, world: Steering) -> None:
        self._work += len(self._body.handlers)
        for row, (start, end, target, catch_type) in enumerate(self._body.handlers):
            if start <= frame.instruction.offset < end and self._work < MAX_WORK:
                self._charge(2)
                if self._thrown_with[row] != frame.locals:
                    self._thrown_with[row] = frame.locals.copy()
                    world.fork_into_handler(frame, target, catch_type)

    def _charge(self, frames: i64) -> None:
        self._work += frames * (self.max_stack + self._max_locals + 16)


def _block_starts(body: Body) -> set[int]:
    starts = {0}
    for start, end, target, _ in body.handlers:
        starts.update([start, end, target])
    for instruction in body.instructions:
        if instruction.targets:
            starts.update([*instruction.targets, instruction.offset + instruction.length])
    return starts
