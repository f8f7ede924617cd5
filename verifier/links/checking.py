"""Links one class, by a walk over its constant pool: verification has noted how the code uses each entry."""

from typing import Final, final

from mypy_extensions import i64

from verifier.classfile import access, uses
from verifier.classfile import pool as tags
from verifier.classfile.pool import only
from verifier.classfile.uses import Use
from verifier.links.caller import Caller
from verifier.links.constants import ConstantLinker
from verifier.links.faults import LinkFault
from verifier.links.inheritance import check_inheritance
from verifier.links.permissions import check_class
from verifier.links.references import link_class, link_field, link_method

_LITERALS: Final = only(tags.STRING) | only(tags.INTEGER) | only(tags.FLOAT) | only(tags.LONG) | only(tags.DOUBLE)


@final
class LinkFaults:
    """`references` are keyed by `reference_key`. `unmet` are the inherited methods that have no body to run."""

    def __init__(self, references: dict[int, LinkFault], unmet: list[LinkFault]) -> None:
        self.references: Final = references
        self.unmet: Final = unmet


def reference_key(index: i64, use: Use) -> i64:
    return index * uses.COUNT + use


def link(caller: Caller) -> LinkFaults | None:
    """Of a class whose methods have all just been verified. Raises a Fault past the limit on work."""
    caller.resolver.budget.grant(caller.pool.count)
    references = _link_references(caller)
    _link_catch_types(caller, references)
    is_concrete = caller.cls.flags & (access.ABSTRACT | access.INTERFACE) == 0
    unmet = check_inheritance(caller) if is_concrete and caller.is_whole else []
    return LinkFaults(references, unmet) if references or unmet else None


def _link_catch_types(caller: Caller, faults: dict[int, LinkFault]) -> None:
    """Verification has loaded them, and told of any that does not load. It does not ask who may use them."""
    for method in caller.cls.methods:
        code = method.code
        if code is not None:
            for row in range(code.handler_count):
                index = code.catch_type(row)
                if index != 0:
                    target = caller.resolver.target(caller.pool.class_name(index))
                    fault = check_class(caller, target) if target.fault is None else None
                    if fault is not None:
                        message = f"this handler's catch type {fault.message}"
                        caught = LinkFault(fault.rule, message, fault.target, holder=fault.holder, use=uses.CATCH)
                        faults[reference_key(index, uses.CATCH)] = caught


def _link_references(caller: Caller) -> dict[int, LinkFault]:
    pool = caller.pool
    faults: dict[int, LinkFault] = {}
    constants: ConstantLinker | None = None
    for index in range(1, pool.count):
        remaining = pool.uses(index)
        use: Use = 0
        while remaining != 0:
            while remaining >> use & 1 == 0:
                use += 1
            remaining &= remaining - 1
            tag, fault = pool.tag(index), None
            if tag == tags.METHODREF or tag == tags.INTERFACE_METHODREF:
                fault = link_method(caller, index, use)
            elif tag == tags.FIELDREF:
                fault = link_field(caller, index, use)
            elif tag == tags.CLASS:
                fault = link_class(caller, index, use)
            elif not pool.holds(index, _LITERALS):
                constants = constants or ConstantLinker(caller)
                fault = constants.link(index)
            if fault is not None:
                faults[reference_key(index, use)] = fault
    return faults
