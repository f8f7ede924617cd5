"""Finds a lambda that links, but implements no abstract method of its interface. The factory never looks."""

# uncompiled

from verifier.classfile import access
from verifier.classfile.header import ABSENT
from verifier.classfile.symbols import OBJECT, name_in
from verifier.findings.budgets import STEPS_PER_UNCOMPILED_ITEM
from verifier.findings.traits import LAMBDA_LACKS_METHOD
from verifier.links.bootstraps.lambdas import LambdaSite
from verifier.links.faults import LinkFault, spell, spell_key, spell_member
from verifier.links.members import all_interfaces
from verifier.links.resolver import Resolver, Target
from verifier.links.selection import InterfaceMethods, defaults_among


def check_implements_something(site: LambdaSite) -> LinkFault | None:
    resolver = site.call.resolver
    interfaces = [site.interface(number) for number in range(1 + site.marker_count)]
    if any(interface.fault is not None for interface in interfaces):
        return None
    abstract = {key: interface for interface in interfaces for key in _abstract_methods(resolver, interface)}
    if not abstract or any(site.method_key(number) in abstract for number in range(1 + site.bridge_count)):
        return None
    own = site.method_key(0)
    meant = min(abstract, key=lambda key: name_in(key) != name_in(own))
    interface = abstract[meant]
    if name_in(meant) == name_in(own):
        advice = "the first static argument must be that erased descriptor"
    else:
        advice = "the call site must have that name"
    message = f"the lambda implements {spell_key(own)}, but what {spell(interface.name)} needs is {spell_key(meant)}"
    target = spell_member(interface.name, own)
    return LinkFault(LAMBDA_LACKS_METHOD, f"{message}; {advice}", target, holder=interface.cls)


def _abstract_methods(resolver: Resolver, interface: Target) -> list[int]:
    """Those that neither a default method nor Object implements."""
    family = [interface.cls, *all_interfaces(resolver, interface.cls)]
    resolver.budget.charge(STEPS_PER_UNCOMPILED_ITEM * sum(len(each.header.member_keys) for each in family))
    of_object, inherited = resolver.target(OBJECT).cls.header, InterfaceMethods(resolver, interface.cls)

    def lacks_body(key: int) -> bool:
        if of_object.flags_of(key) != ABSENT and of_object.flags_of(key) & access.PUBLIC:
            return False
        own = interface.cls.header.flags_of(key)
        return own & access.ABSTRACT != 0 if own != ABSENT else not defaults_among(inherited.most_specific(key), key)

    return [
        key
        for each in family
        for position, key in enumerate(each.header.member_keys)
        if each.header.flags_at(position) & access.ABSTRACT and lacks_body(key)
    ]
