"""Checks the attributes of the class itself (JVMS 4.7)."""

from typing import Final

from librt.strings import read_i64_be
from librt.vecs import append, vec
from mypy_extensions import i64

from verifier.classfile import access, attributes, names
from verifier.classfile.attributes import Attributes
from verifier.classfile.binary import u2
from verifier.classfile.intmap import first_repeat
from verifier.classfile.model import ClassFile
from verifier.classfile.pool import LOADABLE, METHOD_HANDLE, NAME_AND_TYPE, UTF8, Pool, only
from verifier.classfile.symbols import text_of
from verifier.classfile.versions import JAVA_5
from verifier.findings.fault import Fault

_INNER_CLASS_SIZE: Final = 8
_IGNORED_INNER_FLAGS: Final = access.VOLATILE | access.TRANSIENT | access.NATIVE | access.STRICT | access.MODULE


def read_class_attributes(cls: ClassFile) -> i64:
    """Returns the position after them."""
    pool = cls.pool
    table = Attributes(pool, cls.attributes_at)
    bootstrap_methods: i64 = 0
    while table.advance_to_known(attributes.IN_CLASS):
        if table.name == attributes.INNER_CLASSES:
            _check_inner_classes(table)
        elif table.name == attributes.BOOTSTRAP_METHODS:
            bootstrap_methods = _check_bootstrap_methods(table)
        elif table.name == attributes.ENCLOSING_METHOD:
            pool.class_name(table.u2(0), "the EnclosingMethod attribute")
            if table.u2(2) != 0:
                pool.expect(table.u2(2), only(NAME_AND_TYPE), "the EnclosingMethod attribute")
        elif table.name == attributes.NEST_HOST:
            cls.nest_host = pool.class_name(table.u2(0), "the NestHost attribute")
        elif table.name == attributes.NEST_MEMBERS:
            cls.nest_members = table.class_names()
        elif table.name == attributes.RECORD:
            _check_record(table)
        elif table.name == attributes.PERMITTED_SUBCLASSES:
            if cls.flags & access.FINAL:
                raise table.malformed("cannot stand in a final class")
            cls.is_sealed = True
            cls.permitted = table.class_names()
    if table.has_seen(attributes.NEST_HOST) and table.has_seen(attributes.NEST_MEMBERS):
        raise Fault("bad-attribute", "a class cannot have both a NestHost and a NestMembers attribute")
    if pool.bootstrap_methods_needed > bootstrap_methods:
        used = f"a dynamic constant uses bootstrap method {pool.bootstrap_methods_needed - 1}"
        raise Fault("bad-attribute", f"{used}, but the class has {bootstrap_methods} in BootstrapMethods")
    return table.end


def _check_bootstrap_methods(table: Attributes) -> i64:
    at: i64 = 2
    for _ in range(table.u2(0)):
        table.pool.expect(table.u2(at), only(METHOD_HANDLE), "a bootstrap method")
        arguments = table.u2(at + 2)
        at += 4
        for _ in range(arguments):
            table.pool.expect(table.u2(at), LOADABLE, "a bootstrap argument")
            at += 2
    table.expect_length(at)
    return table.u2(0)


def _check_record(table: Attributes) -> None:
    pool = table.pool
    at = table.start + 2
    for _ in range(table.u2(0)):
        name = pool.utf8(u2(pool.data, at), "a record component's name")
        descriptor = pool.utf8(u2(pool.data, at + 2), "a record component's descriptor")
        names.check(name, names.FIELD_NAME, pool.dialect)
        names.check(descriptor, names.FIELD_DESCRIPTOR, pool.dialect)
        component = Attributes(pool, at + 4)
        while component.advance_to_known(attributes.IN_COMPONENT):
            pass
        at = component.end
    table.expect_length(at - table.start)


def _check_inner_classes(table: Attributes) -> None:
    pool = table.pool
    strict = pool.major >= JAVA_5
    inner_indices = vec[i64]()
    for row in range(table.rows(_INNER_CLASS_SIZE) if strict else table.u2(0)):
        at = 2 + _INNER_CLASS_SIZE * row
        inner, outer = table.u2(at), table.u2(at + 2)
        name = pool.class_name(inner, "an inner class")
        if outer != 0 and names.is_array(pool.class_name(outer, "an outer class")):
            raise table.malformed(f"makes an array the outer class of {text_of(name)}")
        if table.u2(at + 4) != 0:
            pool.expect(table.u2(at + 4), only(UTF8), "an inner class's simple name")
        if inner == outer:
            raise table.malformed(f"makes {text_of(name)} its own outer class")
        try:
            access.check_class(table.u2(at + 6), pool.major)
        except Fault as fault:
            raise Fault(fault.rule, f"InnerClasses row for {text_of(name)}: {fault.message}") from None
        inner_indices = append(inner_indices, inner)
    if strict and first_repeat(inner_indices) >= 0:
        _check_repeated_inner_class(table)


def _check_repeated_inner_class(table: Attributes) -> None:
    """HotSpot refuses two equal rows, unless it has first met a cycle or two unlike rows for one class."""
    pool = table.pool
    positions = range(table.start + 2, table.end, _INNER_CLASS_SIZE)
    rows = [(u2(pool.data, at), u2(pool.data, at + 2), read_i64_be(pool.data, at)) for at in positions]
    outer_of: dict[int, int] = {}
    rows_of: dict[int, list[int]] = {}
    for inner, outer, content in rows:
        outer_of.setdefault(pool.class_name(inner), outer)
        implied = access.ABSTRACT if content & access.INTERFACE else 0
        rows_of.setdefault(inner, []).append(content & ~_IGNORED_INNER_FLAGS | implied)
    acyclic: set[int] = set()
    for inner, outer, _ in rows:
        is_own_outer = outer != 0 and pool.class_name(outer) == pool.class_name(inner)
        if is_own_outer or _leads_to_cycle(pool, outer, outer_of, acyclic):
            return
        if len(rows_of[inner]) > 1:
            if rows_of[inner][0] == rows_of[inner][1]:
                raise table.malformed(f"lists {pool.text(inner)} twice")
            return


def _leads_to_cycle(pool: Pool, outer: int, outer_of: dict[int, int], acyclic: set[int]) -> bool:
    path: set[int] = set()
    while outer != 0 and outer not in acyclic:
        if outer in path:
            return True
        path.add(outer)
        outer = outer_of.get(pool.class_name(outer), 0)
    acyclic.update(path)
    return False
