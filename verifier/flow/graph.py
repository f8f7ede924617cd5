"""The control-flow graph of a method."""

from typing import TYPE_CHECKING, Final, NamedTuple, final

from librt.vecs import vec
from mypy_extensions import i64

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
    from networkx import DiGraph

# The `kind` of an edge.
FALL_THROUGH: Final = "fall-through"
BRANCH: Final = "branch"
EXCEPTION: Final = "exception"
SUBROUTINE_CALL: Final = "jsr"
SUBROUTINE_RETURN: Final = "ret"


class Edge(NamedTuple):
    """Between the starts of two blocks. `row` is an exception edge's row in the exception table."""

    source: int
    target: int
    kind: str
    row: int | None


@final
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

    A node of the graph is a block's start offset. An edge to a handler has its `rows` of the exception
    table, and `jumps` if control also passes there without an exception. Where a `ret` goes depends on types,
    so inference adds those edges.
    """

    def __init__(self, code: Code) -> None:
        self.code: Final = code
        starts = instruction_starts(code)
        check_handler_boundaries(code, starts)
        self.blocks: Final = _split(code, starts)
        self.edge_count: i64 = 0
        self._numbers = starts  # Reused: from here on, the number of the block that holds each offset.
        self._graph: DiGraph[int] | None = None
        for block in self.blocks:
            for offset in range(block.start, block.end):
                self._numbers[offset] = block.number
        self._add_jumps()
        if code.handler_count > 0:
            self._add_exception_edges()
        self._read_edges()

    def block_at(self, offset: i64) -> Block:
        return self.blocks[self._numbers[offset]]

    def edges_into(self, start: int) -> list[Edge]:
        """One for each kind of jump, and one for each handler."""
        edges = []
        if self._graph is not None and start in self._graph:
            for source, _, edge in self._graph.in_edges(start, data=True):
                if edge.get("jumps", True):
                    edges += [Edge(source, start, kind, None) for kind in self._kinds(self.block_at(source), start)]
                edges += [Edge(source, start, EXCEPTION, row) for row in edge.get("rows", ())]
        return edges

    def _kinds(self, source: Block, target: i64) -> list[str]:
        flow = optable.flow_of(opcode_at(self.code, source.last))
        if flow == optable.CALL or flow == optable.RESUME:
            return [SUBROUTINE_CALL if flow == optable.CALL else SUBROUTINE_RETURN]
        if flow == optable.BRANCH and target == source.end:
            return [FALL_THROUGH, BRANCH] if target_at(self.code, source.last) == target else [FALL_THROUGH]
        return [FALL_THROUGH if flow == optable.NEXT else BRANCH]

    def add_return_edge(self, source: Block, target: Block) -> None:
        self._count_edges(1)
        self._made_graph().add_edge(source.start, target.start, jumps=True)
        source.successors.append(target.number)

    def _count_edges(self, count: i64) -> None:
        self.edge_count += count
        if self.edge_count * STEPS_PER_EDGE > MAX_METHOD_STEPS:
            raise too_much_work()

    def _made_graph(self) -> "DiGraph[int]":
        """Made with the first edge: most methods are one block, and networkx is slow to import."""
        if self._graph is None:
            import networkx

            self._graph = networkx.DiGraph()
        return self._graph

    def _add_jumps(self) -> None:
        edges: list[tuple[int, int]] = []
        for block in self.blocks:
            flow = optable.flow_of(opcode_at(self.code, block.last))
            if (flow == optable.NEXT or flow == optable.BRANCH) and block.end < self.code.length:
                edges.append((block.start, block.end))
            for target in jump_targets(self.code, block.last):
                edges.append((block.start, target))
        if edges:
            self._count_edges(len(edges))
            self._made_graph().add_edges_from(edges)

    def _add_exception_edges(self) -> None:
        code = self.code
        for row in range(code.handler_count):
            self._count_edges(self._numbers[code.handler_end(row) - 1] + 1 - self._numbers[code.handler_start(row)])
        rows: dict[tuple[int, int], list[int]] = {}
        for row in range(code.handler_count):
            for number in range(self._numbers[code.handler_start(row)], self._numbers[code.handler_end(row) - 1] + 1):
                rows.setdefault((self.blocks[number].start, code.handler_target(row)), []).append(row)
        graph = self._made_graph()
        for (source, target), each in rows.items():
            graph.add_edge(source, target, rows=each, jumps=graph.has_edge(source, target))

    def _read_edges(self) -> None:
        if self._graph is None:
            return
        has_handlers = self.code.handler_count > 0
        for start, neighbours in self._graph.adjacency():
            block = self.block_at(start)
            for target, edge in neighbours.items():
                if not has_handlers or edge.get("jumps", True):
                    block.successors.append(self._numbers[target])
                if has_handlers and "rows" in edge:
                    block.catches.extend(edge["rows"])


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
