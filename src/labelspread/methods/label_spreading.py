"""Standard label spreading (Zhou, Bousquet, Lal, Weston and Schölkopf, NeurIPS 2003)."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from labelspread.graph.compiled import kernel
from labelspread.graph.core import Graph
from labelspread.methods.base import Setting, require
from labelspread.methods.columns import ColumnMethod, Reader, read_block
from labelspread.methods.lanes import LANES, choose, load, new_block, splat, sqrt, store, zero_below
from labelspread.methods.layout import UNIT, normalised_operator

BETAS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


class EdgeMethod(ColumnMethod):
    """A column method whose one tuned parameter is β, the weight of the neighbours."""

    beta: float | None = None

    lane_parameters: ClassVar[tuple[str, ...]] = ("beta",)
    default_grid: ClassVar[dict[str, Sequence[Any]]] = {"beta": BETAS}
    fallback: ClassVar[Setting] = {"beta": 0.9}

    def check(self) -> None:
        super().check()
        require(self.beta is None or 0 <= self.beta < 1, "beta", self.beta, "at least 0 and below 1")


class LabelSpreading(EdgeMethod):
    """From F = Y: F ← βSF + (1 − β)Y, with S = D^−½ A D^−½.

    Parameters
    ----------
    beta : the weight of the neighbours, from 0 to below 1. None is tuned as in the NHOLS paper.
    """

    def prepare(self, graph: Graph) -> None:
        graph.shared(normalised_operator, 0.5, 0.5)

    def iterate(self, graph: Graph, seeds: np.ndarray, **lanes: np.ndarray) -> Iterator[tuple[np.ndarray, Reader]]:
        multiply, beta = graph.shared(normalised_operator, 0.5, 0.5), lanes["beta"]
        scores, spread = new_block(graph.n_nodes), new_block(graph.n_nodes)
        anchor, read = 1 - beta, read_block(scores)
        _step(scores, spread, UNIT, seeds)
        while True:
            multiply(scores, spread, beta)
            yield _step(scores, spread, anchor, seeds), read


@kernel
def _step(scores: np.ndarray, spread: np.ndarray, anchor: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """scores ← spread + anchor × Y; returns the relative change."""
    high, change = load(anchor, 0), np.empty((1, LANES), np.float32)
    moved, size = splat(0), splat(1e-30)
    for row in range(len(scores)):
        new = zero_below(load(spread, row) + choose(seeds[row], high, 0), 1e-34)
        step = new - load(scores, row)
        moved, size = moved + step * step, size + new * new
        store(scores, row, new)
    store(change, 0, sqrt(moved / size))
    return change[0]
