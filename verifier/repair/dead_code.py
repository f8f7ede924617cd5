"""Unreachable code needs frames, but has none to infer. It becomes `nop`s and an `athrow`, at the same offsets."""

from bisect import bisect_right

from verifier.classfile import opcodes as op
from verifier.classfile.model import Handler
from verifier.classfile.pool import Pool
from verifier.classfile.writer import CodeDraft, TooLargeError
from verifier.repair.annotations import CATCH, INSTRUCTION, TypeAnnotations
from verifier.repair.editing import LARGEST_U2
from verifier.slots.holding import Ranges


def neutralise(pool: Pool, draft: CodeDraft, dead: Ranges) -> Ranges:
    """Gives the ranges that this changed: another tool may have done the same before."""
    code = bytearray(draft.code)
    for start, end in dead:
        code[start:end] = bytes([op.NOP]) * (end - start - 1) + bytes([op.ATHROW])
    ends, old_code, old_handlers = [end for _, end in dead], draft.code, draft.handlers
    draft.code = bytes(code)
    _cut_handlers(pool, draft, dead, ends)
    is_cut = draft.handlers != old_handlers
    return [(start, end) for start, end in dead if is_cut or old_code[start:end] != draft.code[start:end]]


def _cut_handlers(pool: Pool, draft: CodeDraft, dead: Ranges, ends: list[int]) -> None:
    """Type annotations follow their rows, and go with the code that they were on."""
    handlers: list[Handler] = []
    new_rows: dict[int, int] = {}
    for row, handler in enumerate(draft.handlers):
        for start, end in _live_parts(handler.start, handler.end, dead, ends):
            new_rows.setdefault(row, len(handlers))
            handlers.append(Handler(start, end, handler.target, handler.catch_type))
        if len(handlers) > LARGEST_U2:
            raise TooLargeError("without the unreachable code, the exception table has too many rows")
    draft.handlers = handlers
    annotations = TypeAnnotations(pool, draft)
    for annotation in annotations.of_kind(CATCH):
        annotation.is_dropped = annotation.place not in new_rows
        annotation.place = new_rows.get(annotation.place, 0)
    for annotation in annotations.of_kind(INSTRUCTION):
        annotation.is_dropped = not _live_parts(annotation.place, annotation.place + 1, dead, ends)
    annotations.store()


def _live_parts(start: int, end: int, dead: Ranges, ends: list[int]) -> Ranges:
    parts: Ranges = []
    position = bisect_right(ends, start)
    while position < len(dead) and dead[position][0] < end:
        if start < dead[position][0]:
            parts.append((start, dead[position][0]))
        start = ends[position]
        position += 1
    return [*parts, (start, end)] if start < end else parts
