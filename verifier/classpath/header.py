"""What other classes need to know of a class: its place in the hierarchy, and its members' flags."""

from typing import Final, final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr, u8

from verifier.classfile import access
from verifier.classfile.binary import u1
from verifier.classfile.model import ClassFile
from verifier.classfile.symbols import Symbol
from verifier.findings.fault import Fault

ABSENT: Final = -1


@final
@mypyc_attr(acyclic=True)
class Header:
    """`fault` says why the class cannot be defined, whatever its supertypes are."""

    def __init__(self, name: Symbol, flags: i64 = 0, superclass: Symbol = 0) -> None:
        self.name: Final = name
        self.flags: Final = flags
        self.superclass: Final = superclass
        self.interfaces = vec[i64]()
        self.is_sealed = False
        self.permitted = vec[i64]()
        self.member_keys = vec[i64]()
        self.member_flags = b""  # The low byte of each, which has the visibility, static and final.
        self.fault: Fault | None = None

    def is_interface(self) -> bool:
        return self.flags & access.INTERFACE != 0

    def flags_of(self, key: i64) -> i64:
        """Of the field or method declared here with this name and descriptor, or ABSENT."""
        for position in range(len(self.member_keys)):
            if self.member_keys[position] == key:
                return u1(self.member_flags, position)
        return ABSENT


def broken_header(name: Symbol, fault: Fault) -> Header:
    header = Header(name)
    header.fault = fault
    return header


def header_of(cls: ClassFile, checks_limits: bool = True) -> Header:
    header = Header(cls.name, cls.flags, cls.superclass)
    header.interfaces = cls.interfaces
    header.is_sealed = cls.is_sealed
    header.permitted = cls.permitted
    header.member_keys = cls.member_keys[:]  # Without the room that it kept for growing.
    flags = BytesWriter()
    for field in cls.fields:
        flags.append(u8(field.flags & 0xFF))
    for method in cls.methods:
        flags.append(u8(method.flags & 0xFF))
        fault, code = method.fault, method.code
        if checks_limits and code is not None and max(method.argument_slots(), code.debug_slots) > code.max_locals:
            fault = Fault("max-locals-too-small", "its arguments or named variables do not fit max_locals")
        if fault is not None and header.fault is None:
            header.fault = Fault(fault.rule, f"{method.label()}: {fault.message}")
    header.member_flags = flags.getvalue()
    return header
