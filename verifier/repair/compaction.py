"""Renumbers the locals of each method that gains by it. Such a method loses its frames, which are then written anew."""

# uncompiled

import struct

from verifier.classfile import attributes
from verifier.classfile.model import ClassFile, Code, Member
from verifier.classfile.pool import Pool
from verifier.classfile.tables import Variable
from verifier.classfile.writer import AttributeDraft, CodeDraft, TooLargeError, counted, draft_code
from verifier.drivers.inference import infer_method
from verifier.findings.fault import Fault
from verifier.frames.lattice import blind
from verifier.repair import annotations
from verifier.repair.changes import SLOTS, SLOTS_KEPT, Change, Repair
from verifier.repair.editing import LARGEST_U2, ClassEditor, attributes_named, remove_frames
from verifier.repair.reslotting import Reslotting
from verifier.rules.state import MethodState
from verifier.slots.renumbering import Renumbering
from verifier.slots.webs import Webs

_VARIABLE_TABLES = (attributes.VARIABLES, attributes.VARIABLE_TYPES)
_UNDERSTOOD = {attributes.LINE_NUMBERS, attributes.STACK_MAP, *_VARIABLE_TABLES, *annotations.NAMES}
_LINE = struct.Struct(">2H")
_VARIABLE = struct.Struct(">5H")


def compact_locals(cls: ClassFile) -> Repair:
    repair, editor = Repair(cls), ClassEditor(cls)
    for method in cls.methods:
        if method.code is None or method.code.max_locals == method.argument_slots():
            continue
        try:
            draft = _compacted(cls, method, method.code)
        except (Fault, TooLargeError) as error:
            repair.notes.append(Change(method.label(), SLOTS_KEPT, f"slots not renumbered: {error}"))
            continue
        if draft is not None:
            editor.replace_code(method.code, draft)
            repair.notes.append(Change(method.label(), SLOTS, "slots renumbered"))
    repair.cls = editor.finish()
    return repair


def _compacted(cls: ClassFile, method: Member, code: Code) -> CodeDraft | None:
    state = MethodState(cls, method, blind(cls.dialect.for_inference()))
    renumbering = Renumbering(Webs(infer_method(state)))
    if renumbering.max_locals >= code.max_locals:
        return None
    pool, reslotting = cls.pool, Reslotting(code, renumbering.slots)
    draft = draft_code(pool, code)
    if reslotting.has_moved and any(pool.utf8(each.name_index) not in _UNDERSTOOD for each in draft.attributes):
        raise TooLargeError("the code would grow, and an unknown attribute may hold offsets into it")
    draft.max_locals, draft.code = renumbering.max_locals, reslotting.code
    draft.handlers = [
        row._replace(
            start=reslotting.moved(row.start), end=reslotting.moved(row.end), target=reslotting.moved(row.target)
        )
        for row in draft.handlers
    ]
    if cls.dialect.reads_frames:
        remove_frames(pool, draft)
    for table in attributes_named(pool, draft, attributes.LINE_NUMBERS):
        table.body = counted([_LINE.pack(reslotting.moved(at), line) for at, line in _LINE.iter_unpack(table.body[2:])])
    for name in _VARIABLE_TABLES:
        _move_variables(pool, attributes_named(pool, draft, name), renumbering, reslotting)
    _move_annotations(annotations.TypeAnnotations(pool, draft), renumbering, reslotting)
    return draft


def _moved(rows: list[Variable], renumbering: Renumbering, reslotting: Reslotting) -> list[list[Variable]]:
    return [
        [
            row._replace(start=reslotting.moved(start), end=reslotting.moved(end), slot=slot)
            for start, end, slot in placements
        ]
        for row, placements in zip(rows, renumbering.placements(rows), strict=True)
    ]


def _move_variables(pool: Pool, tables: list[AttributeDraft], renumbering: Renumbering, reslotting: Reslotting) -> None:
    """Overlapping rows of one name can shrink to the same row, which the JVM would refuse."""
    seen = set()
    for table in tables:
        if len(table.body) % _VARIABLE.size != 2:
            continue  # Before version 49, the JVM does not read a LocalVariableTypeTable.
        rows = list(_VARIABLE.iter_unpack(table.body[2:]))
        old = [Variable(start, start + length, slot, "", _text(pool, type)) for start, length, _, type, slot in rows]
        packed = []
        for (_, _, name, type, _), parts in zip(rows, _moved(old, renumbering, reslotting), strict=True):
            for part in parts:
                if (key := (part.start, part.end, part.slot, name)) not in seen:
                    seen.add(key)
                    packed.append(_VARIABLE.pack(part.start, part.end - part.start, name, type, part.slot))
        _check_rows(len(packed))
        table.body = counted(packed)


def _text(pool: Pool, index: int) -> str:
    pool.utf8(index, "a local variable's type")
    return pool.text(index)


def _move_annotations(table: annotations.TypeAnnotations, renumbering: Renumbering, reslotting: Reslotting) -> None:
    for annotation in table.of_kind(annotations.INSTRUCTION):
        annotation.place = reslotting.moved(annotation.place)
    on_variables = table.of_kind(annotations.VARIABLE)
    if on_variables:
        moved = iter(_moved([row for each in on_variables for row in each.variables], renumbering, reslotting))
        for annotation in on_variables:
            annotation.variables = [part for _ in annotation.variables for part in next(moved)]
            annotation.is_dropped = not annotation.variables
            _check_rows(len(annotation.variables))
    table.store()


def _check_rows(count: int) -> None:
    if count > LARGEST_U2:
        raise TooLargeError("a table of variables would have too many rows")
