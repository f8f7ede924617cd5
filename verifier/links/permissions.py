"""Who may use a class or member (JVMS 5.4.4)."""

from mypy_extensions import i64

from verifier.classfile import access
from verifier.classfile.symbols import NO_SYMBOL, Symbol
from verifier.classfile.uses import Use
from verifier.findings.traits import INACCESSIBLE_CLASS, INACCESSIBLE_MEMBER
from verifier.links.caller import Caller
from verifier.links.faults import LinkFault, spell, spell_member
from verifier.links.members import Found, declarer_of
from verifier.links.resolver import Resolver, Target


def check_class(caller: Caller, target: Target) -> LinkFault | None:
    """That it loads, and that the caller may name it."""
    if target.is_open or target is caller.own:
        return None
    if target.fault is not None:
        return target.fault
    is_public = target.element.header.flags & access.PUBLIC != 0
    if caller.resolver.share_package(caller.own, target) or (is_public and caller.own.cls.is_platform):
        return None
    name = spell(target.element.name)
    why = (
        "lies in a package that the JDK does not export" if is_public else "is not public, and lies in another package"
    )
    return LinkFault(INACCESSIBLE_CLASS, f"{name} {why}", name, holder=target.element)


def check_descriptor(caller: Caller, descriptor: Symbol) -> LinkFault | None:
    """Resolves the classes in it, as for a method type (JVMS 5.4.3.5). A plain call or field access does not."""
    resolver = caller.resolver
    place = resolver.restricted_in(descriptor)
    while resolver.restricted_at(place) != NO_SYMBOL:
        resolver.budget.charge(1)
        fault = check_class(caller, resolver.target(resolver.restricted_at(place)))
        if fault is not None:
            return fault
        place += 1
    return None


def check_member(caller: Caller, owner: Target, key: i64, found: Found, use: Use) -> LinkFault | None:
    """Of a member that is not public, which was `found` through `owner`."""
    resolver, own = caller.resolver, caller.own
    declarer = declarer_of(resolver, found)
    if declarer is own:
        return None
    if found & access.PRIVATE:
        host = nest_host(resolver, own)
        if host is nest_host(resolver, declarer):
            return host.fault if host is not own else None
        return refusal(declarer, key, use, "is private, and the caller is not in its nest")
    if resolver.share_package(own, declarer):
        return None
    if found & access.PROTECTED == 0:
        return refusal(declarer, key, use, "is package-private, and lies in another package")
    if not own.is_interface and not caller.is_whole:
        return own.fault
    if own.is_interface or not own.cls.is_subclass_of(declarer.cls):
        return refusal(declarer, key, use, "is protected, and the caller is neither a subclass nor in its package")
    if found & access.STATIC or is_related(caller, owner):
        return None
    return refusal(declarer, key, use, f"is protected, and {spell(owner.name)} is not above or below the caller")


def is_related(caller: Caller, other: Target) -> bool:
    """Whether one of the two is a subclass of the other."""
    own = caller.own.cls
    return not other.is_array and (own.is_subclass_of(other.cls) or other.cls.is_subclass_of(own))


def refusal(declarer: Target, key: i64, use: Use, why: str) -> LinkFault:
    member = spell_member(declarer.name, key)
    return LinkFault(INACCESSIBLE_MEMBER, f"{member} {why}", member, holder=declarer.cls, key=key, use=use)


def nest_host(resolver: Resolver, member: Target) -> Target:
    """A class is its own host unless the one that it names agrees. One that is merely absent is taken to."""
    if member.nest_host is None:
        member.nest_host = member
        name = member.cls.header.nest_host
        if name != NO_SYMBOL:
            host = resolver.target(name)
            if not host.is_array and resolver.share_package(member, host) and _admits(host, member):
                member.nest_host = host
    return member.nest_host


def _admits(host: Target, member: Target) -> bool:
    if host.fault is not None and host.fault.absent == NO_SYMBOL:
        return False
    return host.cls.source is None or member.name in host.cls.header.nest_members
