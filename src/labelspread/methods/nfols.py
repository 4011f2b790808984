"""Nonlinear first-order label spreading (Ibrahim and Gleich, WWW 2019; equations 17 and 18 of the NHOLS paper)."""

from collections.abc import Iterator

import numpy as np

from labelspread.graph.compiled import kernel
from labelspread.graph.core import Graph
from labelspread.methods.base import require
from labelspread.methods.columns import Reader, read_block, relative_change
from labelspread.methods.label_spreading import EdgeMethod
from labelspread.methods.lanes import LANES, choose, load, minimum, new_block, splat, sqrt, store
from labelspread.methods.layout import UNIT, normalised_operator

RUN = 64  # rows summed in float32 before the sum moves to float64


class NFOLS(EdgeMethod):
    """For each class, from f = y: g = βD⁻¹A√f + (1 − β)y, then f = g/‖g‖₁ (equation 18).

    Parameters
    ----------
    beta : the weight of the neighbours. None is tuned as in the paper.
    clipped : take f = min(g, 1) instead (equation 17).
    epsilon : y is 1 at a class's labels and ε elsewhere.
    """

    clipped: bool = False
    epsilon: float = 0.01

    def check(self) -> None:
        super().check()
        require(0 < self.epsilon < 1, "epsilon", self.epsilon, "between 0 and 1")

    def prepare(self, graph: Graph) -> None:
        graph.shared(normalised_operator, 1, 0)

    def iterate(self, graph: Graph, seeds: np.ndarray, **lanes: np.ndarray) -> Iterator[tuple[np.ndarray, Reader]]:
        multiply, beta = graph.shared(normalised_operator, 1, 0), lanes["beta"]
        roots, spread, norm = new_block(graph.n_nodes), new_block(graph.n_nodes), np.ones(LANES)
        ceiling = 1.0 if self.clipped else np.inf

        def read(rows: np.ndarray, which: np.ndarray) -> np.ndarray:
            return read_block(roots)(rows, which).astype(np.float64) ** 2 / norm[which]

        _step(roots, spread, UNIT, self.epsilon, ceiling, seeds)
        while True:
            multiply(roots, spread, (beta / np.sqrt(norm)).astype(np.float32))
            sums = _step(roots, spread, 1 - beta, self.epsilon, ceiling, seeds)
            before, norm = norm, norm if self.clipped else sums[3]
            yield relative_change(sums, before, norm), read


@kernel
def _step(
    roots: np.ndarray, spread: np.ndarray, anchor: np.ndarray, epsilon: float, ceiling: float, seeds: np.ndarray
) -> np.ndarray:
    """roots ← √g, for g = spread + anchor × y. Returns the sums of `relative_change`, then ‖g‖₁."""
    high, low = load(anchor, 0), load(anchor, 0) * epsilon
    sums, part = np.zeros((4, LANES)), np.empty((4, LANES), np.float32)
    for first in range(0, len(roots), RUN):
        moved = along = size = total = splat(0)
        for row in range(np.uint64(first), np.uint64(min(first + RUN, len(roots)))):
            g = minimum(load(spread, row) + choose(seeds[row], high, low), ceiling)
            d = g - load(roots, row) * load(roots, row)
            moved, along, size, total = moved + d * d, along + d * g, size + g * g, total + g
            store(roots, row, sqrt(g))
        for place, value in enumerate((moved, along, size, total)):
            store(part, place, value)
            for lane in range(LANES):
                sums[place, lane] += part[place, lane]
    return sums
