"""The control-flow graph of a method."""

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from verifier.classfile import optable
from verifier.classfile.decoder import (
    instruction_length,
    instruction_starts,
    opcode_at,
    switch_targets,
    target_at,
)
from verifier.classfile.intmap import zeros
from verifier.classfile.model import Code
from verifier.findings.budgets import MAX_METHOD_STEPS, STEPS_PER_EDGE, too_much_work
from verifier.flow.boundaries import check_handler_boundaries, check_target

if TYPE_CHECKING:
    from networkx import MultiDiGraph

# The `kind` of an edge.
FALL_THROUGH: Final = "fall-through"
BRANCH: Final = "branch"
EXCEPTION: Final = "exception"
SUBROUTINE_CALL: Final = "jsr"
SUBROUTINE_RETURN: Final = "ret"


@final
@mypyc_attr(acyclic=True)
class Block:
    """Instructions from `start` up to `end`, of which only the `last` can branch, all under the same handlers.

    `successors` and `catches` are the block's edges, read from the graph: block numbers, and rows of the
    exception table.
    """

    def __init__(self, number: i64, start: i64, last: i64, end: i64) -> None:
        self.number: Final = number
        self.start: Final = start
        self.last: Final = last
        self.end: Final = end
        self.successors: Final[list[int]] = []
        self.catches: Final[list[int]] = []


@final
class ControlFlow:
    """Raises a Fault if the code cannot be decoded, or control passes to where no instruction starts.

    A node of the graph is a block's start offset. An edge has a `kind`; an exception edge also has the
    `row` of its handler. Where a `ret` goes depends on types, so inference adds those edges.
    """

    def __init__(self, code: Code) -> None:
        self.code: Final = code
        starts = instruction_starts(code)
        check_handler_boundaries(code, starts)
        self.blocks: Final = _split(code, starts)
        self.edge_count: i64 = 0
        self._numbers = zeros(code.length)
        self._graph: MultiDiGraph[int] | None = None
        for block in self.blocks:
            for offset in range(block.start, block.end):
                self._numbers[offset] = block.number
        for block in self.blocks:
            self._add_exits(block)
        self._add_exception_edges()
        self._read_edges()

    def block_at(self, offset: i64) -> Block:
        return self.blocks[self._numbers[offset]]

    def graph(self) -> "MultiDiGraph[int]":
        """Made with the first edge, or on request: most methods are one block, and networkx is slow to import."""
        if self._graph is None:
            import networkx

            self._graph = networkx.MultiDiGraph()
            self._graph.add_nodes_from([int(block.start) for block in self.blocks])
        return self._graph

    def add_return_edge(self, source: Block, target: Block) -> None:
        self._add_edge(source, target.start, SUBROUTINE_RETURN)
        source.successors.append(target.number)

    def _count_edges(self, count: i64) -> None:
        self.edge_count += count
        if self.edge_count * STEPS_PER_EDGE > MAX_METHOD_STEPS:
            raise too_much_work()

    def _add_edge(self, source: Block, target: i64, kind: str) -> None:
        self._count_edges(1)
        self.graph().add_edge(source.start, target, kind, kind=kind)

    def _add_exits(self, block: Block) -> None:
        flow = optable.flow_of(opcode_at(self.code, block.last))
        if (flow == optable.NEXT or flow == optable.BRANCH) and block.end < self.code.length:
            self._add_edge(block, block.end, FALL_THROUGH)
        for target in jump_targets(self.code, block.last):
            self._add_edge(block, target, SUBROUTINE_CALL if flow == optable.CALL else BRANCH)

    def _add_exception_edges(self) -> None:
        code = self.code
        for row in range(code.handler_count):
            self._count_edges(self._numbers[code.handler_end(row) - 1] + 1 - self._numbers[code.handler_start(row)])
        for row in range(code.handler_count):
            graph, target = self.graph(), code.handler_target(row)
            for number in range(self._numbers[code.handler_start(row)], self._numbers[code.handler_end(row) - 1] + 1):
                graph.add_edge(self.blocks[number].start, target, row, kind=EXCEPTION, row=row)

    def _read_edges(self) -> None:
        if self._graph is None:
            return
        for start, neighbours in self._graph.adjacency():
            block = self.block_at(start)
            for target, edges in neighbours.items():
                for edge in edges.values():
                    if edge["kind"] == EXCEPTION:
                        block.catches.append(edge["row"])
                    else:
                        block.successors.append(self._numbers[target])


def jump_targets(code: Code, offset: i64) -> vec[i64]:
    flow = optable.flow_of(opcode_at(code, offset))
    if flow == optable.SWITCH:
        return switch_targets(code, offset)
    if flow == optable.BRANCH or flow == optable.JUMP or flow == optable.CALL:
        return vec[i64]([target_at(code, offset)])
    return vec[i64]()


def _split(code: Code, starts: vec[i64]) -> list[Block]:
    leaders = zeros(code.length + 1)
    leaders[code.length] = 1
    for row in range(code.handler_count):
        leaders[code.handler_start(row)] = leaders[code.handler_end(row)] = leaders[code.handler_target(row)] = 1
    offset: i64 = 0
    while offset < code.length:
        following = offset + instruction_length(code, offset)
        if optable.flow_of(opcode_at(code, offset)) != optable.NEXT:
            leaders[following] = 1
            for target in jump_targets(code, offset):
                check_target(code, starts, offset, target)
                leaders[target] = 1
        offset = following
    blocks: list[Block] = []
    start: i64 = 0
    last: i64 = 0
    for offset in range(1, code.length + 1):
        if leaders[offset] != 0:
            blocks.append(Block(len(blocks), start, last, offset))
            start = offset
        if starts[offset] != 0:
            last = offset
    return blocks
