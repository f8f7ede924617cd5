"""Shorter forms of types, instructions and signatures, for where room is scarce."""

import re
from collections import Counter
from collections.abc import Iterable

from verifier.classfile.describing import describe_descriptor
from verifier.report.fitting import ELLIPSIS, clipped, clipped_at_start
from verifier.report.terminal import printable, width_of

_PACKAGE = re.compile(r"(?<![^\s(])[^\s()]*/")
_NAMES_A_CLASS = re.compile(r"((?:get|put|invoke|new|anew|multi|check|instance)\w*) ([^(:]*)")
_DESCRIPTOR = re.compile(r"\[*(?:L[^;]*;|[A-Z])")
_LEAST_OWNER = 6


def short_types(types: Iterable[str]) -> dict[str, str]:
    """Each type without its package, unless another would then read the same."""
    short = {type: _PACKAGE.sub("", type) for type in types}
    uses = Counter(short.values())
    return {type: name if uses[name] == 1 else type for type, name in short.items()}


def brief_instruction(instruction: str, width: int) -> str:
    """Without package or descriptor. If that is still too wide, the class gives way before the member does."""
    named = _NAMES_A_CLASS.match(instruction)
    if named is None:
        return clipped(printable(instruction), width)
    mnemonic, operand = named.groups()
    if array := operand.startswith("[") and _DESCRIPTOR.match(operand):
        operand = describe_descriptor(array[0]) + operand[array.end() :]
    owner, dot, member = printable(_PACKAGE.sub("", operand)).rpartition(".")
    room = max(width - width_of(f"{mnemonic} {dot}{member}"), _LEAST_OWNER)
    if width_of(owner) > room and "$" in owner.strip("$"):
        owner = ELLIPSIS + owner[owner.rstrip("$").rindex("$") :]
    return f"{mnemonic} {clipped_at_start(owner, room)}{dot}{clipped(member, 2 * width)}"


def brief_signature(name: str, descriptor: str) -> str:
    """As in `run(long, String): int`."""
    *parameters, result = [_PACKAGE.sub("", describe_descriptor(each)) for each in _DESCRIPTOR.findall(descriptor)]
    return printable(f"{name}({', '.join(parameters)}): {result}")
