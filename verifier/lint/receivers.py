"""Interface calls on an object that cannot have the interface. The verifier takes any object for any interface."""

# uncompiled

import re
from collections.abc import Iterator

from verifier.classfile import access, names
from verifier.classfile import opcodes as op
from verifier.classfile.decoder import Instruction, index_at, opcode_at
from verifier.classfile.model import Code, Member
from verifier.classfile.pool import Pool
from verifier.classfile.symbols import Symbol
from verifier.findings.records import WARNING, Finding
from verifier.flow.graph import ControlFlow
from verifier.frames import types
from verifier.frames.frame import Frame
from verifier.links.bootstraps.conversions import is_subtype
from verifier.links.bootstraps.descriptors import type_named
from verifier.links.faults import spell
from verifier.lint.linted import Linted
from verifier.lint.values import MADE, Holdings, Identity, IdentityFlow

# The opcode, then its index, its count and a zero. Matches may overlap.
_INTERFACE_CALL = re.compile(b"%c(?=..[^\0]\0)" % op.INVOKEINTERFACE, re.DOTALL)


def receivers_lacking_interface(linted: Linted) -> Iterator[Finding]:
    """Types alone clear nearly every call. Identities then tell whether the class of the rest is certain."""
    for method in linted.methods_matching(_INTERFACE_CALL):
        frames: dict[int, Frame] = {}
        flow = linted.inferred(method, frames)
        if flow is None or not (suspects := dict(_suspects(linted, flow.code, frames))):
            continue
        receivers = _Receivers(linted.cls.pool, method, flow)
        receivers.run()
        for offset, name in suspects.items():
            value = receivers.at.get(offset)
            if value is not None and value not in receivers.tested and _is_exact(linted, flow.code, value, name):
                interface = spell(linted.cls.pool.owner(index_at(flow.code, offset)))
                why = f"the receiver is a {spell(name)}, which does not implement {interface}"
                message, line = f"{why}; the call throws IncompatibleClassChangeError", linted.line_at(method, offset)
                yield Finding("receiver-lacks-interface", WARNING, message, method.label(), offset, line)


def _suspects(linted: Linted, code: Code, frames: dict[int, Frame]) -> Iterator[tuple[int, Symbol]]:
    """The offset of each call whose receiver has a type without the interface, and that type."""
    pool, resolver = linted.cls.pool, linted.resolver
    for match in _INTERFACE_CALL.finditer(code.data, code.start, code.start + code.length):
        if (offset := match.start() - code.start) in frames:
            reference, stack = index_at(code, offset), frames[offset].stack
            type = stack[len(stack) - 1 - names.argument_slots(pool.descriptor(reference))]
            owner = pool.owner(reference)
            if type != owner and types.is_named(type) and not types.is_unknown(type):
                is_class = resolver.target(type).fault is None and not resolver.target(type).is_interface
                if is_class and resolver.target(owner).is_interface:
                    if not is_subtype(resolver, type_named(type), type_named(owner)):
                        yield offset, type


def _is_exact(linted: Linted, code: Code, value: Identity, name: Symbol) -> bool:
    """Whether no subclass, which might have the interface, can stand behind the type."""
    if value.provenance == MADE and opcode_at(code, value.place) == op.NEW:
        return linted.cls.pool.class_name(index_at(code, value.place)) == name
    is_final = linted.resolver.target(name).cls.header.flags & access.FINAL != 0
    return names.is_array(name) or is_final


class _Receivers(IdentityFlow):
    """`at` has the receiver of each interface call. A value that is `tested` with instanceof may never get there."""

    def __init__(self, pool: Pool, method: Member, flow: ControlFlow) -> None:
        super().__init__(pool, method, flow)
        self.at: dict[int, Identity] = {}
        self.tested: set[Identity] = set()

    def execute(self, instruction: Instruction, holdings: Holdings) -> None:
        if instruction.opcode == op.INVOKEINTERFACE:
            above = names.argument_slots(self.pool.descriptor(instruction.operand))
            self.at[instruction.offset] = holdings.stack[-1 - above]
        elif instruction.opcode == op.INSTANCEOF:
            self.tested.add(holdings.stack[-1])
        super().execute(instruction, holdings)
