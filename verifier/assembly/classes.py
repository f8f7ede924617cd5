# uncompiled
"""Builds classes from their declarations."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from verifier.assembly.code import CodeBuilder
from verifier.assembly.constants import Constants, split_member
from verifier.assembly.tokens import Statement, statements
from verifier.classfile import access
from verifier.classfile.stackmap import u2_bytes
from verifier.classfile.writer import AttributeDraft, ClassDraft, MemberDraft, TooLargeError, counted

DEFAULT_VERSION = 69
_VERSION = re.compile(r"([0-9]+)(?:\.([0-9]+))?")


class AssembledMethod(NamedTuple):
    """`line` is that of the declaration, and `lines` has that of the instruction at each offset."""

    line: int
    lines: dict[int, int]


class AssembledClass(NamedTuple):
    """`methods` is keyed by name and descriptor, as in `run(J)I`. Text lines count from 1."""

    name: str
    data: bytes
    line: int
    methods: dict[str, AssembledMethod]


def assemble(text: str, version: int = DEFAULT_VERSION) -> list[AssembledClass]:
    """The classes of a text, in order. They have `version` until the text states another."""
    builders: list[_ClassBuilder] = []
    major, minor = version, 0
    try:
        for words in statements(text):
            if words.accept("version"):
                major, minor = _read_version(words)
            elif words.peek() in ("class", "interface"):
                builders.append(_ClassBuilder(words, major, minor))
            elif builders:
                builders[-1].read(words)
            else:
                raise words.unexpected("class, interface or version")
        classes = []
        for builder in builders:
            words = builder.header
            classes.append(builder.finish())
    except (TooLargeError, OverflowError, RecursionError):
        raise words.error("this is too large for a class file") from None
    return classes


def _read_version(words: Statement) -> tuple[int, int]:
    match = _VERSION.fullmatch(words.peek())
    if match is None:
        raise words.unexpected("a version such as 52 or 45.3")
    words.word("a version")
    words.finish()
    return words.unsigned(int(match[1])), words.unsigned(int(match[2] or 0))


class _ClassBuilder:
    def __init__(self, words: Statement, major: int, minor: int) -> None:
        self.header = words
        self._constants = Constants()
        self._pool = self._constants.pool
        self._draft = ClassDraft(self._pool, major, minor)
        self._name = self._read_header(words)
        self._methods: dict[str, AssembledMethod] = {}
        self._bodies: list[tuple[MemberDraft, CodeBuilder]] = []
        self._code: CodeBuilder | None = None
        # The attributes of the latest declaration.
        self._attributes = self._draft.attributes
        self._inner_classes: list[bytes] = []
        self._components: list[MemberDraft] = []
        self._edits: list[Callable[[bytes], bytes]] = []
        self._directives: dict[str, Callable[[Statement], None]] = {
            "field": self._field,
            "method": self._method,
            "component": self._component,
            "constant": self._constants.define,
            "attribute": self._attribute,
            "signature": self._signature,
            "throws": self._throws,
            "source": self._source,
            "nesthost": self._nest_host,
            "nestmembers": partial(self._class_list, "NestMembers"),
            "permits": partial(self._class_list, "PermittedSubclasses"),
            "inner": self._inner,
            "enclosing": self._enclosing,
            "patch": self._patch,
            "truncate": self._truncate,
            "trailing": self._trailing,
        }

    def read(self, words: Statement) -> None:
        if words.peek() in self._directives:
            self._directives[words.word("a directive")](words)
            words.finish()
        elif self._code is not None:
            self._code.read(words)
        else:
            raise words.unexpected("a directive, since no method is open")

    def finish(self) -> AssembledClass:
        for method, code in self._bodies:
            if code.is_used:
                method.attributes.insert(0, code.finish())
        tables = {
            "InnerClasses": self._inner_classes,
            "Record": [component.to_bytes()[2:] for component in self._components],  # They have no flags.
            "BootstrapMethods": self._constants.bootstrap_methods,
        }
        for name, rows in tables.items():
            if rows:
                self._add(self._draft.attributes, name, counted(rows))
        data = self._draft.to_bytes()
        for edit in self._edits:
            data = edit(data)
        return AssembledClass(self._name, data, self.header.line, self._methods)

    def _read_header(self, words: Statement) -> str:
        draft, constants = self._draft, self._constants
        implied = access.INTERFACE | access.ABSTRACT if words.word("class") == "interface" else 0
        draft.flags = implied | words.flags(access.CLASS_FLAGS)
        name = words.word("the class's name")
        draft.this_index = self._pool.class_name(name)
        is_stated = words.accept("extends")
        draft.super_index = constants.class_name(words) if is_stated else self._pool.class_name("java/lang/Object")
        if words.accept("implements"):
            draft.interface_indices = constants.class_names(words)
        words.finish()
        return name

    def _add(self, attributes: list[AttributeDraft], name: str, body: bytes) -> None:
        attributes.append(AttributeDraft(self._pool.utf8(name), body))

    def _declare(self, members: list[MemberDraft], flags: int, name: str, descriptor: str) -> MemberDraft:
        member = MemberDraft(flags, self._pool.utf8(name), self._pool.utf8(descriptor))
        members.append(member)
        self._attributes, self._code = member.attributes, None
        return member

    def _field(self, words: Statement) -> None:
        self._declare(self._draft.fields, words.flags(access.FIELD_FLAGS), *split_member(words))
        if words.accept("="):
            self._add(self._attributes, "ConstantValue", u2_bytes(self._constants.constant(words)))

    def _method(self, words: Statement) -> None:
        flags = words.flags(access.METHOD_FLAGS)
        name, descriptor = split_member(words)
        method = self._declare(self._draft.methods, flags, name, descriptor)
        self._code = CodeBuilder(self._constants)
        self._code.read_limits(words)
        self._bodies.append((method, self._code))
        self._methods[name + descriptor] = AssembledMethod(words.line, self._code.lines)

    def _component(self, words: Statement) -> None:
        self._declare(self._components, 0, *split_member(words))

    def _attribute(self, words: Statement) -> None:
        self._attributes.append(AttributeDraft(self._constants.utf8(words), self._constants.data(words)))

    def _signature(self, words: Statement) -> None:
        self._add(self._attributes, "Signature", u2_bytes(self._constants.utf8(words)))

    def _throws(self, words: Statement) -> None:
        self._add(self._attributes, "Exceptions", self._counted_classes(words))

    def _source(self, words: Statement) -> None:
        self._add(self._draft.attributes, "SourceFile", u2_bytes(self._constants.utf8(words)))

    def _nest_host(self, words: Statement) -> None:
        self._add(self._draft.attributes, "NestHost", u2_bytes(self._constants.class_name(words)))

    def _class_list(self, attribute: str, words: Statement) -> None:
        self._add(self._draft.attributes, attribute, self._counted_classes(words))

    def _counted_classes(self, words: Statement) -> bytes:
        return counted([u2_bytes(index) for index in self._constants.class_names(words)])

    def _inner(self, words: Statement) -> None:
        flags, inner = words.flags(access.CLASS_FLAGS), self._constants.class_name(words)
        outer = self._constants.class_name(words) if words.accept("of") else 0
        name = self._constants.utf8(words) if words.accept("as") else 0
        self._inner_classes.append(b"".join(map(u2_bytes, (inner, outer, name, flags))))

    def _enclosing(self, words: Statement) -> None:
        outer = self._constants.class_name(words)
        method = self._constants.name_and_type(words) if words.has_more() else 0
        self._add(self._draft.attributes, "EnclosingMethod", u2_bytes(outer) + u2_bytes(method))

    def _patch(self, words: Statement) -> None:
        at, new = words.integer("a position"), self._constants.data(words)
        self._edits.append(lambda data: data[:at] + new + data[at:][len(new) :])

    def _truncate(self, words: Statement) -> None:
        count = words.integer("a number of bytes")
        self._edits.append(lambda data: data[: max(len(data) - count, 0)])

    def _trailing(self, words: Statement) -> None:
        extra = self._constants.data(words)
        self._edits.append(lambda data: data + extra)
