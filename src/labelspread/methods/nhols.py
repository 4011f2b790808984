"""Nonlinear higher-order label spreading (Tudisco, Benson and Prokopchik, WWW 2021)."""

import math
from collections.abc import Iterator, Sequence
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from labelspread.graph.compiled import kernel
from labelspread.graph.core import Graph
from labelspread.methods.base import Setting, require
from labelspread.methods.columns import ColumnMethod, Reader, read_block, relative_change
from labelspread.methods.lanes import LANES, choose, load, new_block, splat, store
from labelspread.methods.layout import inverse_power
from labelspread.methods.power_means import EXPONENTS
from labelspread.methods.tensor import Tensor


class NHOLS(ColumnMethod):
    """Spreads labels over edges and over triangles or hyperedges, where a power mean mixes the other members.

    For each class, from f = y: g = αT(f) + βSf + (1 − α − β)y, then f = g/φ(g).

    Parameters
    ----------
    mixing : `arithmetic`, `harmonic`, `l2`, `geometric`, `max`, or the exponent of any power mean.
    alpha, beta : the weights of the tensor and of the edges, with α + β < 1. None is tuned as in the paper.
    epsilon : the smoothing of y, which is 1 at a class's labels and ε elsewhere, divided by its φ.

    >>> path = Graph(np.eye(4, k=1) + np.eye(4, k=-1))
    >>> NHOLS(mixing="l2", alpha=0.5, beta=0.4).fit(path, [0, -1, -1, 1]).transduction_
    array([0, 0, 1, 1])
    """

    mixing: str | float = "arithmetic"
    alpha: float | None = None
    beta: float | None = None
    epsilon: float = 0.01

    lane_parameters: ClassVar[tuple[str, ...]] = ("alpha", "beta")
    default_grid: ClassVar[dict[str, Sequence[Any]]] = {
        "beta": (0.1, 0.25, 0.4, 0.55),
        "alpha": (0.3, 0.4, 0.5, 0.6, 0.7, 0.8),
    }
    fallback: ClassVar[Setting] = {"alpha": 0.5, "beta": 0.4}

    def check(self) -> None:
        super().check()
        is_exponent = isinstance(self.mixing, Real) and not math.isnan(self.mixing)
        require(is_exponent or self.mixing in EXPONENTS, "mixing", self.mixing, f"a number or one of {list(EXPONENTS)}")
        require(0 < self.epsilon < 1, "epsilon", self.epsilon, "between 0 and 1")
        weights = (self.alpha or 0, self.beta or 0)
        require(min(weights) >= 0 and _below_one(*weights), "alpha and beta", weights, "at least 0, with a sum below 1")

    def candidates(self) -> list[Setting]:
        settings = super().candidates()
        return [s for s in settings if _below_one(s.get("alpha", self.alpha), s.get("beta", self.beta))]

    def prepare(self, graph: Graph) -> None:
        graph.shared(_Problem)

    def iterate(self, graph: Graph, seeds: np.ndarray, **lanes: np.ndarray) -> Iterator[tuple[np.ndarray, Reader]]:
        problem, alpha, beta = graph.shared(_Problem), lanes["alpha"], lanes["beta"]
        exponent = EXPONENTS[self.mixing] if isinstance(self.mixing, str) else float(self.mixing)
        # z holds g/√δ. σ is 1-homogeneous, so one sweep gives both φ(g) and φ(g) times the next spread.
        z, spread, sums = new_block(graph.n_nodes), new_block(graph.n_nodes), np.zeros((3, LANES), np.float32)

        def sweep() -> np.ndarray:
            problem.edges(z, spread, beta)
            return problem.tensor.add(exponent, z, spread, alpha)

        def read(rows: np.ndarray, which: np.ndarray) -> np.ndarray:
            return read_block(z)(rows, which) * problem.roots[rows, None] * (1 / phi[which]).astype(np.float32)

        _step(z, spread, np.ones(LANES), np.ones(LANES), self.epsilon, seeds, problem.roots, sums)
        phi = sweep()
        if not phi.all():  # no edge at all
            phi = np.ones(LANES)
            yield np.zeros(LANES), read
        anchor = (1 - alpha[0].astype(np.float64) - beta[0]) / phi
        while True:
            _step(z, spread, phi, anchor, self.epsilon, seeds, problem.roots, sums)
            before, phi = phi, sweep()
            yield relative_change(sums, before, phi), read


def _below_one(alpha: Any, beta: Any) -> bool:
    return alpha + beta < 1 - 1e-9


class _Problem:
    """The tensor, √δ, and the operator that takes f/√δ to √δ Sf."""

    def __init__(self, graph: Graph) -> None:
        self.tensor = Tensor(graph)
        roots, scale = np.sqrt(2 * self.tensor.degrees), inverse_power(self.tensor.layout.degrees, 0.5)
        self.edges = self.tensor.layout.operator(scale * roots, scale * roots)
        self.roots = np.where(roots > 0, roots, 1).astype(np.float32)


@kernel
def _step(
    z: np.ndarray,
    spread: np.ndarray,
    phi: np.ndarray,
    anchor: np.ndarray,
    epsilon: float,
    seeds: np.ndarray,
    roots: np.ndarray,
    sums: np.ndarray,
) -> None:
    """g ← spread/(φ√δ) + anchor × y. With d the change in g, `sums` gets d·d, d·g and g·g."""
    for lane in range(LANES):
        sums[0, lane], sums[1, lane] = 1 / phi[lane], anchor[lane]
    scale, high = load(sums, 0), load(sums, 1)
    low = high * epsilon
    moved = along = size = splat(0)
    for row in range(len(z)):
        inverse = np.float32(1) / roots[row]
        g = load(spread, row) * scale * inverse + choose(seeds[row], high, low)
        d = g - load(z, row) * roots[row]
        moved, along, size = moved + d * d, along + d * g, size + g * g
        store(z, row, g * inverse)
    store(sums, 0, moved)
    store(sums, 1, along)
    store(sums, 2, size)
