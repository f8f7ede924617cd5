"""Digests of code that could not be checked, by which a baseline tells that it is still the same."""

# uncompiled

import hashlib
from functools import cache, partial

from verifier.classfile import optable
from verifier.classfile.decoder import decode
from verifier.classfile.describing import describe_constant
from verifier.classfile.model import ClassFile, Member
from verifier.classfile.pool import Pool
from verifier.findings.fault import Fault


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


class Digests:
    """A method's stays the same while other methods, line numbers and the order of the constants change."""

    def __init__(self, cls: ClassFile) -> None:
        self.whole = digest_of(cls.data)
        self._constant = cache(partial(_constant_digest, cls.pool))

    def of(self, method: Member) -> str:
        code = method.code
        if code is None:
            return self.whole
        parts: list[object] = [method.flags, code.max_stack, code.max_locals, code.frames_end - code.frames_at]
        parts += [(row.start, row.end, row.target, self._constant(row.catch_type)) for row in code.handlers()]
        try:
            for each in decode(code):
                raw = code.data[code.start + each.offset : code.start + each.offset + each.length]
                names_constant = optable.POOL_BYTE <= optable.encoding_of(each.opcode) <= optable.POOL_AND_DIMENSIONS
                parts.append((raw[0], self._constant(each.operand), raw[3:]) if names_constant else raw)
        except Fault:
            return self.whole
        return digest_of(ascii(parts).encode())


def _constant_digest(pool: Pool, index: int) -> str:
    return digest_of(ascii((pool.tag(index), describe_constant(pool, index))).encode())
