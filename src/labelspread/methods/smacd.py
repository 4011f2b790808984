"""Semi-supervised multi-aspect community detection (Gujral and Papalexakis, SDM 2018)."""

import numpy as np

from labelspread.graph.compiled import kernel
from labelspread.graph.core import Graph
from labelspread.methods.base import Method, require
from labelspread.methods.labels import Labels
from labelspread.methods.matching import greedy_matches


class SMACD(Method):
    """Non-negative factors that minimise Σₖ‖Aₖ − U diag(wₖ)Vᵀ‖² + ‖Y − UDᵀ‖² + sparsity × (their sum).

    A node's community is its largest entry of U. Communities are paired with classes on the known labels.

    Parameters
    ----------
    sparsity : the lasso penalty.
    start_zeros : the share of zeros in the random start. The authors' 0.37 can lose a community for good.
    max_iter, tol : the most rounds, and the relative change in the objective at which they stop.
    """

    sparsity: float = 0.01
    start_zeros: float = 0.0
    max_iter: int = 1000
    tol: float = 1e-5

    def check(self) -> None:
        require(self.sparsity >= 0, "sparsity", self.sparsity, "at least 0")
        require(self.max_iter >= 1, "max_iter", self.max_iter, "at least 1")

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        rng, layers, known = np.random.default_rng(self.random_state), graph.layers, labels.indicator()
        n, rank = known.shape
        sizes = (n, n, len(layers), rank, rank, rank)
        u, v, w, d, *penalties = (rng.random((k, rank)) * (rng.random((k, rank)) > self.start_zeros) for k in sizes)
        extra_v, extra_w = (matrix.T @ matrix for matrix in penalties)
        constant, before = sum(layer.data @ layer.data for layer in layers) + len(labels.nodes), np.inf
        for number in range(self.max_iter):
            seen = sum(layer @ v * weights for layer, weights in zip(layers, w, strict=True))
            _lasso(u, (v.T @ v) * (w.T @ w) + d.T @ d, seen + known @ d, self.sparsity)
            images, gram = np.array([layer @ u for layer in layers]), u.T @ u
            _lasso(v, gram * (w.T @ w) + extra_v * (number == 0), np.einsum("kir,kr->ir", images, w), self.sparsity)
            overlap, gram_uv = np.einsum("kir,ir->kr", images, v), gram * (v.T @ v)
            _lasso(w, gram_uv + extra_w * (number == 0), overlap, self.sparsity)
            _lasso(d, gram, known.T @ u, self.sparsity)
            objective = (
                constant
                + np.vdot(w, w @ gram_uv - 2 * overlap)
                + np.vdot(d, d @ gram - 2 * known.T @ u)
                + self.sparsity * sum(factor.sum() for factor in (u, v, w, d))
            )
            if abs(before - objective) <= self.tol * objective:
                break
            before = objective
        communities = np.where(u.any(axis=1), u.argmax(axis=1), -1)
        return u[:, np.argsort(greedy_matches(labels.classes, communities[labels.nodes], rank)[1])]


@kernel
def _lasso(factor: np.ndarray, gram: np.ndarray, target: np.ndarray, penalty: float) -> None:
    """For each row x ≥ 0, in place, minimise x·gram·x − 2 target·x + penalty Σx by coordinate descent."""
    for i, x in enumerate(factor):
        for _ in range(100):
            change = 0.0
            for r in range(len(x)):
                slope = target[i, r] - penalty / 2
                for s in range(len(x)):
                    slope -= gram[r, s] * x[s]
                new = max(x[r] + slope / gram[r, r], 0.0) if gram[r, r] > 1e-100 else 0.0
                change, x[r] = change + (new - x[r]) ** 2, new
            if change <= 1e-18:
                break
