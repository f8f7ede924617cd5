"""The grammar of generic signatures (JVMS 4.7.9.1), which the JVM leaves to reflection."""

# uncompiled

import re

_NAME = r"[^.;\[/<>:]+"
_SIMPLE_TYPE = re.compile(rf"\[*(?:[BCDFIJSZ]|T{_NAME};)")
_CLASS_START = re.compile(rf"\[*L{_NAME}(?:/{_NAME})*")
_INNER_CLASS = re.compile(rf"\.{_NAME}")
_PARAMETER = re.compile(rf"{_NAME}(?=:)")
_DEEPEST = 200


class _Malformed(Exception):
    pass


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def take(self, literal: str) -> bool:
        found = self.text.startswith(literal, self.at)
        self.at += found
        return found

    def match(self, pattern: re.Pattern[str]) -> bool:
        found = pattern.match(self.text, self.at)
        self.at = found.end() if found else self.at
        return found is not None

    def require(self, condition: bool) -> None:
        if not condition:
            raise _Malformed

    def looks_at(self, starts: str) -> bool:
        return self.text.startswith(tuple(starts), self.at)

    def type(self, starts: str = "BCDFIJSZLT[", depth: int = 0) -> None:
        self.require(self.looks_at(starts) and depth < _DEEPEST)
        if self.match(_SIMPLE_TYPE):
            return
        self.require(self.match(_CLASS_START))
        self.arguments(depth)
        while self.match(_INNER_CLASS):
            self.arguments(depth)
        self.require(self.take(";"))

    def arguments(self, depth: int) -> None:
        if self.take("<"):
            self.require(not self.looks_at(">"))
            while not self.take(">"):
                if not self.take("*"):
                    self.at += self.looks_at("+-")
                    self.type("LT[", depth + 1)

    def parameters(self) -> None:
        if self.take("<"):
            self.require(not self.looks_at(">"))
            while not self.take(">"):
                self.require(self.match(_PARAMETER) and self.take(":"))
                if self.looks_at("LT["):
                    self.type()
                while self.take(":"):
                    self.type("LT[")

    def of_class(self) -> None:
        self.parameters()
        self.type("L")
        while self.looks_at("L"):
            self.type()

    def of_field(self) -> None:
        self.type("LT[")

    def of_method(self) -> None:
        self.parameters()
        self.require(self.take("("))
        while not self.take(")"):
            self.type()
        if not self.take("V"):
            self.type()
        while self.take("^"):
            self.type("LT")


_GRAMMARS = {"class": _Parser.of_class, "field": _Parser.of_field, "method": _Parser.of_method}


def first_error(signature: str, kind: str) -> int | None:
    """The position at which the signature of a "class", "field" or "method" goes wrong."""
    parser = _Parser(signature)
    try:
        _GRAMMARS[kind](parser)
        parser.require(parser.at == len(signature))
    except _Malformed:
        return parser.at
    return None
