"""The generalised mean of a graph's layers, and label propagation on many such means at once."""

import numpy as np

from labelspread.graph.compiled import kernel, threaded
from labelspread.graph.core import Graph
from labelspread.methods.lanes import LANES, load, new_block, store

HUGE = 1e300


class MeanGraph:
    """The layers on the union of their edges.

    Edges with the same weight in every layer share a *profile*. Unweighted layers have only a few, so a mean costs
    almost nothing, and no matrix is ever rebuilt.
    """

    def __init__(self, graph: Graph) -> None:
        union = graph.adjacency.sorted_indices()
        rows = np.repeat(np.arange(graph.n_nodes), np.diff(union.indptr))
        weights = np.zeros((len(graph.layers), union.nnz))
        profile = np.zeros(union.nnz, np.int64)
        for row, layer in zip(weights, graph.layers if union.nnz else [], strict=False):
            row[:] = layer[rows, union.indices]
            profile = np.unique(profile * union.nnz + np.unique(row, return_inverse=True)[1], return_inverse=True)[1]
        self.profiles = weights[:, np.unique(profile, return_index=True)[1]]  # layers × profiles
        self.in_layer = [np.flatnonzero(row) for row in self.profiles]
        self.logs = [np.log(row[row > 0]) for row in self.profiles]
        self.edges = (union.indptr.astype(np.uint64), union.indices.astype(np.uint32), profile.astype(np.uint32))

    def weights(self, exponents: np.ndarray, shares: np.ndarray, skip_absent: bool) -> np.ndarray:
        """(Σ βₖ Aₖ^α)^(1/α), a row for each exponent α and row of shares β, and a column for each profile.

        With `skip_absent` the sum runs over the layers that have the edge, and β is not renormalised, as in the
        authors' experiments. Without it, an absent edge is a weight of zero, as in their definition.
        """
        alpha = np.where(skip_absent & (exponents > -0.01) & (exponents < 0), -0.01, exponents)[:, None]
        total = np.zeros((len(alpha), self.profiles.shape[1]))
        with np.errstate(all="ignore"):
            for present, logs, share in zip(self.in_layer, self.logs, shares.T, strict=True):
                total[:, present] += share[:, None] * np.exp(alpha * logs)
            means = np.where(total > 0, np.minimum(total ** np.where(alpha == 0, np.inf, 1 / alpha), HUGE), 0)
        for row in np.flatnonzero(np.isinf(exponents) | ((exponents <= 0) & (not skip_absent))):
            used = self.profiles[shares[row] > 0]
            if exponents[row] == np.inf:
                means[row] = used.max(axis=0)
            elif exponents[row] == -np.inf:
                means[row] = np.where(used > 0, used, used.max(axis=0)).min(axis=0)
            elif exponents[row] == 0:
                means[row] = (self.profiles ** shares[row, :, None]).prod(axis=0)
            if exponents[row] <= 0 and not skip_absent:
                means[row] *= used.all(axis=0)
        return means

    def propagate(
        self, weights: np.ndarray, strengths: np.ndarray, sources: np.ndarray, columns: np.ndarray, steps: int
    ) -> np.ndarray:
        """From x = 0, `steps` times x ← λ(Wx + y)/(1 + λd); then x is scaled to sum 1.

        Each row (g, s) of `columns` gives a result row: W from `weights[g]`, λ = `strengths[g]`, y = `sources[s]`.
        """
        n = sources.shape[1]
        result = np.empty((len(columns), n))

        def solve(part: slice) -> None:
            blocks = [new_block(rows, np.float64) for rows in (weights.shape[1], n, n, n, n)]
            _propagate(*self.edges, weights, strengths, sources, columns[part], steps, result[part], *blocks)

        threaded(solve, [slice(first, first + 4 * LANES) for first in range(0, len(columns), 4 * LANES)])
        return result


@kernel
def _propagate(
    starts: np.ndarray,
    neighbours: np.ndarray,
    profile: np.ndarray,
    weights: np.ndarray,
    strengths: np.ndarray,
    sources: np.ndarray,
    columns: np.ndarray,
    steps: int,
    result: np.ndarray,
    table: np.ndarray,
    y: np.ndarray,
    factor: np.ndarray,
    x: np.ndarray,
    new: np.ndarray,
) -> None:
    strength, total = np.ones((1, LANES)), np.empty((1, LANES))
    for first in range(0, len(columns), LANES):
        used = min(LANES, len(columns) - first)
        for lane in range(used):
            mean, source = columns[first + lane, 0], columns[first + lane, 1]
            strength[0, lane] = strengths[mean]
            for place in range(len(table)):
                table[place, lane] = weights[mean, place]
            for row in range(len(y)):
                y[row, lane] = sources[source, row]
        for row in range(len(y)):
            degree = load(strength, 0) * 0
            for at in range(starts[row], starts[row + 1]):
                degree += load(table, profile[at])
            store(factor, row, load(strength, 0) / (1 + load(strength, 0) * degree))
            store(x, row, load(factor, row) * load(y, row))
        for _ in range(steps - 1):
            for row in range(len(y)):
                gathered = load(y, row)
                for at in range(starts[row], starts[row + 1]):
                    gathered += load(table, profile[at]) * load(x, neighbours[at])
                store(new, row, gathered * load(factor, row))
            x, new = new, x
        store(total, 0, 0)
        for row in range(len(y)):
            store(total, 0, load(total, 0) + load(x, row))
        for lane in range(used):
            divisor = total[0, lane] if total[0, lane] >= 2.2e-15 else 1.0
            for row in range(len(y)):
                result[first + lane, row] = x[row, lane] / divisor
