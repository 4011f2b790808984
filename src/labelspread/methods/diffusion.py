"""Linear diffusion of a nodes × classes table, in the rows of a graph's `Layout`."""

from collections.abc import Callable

import numpy as np

from labelspread.graph.compiled import kernel, threaded
from labelspread.graph.core import Graph, without_loops
from labelspread.methods.lanes import LANES, lane_values, load, maximum, minimum, new_block, store
from labelspread.methods.layout import Operator


def loopless(graph: Graph) -> Graph:
    """The graph, or the mean of its layers, without self-loops."""
    if graph.hyperedges or not graph.adjacency.diagonal().any():
        return graph
    return Graph(without_loops(graph.adjacency))


def as_block(columns: np.ndarray) -> np.ndarray:
    block = new_block(len(columns))
    block[:, : columns.shape[1]] = columns
    return block


def by_blocks(work: Callable[..., np.ndarray], *tables: np.ndarray) -> np.ndarray:
    """`work` on each group of LANES columns of the tables, with the results side by side."""
    width = tables[0].shape[1]
    blocks = threaded(
        lambda at: work(*(as_block(table[:, at : at + LANES]) for table in tables)), range(0, width, LANES)
    )
    return (np.hstack(blocks) if len(blocks) > 1 else blocks[0])[:, :width]


def diffuse(
    multiply: Operator,
    start: np.ndarray,
    source: np.ndarray,
    steps: int,
    weight: float,
    stay: np.ndarray | float = 0.0,
    bounds: tuple[float, float] = (-np.inf, np.inf),
) -> np.ndarray:
    """`steps` times x ← weight × Mx + stay × x + source, kept within the bounds."""
    scale, stay = lane_values(weight), np.broadcast_to(stay, len(start)).astype(np.float32)

    def run(x: np.ndarray, added: np.ndarray) -> np.ndarray:
        spread = new_block(len(x))
        for _ in range(steps):
            multiply(x, spread, scale)
            _combine(x, spread, stay, added, *bounds)
        return x

    return by_blocks(run, start, source)


@kernel
def _combine(x: np.ndarray, spread: np.ndarray, stay: np.ndarray, source: np.ndarray, low: float, high: float) -> None:
    for row in range(len(x)):
        store(x, row, minimum(maximum(load(spread, row) + load(x, row) * stay[row] + load(source, row), low), high))
