"""Sets the limits of a class, and writes frames for the methods whose own are missing or wrong."""

from typing import Final, final

from verifier.classfile.attributes import STACK_MAP
from verifier.classfile.model import ClassFile, Member
from verifier.classfile.symbols import bytes_of
from verifier.classfile.writer import AttributeDraft, TooLargeError, draft_code
from verifier.drivers.choice import check_all, checked
from verifier.drivers.inference import Inference
from verifier.drivers.limits import measure
from verifier.findings.fault import Fault
from verifier.findings.traits import MISSING_FRAME
from verifier.flow.graph import ControlFlow
from verifier.frames.extent import BY_FRAME
from verifier.frames.lattice import Lattice, blind
from verifier.loading.loader import Loader
from verifier.repair.changes import DEAD_CODE, Change, Obstacle, Repair
from verifier.repair.dead_code import neutralise
from verifier.repair.editing import ClassEditor, declarable, remove_frames
from verifier.repair.frame_tables import TableEncoder, frames_needed, has_join
from verifier.repair.joins import settle_joins
from verifier.rules.state import MethodState
from verifier.slots.holding import Ranges

_STACK_MAP_NAME: Final = bytes_of(STACK_MAP)


def set_limits(cls: ClassFile) -> Repair:
    return _with_limits(cls, measure(cls))


def set_checked_limits(cls: ClassFile) -> Repair:
    """What the declared frames need. In version 50 that can be more, and spares the class the old verifier."""
    return _with_limits(cls, check_all(cls, blind(cls.dialect)))


def _with_limits(cls: ClassFile, states: list[MethodState]) -> Repair:
    editor = ClassEditor(cls)
    for state in states:
        editor.set_limits(state)
    return Repair(editor.finish())


def write_frames(cls: ClassFile, lattice: Lattice, loader: Loader, keeps_doubtful: bool = True) -> Repair:
    """Also sets the limits. A table is doubtful if checking it needs a missing class."""
    repair = Repair(cls)
    _Framing(repair, lattice, loader).run(keeps_doubtful)
    if repair.notes and not repair.obstacles:
        # The code that is now gone may have set a limit.
        _Framing(repair, lattice, loader).run(True)
    return repair


def _dead_ranges(inference: Inference) -> Ranges:
    if None not in inference.entries:
        return []
    from verifier.flow.algorithms import dead_ranges, reachable

    return dead_ranges(inference.flow, reachable(inference.flow))


@final
class _Framing:
    def __init__(self, repair: Repair, lattice: Lattice, loader: Loader) -> None:
        self._repair: Final = repair
        self._cls: Final = repair.cls
        self._lattice: Final = lattice
        self._loader: Final = loader
        self._editor: Final = ClassEditor(repair.cls)
        self._encoder: Final = TableEncoder(self._editor.pool)

    def run(self, keeps_doubtful: bool) -> None:
        for method in self._cls.methods:
            if method.code is not None:
                state = checked(self._cls, method, self._lattice)
                if state.fault is None and (keeps_doubtful or state.doubts is None):
                    self._editor.set_limits(state)
                    self._repair.kept_doubtful_table |= state.doubts is not None and method.code.frames_end > 0
                else:
                    self._reframe(method)
        self._repair.cls = self._editor.finish()

    def _reframe(self, method: Member) -> None:
        """Inference runs without the hierarchy, which only marks where classes meet; few methods have such joins."""
        state = MethodState(self._cls, method, blind(self._cls.dialect))
        try:
            self._write(state)
        except Fault as fault:
            state.fail(fault)
        except TooLargeError as error:
            state.fail(Fault(MISSING_FRAME, f"no frames fit: {error}"))
        if state.fault is not None:
            self._repair.obstacles.append(Obstacle(self._cls, method, state.fault))

    def _write(self, state: MethodState) -> None:
        pool, code = state.pool, state.code
        state.enter()
        initial = state.keep()
        inference = Inference(state, ControlFlow(code))
        inference.run()
        dead = _dead_ranges(inference)
        frames = frames_needed(inference, dead)
        if has_join(frames) and not settle_joins(inference, frames, initial, self._lattice, self._loader, self._repair):
            self._editor.set_limits(state)
            return
        if dead:
            state.reserve_stack(1, BY_FRAME, dead[0][0])
        draft = draft_code(pool, code)
        draft.max_stack, draft.max_locals = declarable(state.stack_use), declarable(state.locals_use)
        remove_frames(pool, draft)
        for start, end in neutralise(pool, draft, dead) if dead else []:
            message = f"unreachable code from {start} to {end} now only throws"
            self._repair.notes.append(Change(state.method.label(), DEAD_CODE, message))
        if frames:
            name = self._editor.pool.utf8(_STACK_MAP_NAME)
            draft.attributes.append(AttributeDraft(name, self._encoder.encode(initial, frames)))
        self._editor.replace_code(code, draft)
