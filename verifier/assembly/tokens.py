# uncompiled
"""Splits a text into statements, and reads the words of one."""

import re
from collections.abc import Iterator, Mapping

from verifier.findings.fault import InputError

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|;.*|[{},"]|[^\s{},"]+')
_INTEGER = re.compile(r"[-+]?(?:0x[0-9a-fA-F]+|[0-9]+)")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "0": "\0", '"': '"', "\\": "\\"}


class AssemblyError(InputError):
    def __init__(self, line: int, why: str) -> None:
        super().__init__(f"line {line}: {why}")
        self.line = line


class Statement:
    """A cursor over the words of one statement. A quoted word is never a keyword or a number."""

    def __init__(self, line: int, tokens: list[str]) -> None:
        self.line = line
        self._left = tokens[::-1]

    def error(self, why: str) -> AssemblyError:
        return AssemblyError(self.line, why)

    def unexpected(self, wanted: str) -> AssemblyError:
        return self.error(f"expected {wanted}, found {self.peek() or 'nothing'}")

    def peek(self) -> str:
        """The next word as written, or "" at the end."""
        return self._left[-1] if self._left else ""

    def rest(self) -> list[str]:
        return self._left[::-1]

    def has_more(self) -> bool:
        """Before the end of the statement, or of the braces that the cursor is in."""
        return self.peek() not in ("", "}")

    def accept(self, keyword: str) -> bool:
        found = self.peek() == keyword
        if found:
            self._left.pop()
        return found

    def expect(self, keyword: str) -> None:
        if not self.accept(keyword):
            raise self.unexpected(keyword)

    def finish(self) -> None:
        if self._left:
            raise self.unexpected("the end of the statement")

    def word(self, wanted: str) -> str:
        if self.peek() in ("", "{", "}"):
            raise self.unexpected(wanted)
        token = self._left.pop()
        return _ESCAPE.sub(self._unescape, token[1:-1]) if token.startswith('"') else token

    def choice(self, options: Mapping[str, int], wanted: str) -> int:
        """The value of a keyword, or a number in its place."""
        return options[self._left.pop()] if self.peek() in options else self.integer(wanted)

    def at_integer(self) -> bool:
        return _INTEGER.fullmatch(self.peek()) is not None

    def integer(self, wanted: str) -> int:
        if not self.at_integer():
            raise self.unexpected(wanted)
        token = self._left.pop()
        return int(token, 16 if "x" in token else 10)

    def flags(self, names: Mapping[str, int]) -> int:
        flags = 0
        while self.peek() in names or self.peek().startswith("0x"):
            flags |= self.choice(names, "a flag")
        return self.unsigned(flags)

    def unsigned(self, value: int) -> int:
        """The value, which must fit two bytes."""
        self.pack(value, 2)
        return value

    def pack(self, value: int, size: int, signed: bool = False) -> bytes:
        try:
            return value.to_bytes(size, "big", signed=signed)
        except OverflowError:
            kind = "signed" if signed else "unsigned"
            raise self.error(f"{value} does not fit {8 * size} {kind} bits") from None

    def _unescape(self, match: re.Match[str]) -> str:
        if len(match[1]) > 1:
            return chr(int(match[1][1:], 16))
        if match[1] not in _ESCAPED:
            raise self.error(f"unknown escape {match[0]}")
        return _ESCAPED[match[1]]


def statements(text: str) -> Iterator[Statement]:
    for line, content in enumerate(text.split("\n"), 1):
        tokens: list[str] = []
        for token in [*_TOKEN.findall(content), ","]:
            if token == '"':
                raise AssemblyError(line, "the string is not closed")
            if token != "," and not token.startswith(";"):
                tokens.append(token)
            elif tokens:
                yield Statement(line, tokens)
                tokens = []
