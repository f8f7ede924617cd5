"""One analysis of a method, kept in enough detail to be asked why."""

# uncompiled

from contextlib import suppress
from functools import cached_property

from verifier.classfile.decoder import Instruction, instruction_length, instruction_starts, opcode_at
from verifier.classfile.model import ClassFile, Member
from verifier.drivers.checking import check_method
from verifier.drivers.declared_frames import FIRST_FRAME, read_frames
from verifier.drivers.inference import Inference
from verifier.findings.fault import Fault
from verifier.findings.traits import LIMIT_EXCEEDED
from verifier.flow.graph import ControlFlow
from verifier.frames.frame import Frame
from verifier.frames.lattice import Lattice
from verifier.rules.dispatch import apply_rule
from verifier.rules.step import Step


class Trace:
    """`frames` holds the frame before each instruction that the driver reached. `step.fault` is where it stopped."""

    def __init__(self, cls: ClassFile, method: Member, lattice: Lattice, infer: bool) -> None:
        assert method.code is not None
        self.code = method.code
        self.is_inferred = infer
        self.frames: dict[int, Frame] = {}
        self.step = Step(cls, method, method.code, lattice)
        self.step.trace = self.frames
        self._scratch = Step(cls, method, method.code, lattice)
        try:
            if infer:
                self.step.enter()
                Inference(self.step, self.flow or ControlFlow(self.code)).run()
            else:
                check_method(self.step)
        except Fault as fault:
            self.step.fail(fault)

    @classmethod
    def again(cls, step: Step, infer: bool) -> "Trace":
        """With the driver that `verify_methods` chose for this step."""
        return cls(step.cls, step.method, step.lattice, infer or step.legacy)

    @property
    def gave_up(self) -> bool:
        return self.step.fault is not None and self.step.fault.rule == LIMIT_EXCEEDED

    @cached_property
    def flow(self) -> ControlFlow | None:
        """None for code that has no graph, such as a branch into the middle of an instruction."""
        with suppress(Fault):
            return ControlFlow(self.code)
        return None

    @cached_property
    def instructions(self) -> dict[int, Instruction]:
        """As far as the code can be decoded."""
        decoded, offset = {}, 0
        with suppress(Fault):
            while offset < self.code.length and offset + instruction_length(self.code, offset) <= self.code.length:
                decoded[offset] = Instruction(self.code, offset)
                offset += decoded[offset].length
        return decoded

    @cached_property
    def declared(self) -> dict[int, Frame]:
        """The frames of the StackMapTable, if the driver used them."""
        if not self.is_inferred:
            with suppress(Fault):
                step = Step(self.step.cls, self.step.method, self.code, self.step.lattice)
                step.enter()
                starts = instruction_starts(self.code)
                frames = read_frames(step, starts)
                return {at: frames[starts[at] - FIRST_FRAME] for at in self.instructions if starts[at] >= FIRST_FRAME}
        return {}

    @cached_property
    def entry(self) -> Frame:
        step = Step(self.step.cls, self.step.method, self.code, self.step.lattice)
        step.enter()
        return step.keep()

    def replay(self, offset: int, frame: Frame) -> Frame | Fault:
        """What the instruction makes of a frame, which need not be the one that it met."""
        step = self._scratch
        try:
            step.reserve_stack(len(frame.stack), "", offset)
            step.resume(frame)
            step.offset = offset
            apply_rule(step, opcode_at(self.code, offset))
            return step.keep()
        except Fault as fault:
            if fault.rule == LIMIT_EXCEEDED:
                raise
            return fault
        finally:
            step.note_doubts()

    def after(self, offset: int) -> Frame | None:
        frame = self.replay(offset, self.frames[offset]) if offset in self.frames else None
        return frame if isinstance(frame, Frame) else None
