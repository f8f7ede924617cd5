# uncompiled
"""Builds a Code attribute. Statements that may name a label are read once the method is complete."""

from collections.abc import Callable
from functools import partial

from verifier.assembly import instructions
from verifier.assembly.constants import Constants, split_member
from verifier.assembly.labels import Labels
from verifier.assembly.tokens import Statement
from verifier.classfile import optable, stackmap
from verifier.classfile.model import Handler
from verifier.classfile.stackmap import u2_bytes
from verifier.classfile.writer import AttributeDraft, CodeDraft, counted

DEFAULT_LIMIT = 16

# Reads a statement that stands at an offset.
_Reader = Callable[[Statement, int], None]
_ITEMS = {
    "top": stackmap.ITEM_TOP,
    "int": stackmap.ITEM_INTEGER,
    "float": stackmap.ITEM_FLOAT,
    "double": stackmap.ITEM_DOUBLE,
    "long": stackmap.ITEM_LONG,
    "null": stackmap.ITEM_NULL,
    "uninitializedThis": stackmap.ITEM_UNINITIALIZED_THIS,
}


class CodeBuilder:
    def __init__(self, constants: Constants) -> None:
        self.is_used = False
        # The text line of the instruction at each offset.
        self.lines: dict[int, int] = {}
        self._constants = constants
        self._draft = CodeDraft(DEFAULT_LIMIT, DEFAULT_LIMIT, b"")
        self._code = bytearray()
        self._labels = Labels()
        self._tables: dict[str, list[bytes]] = {}
        self._last_frame = -1
        self._deferred: list[tuple[_Reader, Statement, int]] = []
        self._directives: dict[str, _Reader] = {
            "catch": self._catch,
            "frame": self._frame,
            "line": self._line,
            "var": partial(self._variable, "LocalVariableTable"),
            "vartype": partial(self._variable, "LocalVariableTypeTable"),
            "codeattribute": self._attribute,
        }

    def read_limits(self, words: Statement) -> None:
        self.is_used = words.has_more()
        if words.accept("stack"):
            self._draft.max_stack = words.unsigned(words.integer("max_stack"))
        if words.accept("locals"):
            self._draft.max_locals = words.unsigned(words.integer("max_locals"))

    def read(self, words: Statement) -> None:
        self.is_used = True
        offset = len(self._code)
        while words.peek().endswith(":"):
            self._labels.define(words, words.word("a label")[:-1], offset)
        if words.peek() in self._directives:
            self._deferred.append((self._directives[words.word("a directive")], words, offset))
        elif words.peek():
            self.lines[offset] = words.line
            self._instruction(words, offset)

    def finish(self) -> AttributeDraft:
        self._labels.close(len(self._code))
        for read, words, offset in self._deferred:
            read(words, offset)
            words.finish()
        pool = self._constants.pool
        self._draft.code = bytes(self._code)
        self._draft.attributes += [
            AttributeDraft(pool.utf8(name), counted(rows)) for name, rows in self._tables.items()
        ]
        return AttributeDraft(pool.utf8("Code"), self._draft.to_bytes())

    def _instruction(self, words: Statement, offset: int) -> None:
        if words.accept("bytes"):
            self._code += self._constants.data(words)
        else:
            opcode = instructions.read_opcode(words)
            self._code.append(opcode)
            if optable.OPS[opcode].encoding in instructions.JUMPING:
                self._code += bytes(instructions.jump_size(words, opcode, offset))
                self._deferred.append((self._jump, words, offset))
                return
            self._code += instructions.operands(words, opcode, self._constants)
        words.finish()

    def _jump(self, words: Statement, offset: int) -> None:
        operands = instructions.jump_operands(words, self._code[offset], offset, self._labels)
        self._code[offset + 1 : offset + 1 + len(operands)] = operands

    def _place(self, words: Statement, keyword: str) -> int:
        words.expect(keyword)
        return words.unsigned(self._labels.read(words))

    def _catch(self, words: Statement, _offset: int) -> None:
        caught = 0 if words.accept("any") else self._constants.class_name(words)
        start, end, target = (self._place(words, keyword) for keyword in ("from", "to", "using"))
        self._draft.handlers.append(Handler(start, end, target, caught))

    def _line(self, words: Statement, offset: int) -> None:
        number = words.pack(words.integer("a line number"), 2)
        start = self._place(words, "at") if words.has_more() else words.unsigned(offset)
        self._tables.setdefault("LineNumberTable", []).append(u2_bytes(start) + number)

    def _variable(self, table: str, words: Statement, _offset: int) -> None:
        slot = words.unsigned(words.integer("a slot"))
        name, descriptor = (self._constants.pool.utf8(text) for text in split_member(words))
        start, end = self._place(words, "from"), self._place(words, "to")
        row = b"".join(words.pack(value, 2) for value in (start, end - start, name, descriptor, slot))
        self._tables.setdefault(table, []).append(row)

    def _attribute(self, words: Statement, _offset: int) -> None:
        self._draft.attributes.append(AttributeDraft(self._constants.utf8(words), self._constants.data(words)))

    def _frame(self, words: Statement, offset: int) -> None:
        if words.peek() == "at":
            offset = self._place(words, "at")
        if offset <= self._last_frame:
            raise words.error(f"the frame at {offset} must lie after the one at {self._last_frame}")
        delta, self._last_frame = words.unsigned(offset - self._last_frame - 1), offset
        self._tables.setdefault("StackMapTable", []).append(self._encode_frame(words, delta))

    def _encode_frame(self, words: Statement, delta: int) -> bytes:
        if words.accept("same"):
            stack_items = [self._item(words)] if words.accept("stack") else []
            return stackmap.encode_table([], [stackmap.EncodedFrame(delta, [], stack_items)])[2:]
        if words.accept("chop"):
            return self._resized_frame(words, -words.integer("a count"), delta)
        if words.accept("append"):
            added = self._items(words)
            return self._resized_frame(words, len(added), delta) + b"".join(added)
        local_items = self._items(words)
        stack_items = self._items(words) if words.accept("stack") else []
        return bytes([stackmap.FULL]) + u2_bytes(delta) + counted(local_items) + counted(stack_items)

    def _resized_frame(self, words: Statement, growth: int, delta: int) -> bytes:
        if not stackmap.CHOP <= stackmap.SAME_EXTENDED + growth < stackmap.FULL:
            raise words.error("a frame can chop or append three locals at most")
        return bytes([stackmap.SAME_EXTENDED + growth]) + u2_bytes(delta)

    def _items(self, words: Statement) -> list[bytes]:
        items = []
        while words.has_more() and words.peek() != "stack":
            items.append(self._item(words))
        return items

    def _item(self, words: Statement) -> bytes:
        if words.peek() in _ITEMS:
            return stackmap.item(words.choice(_ITEMS, "a type"))
        if words.peek() == "uninitialized":
            return stackmap.item(stackmap.ITEM_UNINITIALIZED, self._place(words, "uninitialized"))
        return stackmap.item(stackmap.ITEM_OBJECT, self._constants.class_name(words))
