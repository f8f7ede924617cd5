# uncompiled
"""Reads constants and raw data, adding to a class's pool what they need."""

import re
import struct

from verifier.assembly.tokens import Statement
from verifier.classfile import pool as tags
from verifier.classfile.stackmap import u2_bytes
from verifier.classfile.writer import PoolDraft, counted

_MEMBER_TAGS = {"field": tags.FIELDREF, "method": tags.METHODREF, "interface": tags.INTERFACE_METHODREF}
_TEXT_TAGS = {"class": tags.CLASS, "methodtype": tags.METHOD_TYPE}
_HANDLE_KINDS = {
    "getfield": tags.REF_GET_FIELD,
    "getstatic": tags.REF_GET_STATIC,
    "putfield": tags.REF_PUT_FIELD,
    "putstatic": tags.REF_PUT_STATIC,
    "invokevirtual": tags.REF_INVOKE_VIRTUAL,
    "invokestatic": tags.REF_INVOKE_STATIC,
    "invokespecial": tags.REF_INVOKE_SPECIAL,
    "new": tags.REF_NEW_INVOKE_SPECIAL,
    "invokeinterface": tags.REF_INVOKE_INTERFACE,
}
_NUMBER = re.compile(r"(-?(?:[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]+)?|NaN|Infinity))([Lfd])")
_NUMBER_FORMATS = {"L": (tags.LONG, ">q"), "f": (tags.FLOAT, ">f"), "d": (tags.DOUBLE, ">d")}
_NAME_AND_TYPE = re.compile(r"([^:(]*)(?::|(?=\())(.*)", re.DOTALL)
_HEX = re.compile(r"((?:[0-9a-fA-F]{2})+)(?:\*([0-9]{1,8}))?")


def split_member(words: Statement) -> tuple[str, str]:
    """The two parts of `name:I` or `name(I)V`."""
    word = words.word("a name and descriptor")
    match = _NAME_AND_TYPE.fullmatch(word)
    if match is None:
        raise words.error(f"{word} lacks a descriptor, as in count:I or run(I)V")
    return match[1], match[2]


