"""Finds what uses a faulty constant, since that is what the class's writer must mend."""

# uncompiled

from collections.abc import Iterator
from contextlib import suppress

from verifier.classfile import attributes, optable
from verifier.classfile import pool as tags
from verifier.classfile.binary import u2
from verifier.classfile.damage.anatomy import ATTRIBUTE_HEAD, Anatomy, Part
from verifier.classfile.decoder import decode
from verifier.findings.fault import Fault

# Which two-byte words of an attribute are indices of constants.
_INDICES = {
    attributes.CONSTANT_VALUE: [slice(None)],
    attributes.ENCLOSING_METHOD: [slice(None)],
    attributes.NEST_HOST: [slice(None)],
    attributes.EXCEPTIONS: [slice(1, None)],
    attributes.NEST_MEMBERS: [slice(1, None)],
    attributes.PERMITTED_SUBCLASSES: [slice(1, None)],
    attributes.INNER_CLASSES: [slice(1, None, 4), slice(2, None, 4)],
}


def first_user(anatomy: Anatomy, index: int) -> str | None:
    """It may use the constant by way of a member reference."""
    pool, wanted = anatomy.pool, {index}
    for each in anatomy.constants():
        is_member = tags.FIELDREF <= pool.tag(each) <= tags.INTERFACE_METHODREF
        is_dynamic = pool.tag(each) in (tags.DYNAMIC, tags.INVOKE_DYNAMIC)
        if (is_member and pool.first(each) == index) or ((is_member or is_dynamic) and pool.second(each) == index):
            wanted.add(each)
    for part in anatomy.parts:
        with suppress(Fault, IndexError):
            for user in _uses(anatomy, part, wanted):
                return user
    return None


def _uses(anatomy: Anatomy, part: Part, wanted: set[int]) -> Iterator[str]:
    if part.name in _INDICES:
        words = [u2(anatomy.data, at) for at in range(part.start + ATTRIBUTE_HEAD, part.end - 1, 2)]
        if any(wanted.intersection(words[column]) for column in _INDICES[part.name]):
            yield part.words
    elif part.name == attributes.CODE and (code := anatomy.code_in(part)).handlers_at <= part.end:
        for each in decode(code):
            names_constant = optable.POOL_BYTE <= optable.encoding_of(each.opcode) <= optable.POOL_AND_DIMENSIONS
            if names_constant and each.operand in wanted:
                yield f"{part.words}, at offset {each.offset}"
