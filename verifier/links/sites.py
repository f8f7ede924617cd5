"""Finds the instructions at which the faults of a class would strike."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from verifier.classfile import optable
from verifier.classfile.decoder import index_at, instruction_length, opcode_at
from verifier.classfile.intmap import zeros
from verifier.classfile.model import ClassFile, Code, Member
from verifier.classfile.symbols import symbol_of
from verifier.classfile.uses import CATCH, use_by
from verifier.links.checking import reference_key
from verifier.links.faults import LinkFault

_LINKAGE_ERROR: Final = "LinkageError"
_INCOMPATIBLE: Final = "IncompatibleClassChangeError"
# The superclass of each error of java/lang that linking throws.
_SUPERCLASSES: Final = {
    "AbstractMethodError": _INCOMPATIBLE,
    "BootstrapMethodError": _LINKAGE_ERROR,
    "ClassCircularityError": _LINKAGE_ERROR,
    "ClassFormatError": _LINKAGE_ERROR,
    "IllegalAccessError": _INCOMPATIBLE,
    _INCOMPATIBLE: _LINKAGE_ERROR,
    "InstantiationError": _INCOMPATIBLE,
    "NoClassDefFoundError": _LINKAGE_ERROR,
    "NoSuchFieldError": _INCOMPATIBLE,
    "NoSuchMethodError": _INCOMPATIBLE,
    "UnsupportedClassVersionError": "ClassFormatError",
    "VerifyError": _LINKAGE_ERROR,
}


@final
class FailingSite:
    """It `is_guarded` if a handler over it catches the error by name. `finally` and Throwable only rethrow."""

    def __init__(self, method: Member, offset: i64, fault: LinkFault, *, is_guarded: bool) -> None:
        self.method: Final = method
        self.offset: Final = offset
        self.fault: Final = fault
        self.is_guarded: Final = is_guarded


def sites_of(cls: ClassFile, faults: dict[int, LinkFault]) -> list[FailingSite]:
    """`faults` are keyed by `reference_key`."""
    sites: list[FailingSite] = []
    if faults:
        fails = zeros(cls.pool.count)
        for key in faults:
            fails[key // reference_key(1, 0)] = 1
        for method in cls.methods:
            if method.code is not None:
                _add_sites(cls, method, method.code, faults, fails, sites)
    return sites


def _add_sites(
    cls: ClassFile, method: Member, code: Code, faults: dict[int, LinkFault], fails: vec[i64], sites: list[FailingSite]
) -> None:
    guards = _Guards(cls, code)
    offset: i64 = 0
    while offset < code.length:
        opcode = opcode_at(code, offset)
        if optable.POOL_BYTE <= optable.encoding_of(opcode) <= optable.POOL_AND_DIMENSIONS:
            index = index_at(code, offset)
            fault = faults.get(reference_key(index, use_by(opcode, method.name))) if fails[index] else None
            if fault is not None:
                sites.append(FailingSite(method, offset, fault, is_guarded=guards.cover(offset, fault)))
        offset += instruction_length(code, offset)
    # The JVM throws the error of a catch type from the handler's first instruction.
    caught: set[int] = set()
    for row in range(code.handler_count):
        offset, index = code.handler_target(row), code.catch_type(row)
        fault = faults.get(reference_key(index, CATCH)) if fails[index] else None
        if fault is not None and offset not in caught:
            caught.add(offset)
            sites.append(FailingSite(method, offset, fault, is_guarded=guards.cover(offset, fault)))


@final
class _Guards:
    """For each error, a byte for each offset of a method: there may be thousands of both sites and handlers."""

    def __init__(self, cls: ClassFile, code: Code) -> None:
        self._cls: Final = cls
        self._code: Final = code
        self._covered: Final[dict[str, bytes]] = {}

    def cover(self, offset: i64, fault: LinkFault) -> bool:
        if self._code.handler_count == 0:
            return False
        error = fault.throws or ""
        if error not in self._covered:
            self._covered[error] = self._offsets_that_catch(error)
        return self._covered[error][offset] != 0

    def _offsets_that_catch(self, error: str) -> bytes:
        code, catchers = self._code, _catchers_of(error)
        changes = zeros(code.length + 1)
        for row in range(code.handler_count):
            if code.catch_type(row) != 0 and self._cls.pool.class_name(code.catch_type(row)) in catchers:
                changes[code.handler_start(row)] += 1
                changes[code.handler_end(row)] -= 1
        covered = bytearray(code.length)
        handlers: i64 = 0
        for offset in range(code.length):
            handlers += changes[offset]
            if handlers > 0:
                covered[offset] = 1
        return bytes(covered)


def _catchers_of(error: str) -> vec[i64]:
    errors = [error] if error in _SUPERCLASSES or error == _LINKAGE_ERROR else []
    while errors and errors[-1] in _SUPERCLASSES:
        errors.append(_SUPERCLASSES[errors[-1]])
    return vec[i64]([symbol_of(f"java/lang/{name}") for name in errors])