class Constants:
    """Each reader returns a pool index. `#7` and `@name` stand for any constant, of whatever kind."""

    def __init__(self) -> None:
        self.pool = PoolDraft()
        self.bootstrap_methods: list[bytes] = []
        self._named: dict[str, int] = {}

    def define(self, words: Statement) -> None:
        if words.peek().startswith("@"):
            name = words.word("a name")
            self._named[name] = self.constant(words)
        else:
            self.constant(words)

    def constant(self, words: Statement) -> int:
        if words.peek().startswith('"'):
            return self.pool.add(tags.STRING, u2_bytes(self.utf8(words)))
        if words.at_integer():
            return self.pool.add(tags.INTEGER, words.pack(words.integer("an int"), 4, signed=True))
        if self._at_index(words):
            return self._index(words)
        if words.peek() in _MEMBER_TAGS:
            return self.member(words)[0]
        keyword = words.word("a constant")
        if keyword in _TEXT_TAGS:
            return self.pool.add(_TEXT_TAGS[keyword], u2_bytes(self.utf8(words)))
        readers = {
            "utf8": self.utf8,
            "nametype": self.name_and_type,
            "handle": self._handle,
            "dynamic": self.dynamic,
            "raw": self._raw,
        }
        return readers[keyword](words) if keyword in readers else self._number(words, keyword)

    def utf8(self, words: Statement) -> int:
        return self._index(words) if self._at_index(words) else self.pool.utf8(words.word("a text"))

    def class_name(self, words: Statement) -> int:
        return self._index(words) if self._at_index(words) else self.pool.class_name(words.word("a class"))

    def class_names(self, words: Statement) -> list[int]:
        indices = []
        while words.has_more():
            indices.append(self.class_name(words))
        return indices

    def name_and_type(self, words: Statement) -> int:
        return self._index(words) if self._at_index(words) else self._pair(*split_member(words))

    def member(self, words: Statement, method_tag: int = tags.METHODREF) -> tuple[int, str]:
        """The index, and the descriptor where the text gives it."""
        if self._at_index(words):
            return self._index(words), ""
        stated = words.choice(_MEMBER_TAGS, "a member") if words.peek() in _MEMBER_TAGS else 0
        qualified, descriptor = split_member(words)
        owner, dot, name = qualified.rpartition(".")
        if not dot:
            raise words.error(f"{name} lacks its class, as in p/Owner.{name}")
        tag = stated or (method_tag if descriptor.startswith("(") else tags.FIELDREF)
        body = u2_bytes(self.pool.class_name(owner)) + u2_bytes(self._pair(name, descriptor))
        return self.pool.add(tag, body), descriptor

    def dynamic(self, words: Statement) -> int:
        """A call site if the descriptor is a method's, and a dynamic constant otherwise."""
        if self._at_index(words):
            return self._index(words)
        name, descriptor = split_member(words)
        tag = tags.INVOKE_DYNAMIC if descriptor.startswith("(") else tags.DYNAMIC
        row = self._bootstrap(words) if words.accept("{") else words.integer("{ or a bootstrap method's number")
        return self.pool.add(tag, words.pack(row, 2) + u2_bytes(self._pair(name, descriptor)))

    def data(self, words: Statement) -> bytes:
        parts = []
        while words.has_more():
            if words.accept("{"):
                parts.append(u2_bytes(self.constant(words)))
                words.expect("}")
            elif match := _HEX.fullmatch(words.peek()):
                parts.append(bytes.fromhex(match[1]) * int(match[2] or 1))
                words.word("bytes")
            else:
                raise words.unexpected("pairs of hex digits, or a constant in braces")
        return b"".join(parts)

    def _at_index(self, words: Statement) -> bool:
        return words.peek().startswith(("#", "@"))

    def _index(self, words: Statement) -> int:
        word = words.word("an index")
        if word.startswith("#") and word[1:].isdecimal():
            return words.unsigned(int(word[1:]))
        if word not in self._named:
            raise words.error(f"no constant {word} is defined above")
        return self._named[word]

    def _pair(self, name: str, descriptor: str) -> int:
        body = u2_bytes(self.pool.utf8(name)) + u2_bytes(self.pool.utf8(descriptor))
        return self.pool.add(tags.NAME_AND_TYPE, body)

    def _number(self, words: Statement, word: str) -> int:
        match = _NUMBER.fullmatch(word)
        if match is None:
            raise words.error(f"expected a constant, found {word}")
        tag, layout = _NUMBER_FORMATS[match[2]]
        try:
            body = struct.pack(layout, int(match[1]) if tag == tags.LONG else float(match[1]))
        except (ValueError, OverflowError, struct.error):
            raise words.error(f"{word} is not a value of kind {tags.TAG_NAMES[tag]}") from None
        return self.pool.add(tag, body)

    def _handle(self, words: Statement) -> int:
        kind = words.choice(_HANDLE_KINDS, "a kind of method handle")
        tag = tags.INTERFACE_METHODREF if kind == tags.REF_INVOKE_INTERFACE else tags.METHODREF
        return self.pool.add(tags.METHOD_HANDLE, words.pack(kind, 1) + u2_bytes(self.member(words, tag)[0]))

    def _bootstrap(self, words: Statement) -> int:
        method, arguments = u2_bytes(self.constant(words)), []
        while words.has_more():
            arguments.append(u2_bytes(self.constant(words)))
        words.expect("}")
        row = method + counted(arguments)
        if row not in self.bootstrap_methods:
            self.bootstrap_methods.append(row)
        return self.bootstrap_methods.index(row)

    def _raw(self, words: Statement) -> int:
        entry = self.data(words)
        if not entry:
            raise words.unexpected("a tag")
        return self.pool.append(entry[0], entry[1:])
