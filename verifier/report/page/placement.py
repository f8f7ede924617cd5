"""Places the blocks and edges of control-flow graphs. Graphviz is told only sizes, and no text from a class."""

import subprocess
from typing import NamedTuple

Point = tuple[float, float]

_POINTS_PER_INCH = 72
_GAP = 28
# Graphviz needs seconds for graphs much larger than this.
_MOST_EDGES = 200
_MOST_EDGES_IN_ALL = 5_000
_PATIENCE_SECONDS = 10


class Sketch(NamedTuple):
    """The width and height of each block, in the order of the code, and the pairs that edges join."""

    sizes: dict[int, Point]
    edges: list[tuple[int, int]]


class GraphLayout(NamedTuple):
    """Each block's top left corner, and each edge's Bézier points."""

    corners: dict[int, Point]
    curves: dict[tuple[int, int], list[Point]]


def place(sketches: list[Sketch]) -> list[GraphLayout]:
    """By Graphviz where it is installed and the graph is small, and otherwise in one column."""
    chosen, budget = [], _MOST_EDGES_IN_ALL
    for number, sketch in enumerate(sketches):
        if sketch.edges and max(len(sketch.edges), len(sketch.sizes)) <= min(_MOST_EDGES, budget):
            chosen.append(number)
            budget -= len(sketch.edges)
    drawn = dict(zip(chosen, _by_graphviz([sketches[number] for number in chosen]), strict=False)) if chosen else {}
    return [drawn.get(number) or _in_a_column(sketch) for number, sketch in enumerate(sketches)]


def _by_graphviz(sketches: list[Sketch]) -> list[GraphLayout]:
    graphs = "\n".join(map(_as_dot, sketches))
    try:
        plain = subprocess.check_output(
            ["dot", "-Tplain"], input=graphs, text=True, stderr=subprocess.DEVNULL, timeout=_PATIENCE_SECONDS
        )
    except (OSError, subprocess.SubprocessError):
        return []
    return [_from_plain(text) for text in plain.split("stop\n")[:-1]]


def _as_dot(sketch: Sketch) -> str:
    nodes = [
        f"{start} [width={width / _POINTS_PER_INCH:.3f}, height={height / _POINTS_PER_INCH:.3f}]"
        for start, (width, height) in sketch.sizes.items()
    ]
    edges = [f"{source} -> {target}" for source, target in sketch.edges]
    style = 'ranksep=0.4; nslimit=4; node [shape=box, fixedsize=true, label=""]; edge [dir=none]'
    return f"digraph {{ {style}; {'; '.join(nodes + edges)} }}"


def _from_plain(text: str) -> GraphLayout:
    """Graphviz measures in inches, from the bottom."""
    rows = [line.split() for line in text.splitlines()]
    top, placement = float(rows[0][3]), GraphLayout({}, {})

    def point(x: float, y: float) -> Point:
        return round(x * _POINTS_PER_INCH, 1), round((top - y) * _POINTS_PER_INCH, 1)

    for row in rows[1:]:
        if row[0] == "node":
            x, y, width, height = map(float, row[2:6])
            placement.corners[int(row[1])] = point(x - width / 2, y + height / 2)
        else:
            numbers = list(map(float, row[4 : 4 + 2 * int(row[3])]))
            placement.curves[int(row[1]), int(row[2])] = list(map(point, numbers[::2], numbers[1::2]))
    return placement


def _in_a_column(sketch: Sketch) -> GraphLayout:
    placement, y = GraphLayout({}, {}), 0.0
    for start, (_, height) in sketch.sizes.items():
        placement.corners[start] = (0, y)
        y += height + _GAP
    for source, target in sketch.edges:
        bottom, top = placement.corners[source][1] + sketch.sizes[source][1], placement.corners[target][1]
        if top == bottom + _GAP:
            placement.curves[source, target] = [(_GAP, bottom), (_GAP, bottom), (_GAP, bottom), (_GAP, top)]
        else:
            bulge = -min(_GAP + abs(top - bottom) / 8, 6 * _GAP)
            placement.curves[source, target] = [(0, bottom - 8), (bulge, bottom - 8), (bulge, top + 8), (0, top + 8)]
    return placement
