"""The random walks that AutoSpreading takes, in the rows of a graph's `Layout`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from labelspread.graph.compiled import threaded
from labelspread.graph.core import Graph, without_loops
from labelspread.graph.triangles import triangles_on_edges
from labelspread.methods.lanes import lane_values, new_block
from labelspread.methods.layout import UNIT, Layout, Operator, inverse_power, matrix_operator, normalised_operator
from labelspread.methods.runs import add_scaled

MOST_TRIANGLES = 3  # counted on an edge; in dense graphs the count says more about degrees than about classes
NEAR_HUBS, FAR_HUBS = 0.15, 0.35
STAY = 0.2  # keeps a walk from swinging between the sides of a bipartite graph


@dataclass(frozen=True)
class Walk:
    """`step` takes each node to the weighted mean of its neighbours. Hyperedges have no `matrix`."""

    step: Operator
    degrees: np.ndarray
    matrix: sp.csr_array | None

    @classmethod
    def on(cls, matrix: sp.csr_array) -> Walk:
        degrees = matrix.sum(axis=1)
        return cls(matrix_operator(matrix, inverse_power(degrees, 1), np.ones(len(degrees))), degrees, matrix)

    def spread(
        self, table: np.ndarray, steps: int, damping: float = 1.0, stay: float = 0.0, restart: bool = False
    ) -> np.ndarray:
        """`steps` times x ← damping × Px + stay × x, from the table; with `restart`, the table is added each time."""
        out, scale, kept = (
            new_block(table.shape[0] * table.shape[1]).reshape(table.shape),
            lane_values(damping),
            lane_values(stay),
        )

        def spread_block(number: int) -> None:
            x, buffers = table[number], (out[number], new_block(table.shape[1] if steps > 1 else 0))
            for remaining in range(steps - 1, -1, -1):
                new = buffers[remaining % 2]
                self.step(x, new, scale)
                if stay or restart:
                    add_scaled(new[None], (table[number] if restart else x)[None], UNIT if restart else kept)
                x = new

        threaded(spread_block, range(len(table)))
        return out

    def lazily(self, table: np.ndarray, steps: int) -> np.ndarray:
        return self.spread(table, steps, 1 - STAY, STAY)


@dataclass(frozen=True)
class View:
    """One way to look at the graph. `near` walks on its edges; `far` prefers edges that lie in triangles."""

    layer: int
    near: Walk
    with_triangles: bool

    @cached_property
    def far(self) -> Walk:
        matrix = self.near.matrix
        if matrix is None or not self.with_triangles:
            return self.near
        closing = sp.csr_array(
            (matrix.data * (1 + np.minimum(triangles_on_edges(matrix), MOST_TRIANGLES)), matrix.indices, matrix.indptr),
            matrix.shape,
        )
        return Walk.on(_damped(closing, FAR_HUBS))


def views_of(graph: Graph, with_triangles: bool) -> list[View]:
    """A view of each layer without its weights and, if they vary, one with them: weights may be distances, or noise."""
    layout = graph.shared(Layout)
    if graph.hyperedges:
        return [View(0, Walk(graph.shared(normalised_operator, 1, 0), layout.degrees, None), False)]
    views = []
    for number, layer in enumerate(graph.layers):
        weighted = layout.renumbered(without_loops(layer) if layer.diagonal().any() else layer).sorted_indices()
        varies = weighted.nnz and weighted.data.min() < (1 - 1e-9) * weighted.data.max()
        views += [
            View(number, Walk.on(_damped(matrix, NEAR_HUBS)), with_triangles)
            for matrix in [weighted.sign(), *[weighted] * bool(varies)]
        ]
    return views


def mixture(walks: Sequence[Walk], shares: np.ndarray) -> Walk:
    if len(walks) == 1:
        return walks[0]
    return Walk.on(sp.csr_array(sum(share * walk.matrix for share, walk in zip(shares, walks, strict=True))))


def _damped(matrix: sp.csr_array, power: float) -> sp.csr_array:
    """Edges at hubs count for less, and the mean weight is 1."""
    counts = np.diff(matrix.indptr)
    scale = inverse_power(counts.astype(np.float64), power)
    weights = matrix.data / (matrix.data.max(initial=0) or 1) * np.repeat(scale, counts) * scale[matrix.indices]
    return sp.csr_array((weights * (len(weights) / (weights.sum() or 1)), matrix.indices, matrix.indptr), matrix.shape)
