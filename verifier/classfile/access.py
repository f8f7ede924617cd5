"""Access flags, and the combinations that the JVM refuses (JVMS 4.1, 4.5, 4.6)."""

from typing import Final

from mypy_extensions import i64

from verifier.classfile.versions import JAVA_5, JAVA_6, JAVA_8, JAVA_9, JAVA_17
from verifier.findings.fault import Fault

PUBLIC: Final = 0x0001
PRIVATE: Final = 0x0002
PROTECTED: Final = 0x0004
STATIC: Final = 0x0008
FINAL: Final = 0x0010
SUPER: Final = 0x0020
SYNCHRONIZED: Final = 0x0020
VOLATILE: Final = 0x0040
BRIDGE: Final = 0x0040
TRANSIENT: Final = 0x0080
VARARGS: Final = 0x0080
NATIVE: Final = 0x0100
INTERFACE: Final = 0x0200
ABSTRACT: Final = 0x0400
STRICT: Final = 0x0800
SYNTHETIC: Final = 0x1000
ANNOTATION: Final = 0x2000
ENUM: Final = 0x4000
MODULE: Final = 0x8000

_COMMON: Final = {"public": PUBLIC, "private": PRIVATE, "protected": PROTECTED, "static": STATIC,
                  "final": FINAL, "synthetic": SYNTHETIC}  # fmt: skip
CLASS_FLAGS: Final = _COMMON | {"super": SUPER, "interface": INTERFACE, "abstract": ABSTRACT,
                                "annotation": ANNOTATION, "enum": ENUM, "module": MODULE}  # fmt: skip
FIELD_FLAGS: Final = _COMMON | {"volatile": VOLATILE, "transient": TRANSIENT, "enum": ENUM}
METHOD_FLAGS: Final = _COMMON | {"synchronized": SYNCHRONIZED, "bridge": BRIDGE, "varargs": VARARGS,
                                 "native": NATIVE, "abstract": ABSTRACT, "strict": STRICT}  # fmt: skip


def check_class(flags: i64, major: i64) -> None:
    if flags & MODULE and major >= JAVA_9:
        raise Fault("module-as-class", "ACC_MODULE marks a module descriptor, which cannot be a class")
    modern = major >= JAVA_5
    if flags & INTERFACE:
        required = ABSTRACT if major >= JAVA_6 else 0
        _demand(flags, required, FINAL | (SUPER | ENUM if modern else 0), "an interface", CLASS_FLAGS)
        return
    _demand(flags, 0, ANNOTATION if modern else 0, "a class", CLASS_FLAGS)
    if flags & ABSTRACT:
        _demand(flags, 0, FINAL, "an abstract class", CLASS_FLAGS)


def check_field(flags: i64, major: i64, *, in_interface: bool) -> None:
    if in_interface:
        forbidden = PRIVATE | PROTECTED | VOLATILE | TRANSIENT | (ENUM if major >= JAVA_5 else 0)
        _demand(flags, PUBLIC | STATIC | FINAL, forbidden, "a field of an interface", FIELD_FLAGS)
        return
    _check_visibility(flags)
    if flags & FINAL:
        _demand(flags, 0, VOLATILE, "a final field", FIELD_FLAGS)


def check_method(flags: i64, major: i64, *, in_interface: bool, is_constructor: bool) -> None:
    modern = major >= JAVA_5
    if in_interface and major < JAVA_8:
        forbidden = STATIC | FINAL | NATIVE | (PRIVATE | PROTECTED | SYNCHRONIZED | STRICT if modern else 0)
        _demand(flags, PUBLIC | ABSTRACT, forbidden, "an interface method before version 52", METHOD_FLAGS)
        return
    _check_visibility(flags)
    if in_interface:
        required = 0 if flags & PRIVATE else PUBLIC
        forbidden = PROTECTED | FINAL | NATIVE | SYNCHRONIZED
        _demand(flags, required, forbidden, "an interface method", METHOD_FLAGS)
    if is_constructor:
        forbidden = STATIC | FINAL | SYNCHRONIZED | NATIVE | ABSTRACT | (BRIDGE if modern else 0)
        _demand(flags, 0, forbidden, "a constructor", METHOD_FLAGS)
    if flags & ABSTRACT:
        forbidden = FINAL | NATIVE | PRIVATE | STATIC
        if modern:
            forbidden |= SYNCHRONIZED | (STRICT if major < JAVA_17 else 0)
        _demand(flags, 0, forbidden, "an abstract method", METHOD_FLAGS)


def _check_visibility(flags: i64) -> None:
    visibility = flags & (PUBLIC | PRIVATE | PROTECTED)
    if visibility & visibility - 1:
        raise Fault("bad-flags", f"a member cannot be {_spell(visibility, _COMMON)} at once")


def _demand(flags: i64, required: i64, forbidden: i64, subject: str, names: dict[str, int]) -> None:
    if flags & forbidden:
        raise Fault("bad-flags", f"{subject} cannot be {_spell(flags & forbidden, names)}")
    if required & ~flags:
        raise Fault("bad-flags", f"{subject} must be {_spell(required & ~flags, names)}")


def _spell(flags: int, names: dict[str, int]) -> str:
    return " and ".join([name for name, flag in names.items() if flags & flag])
