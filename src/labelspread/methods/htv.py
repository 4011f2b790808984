"""Hypergraph total variation on triangles (Hein, Setzer, Jost and Rangapuram, NeurIPS 2013)."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from labelspread.graph.compiled import kernel, threaded
from labelspread.graph.core import Graph
from labelspread.methods.base import Method, Setting, Split, require
from labelspread.methods.label_spreading import BETAS
from labelspread.methods.labels import Labels
from labelspread.methods.lanes import LANES, load, maximum, minimum, new_block, store

RUN = 64  # triangles visited in order, for the cache; the runs are shuffled at every sweep


class HTV(Method):
    """For each class, minimises ½‖f − y‖² + λ Σ (max f − min f)² over the triangles, by dual coordinate descent.

    y is +1 at the class's labels, −1 at other labels and 0 elsewhere. λ is (1 − β)/β divided by the mean number of
    triangles at a node. Edge weights are not used, and a node in no triangle stays undecided.

    Parameters
    ----------
    beta : between 0 and 1. None is tuned as in the NHOLS paper.
    tol : the fit stops when a sweep changes f by less than this, relatively, in the 2-norm.
    max_iter : the most sweeps.
    tuning_sweeps : sweeps for each β during tuning, which starts each from the solution of the one before.
    """

    beta: float | None = None
    tol: float = 1e-4
    max_iter: int = 2000
    tuning_sweeps: int = 5

    default_grid: ClassVar[dict[str, Sequence[Any]]] = {"beta": BETAS}
    fallback: ClassVar[Setting] = {"beta": 0.5}

    def check(self) -> None:
        require(self.beta is None or 0 < self.beta < 1, "beta", self.beta, "between 0 and 1")
        require(min(self.max_iter, self.tuning_sweeps) >= 1, "max_iter and tuning_sweeps", self.max_iter, "at least 1")

    def prepare(self, graph: Graph) -> None:
        graph.shared(_shuffled_triangles)

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        def converge(f: np.ndarray, sweep: Callable[[Any], None]) -> np.ndarray:
            for _ in range(self.max_iter):
                before = f.copy()
                sweep(self.beta)
                before -= f
                if (np.einsum("ij,ij->j", before, before) <= self.tol**2 * np.einsum("ij,ij->j", f, f)).all():
                    return f
            warnings.warn(f"no convergence after {self.max_iter} sweeps", ConvergenceWarning, stacklevel=2)
            return f

        return self._solve(graph, [labels], converge)

    def validation_scores(self, graph: Graph, splits: list[Split], settings: list[Setting]) -> Any:
        if settings[0].keys() != {"beta"}:
            return super().validation_scores(graph, splits, settings)
        nodes = np.unique(np.concatenate([held.nodes for _, held in splits]))

        def walk(f: np.ndarray, sweep: Callable[[Any], None]) -> np.ndarray:
            scores = np.empty((len(settings), len(nodes), LANES), np.float32)
            for number in np.argsort([-setting["beta"] for setting in settings]):  # λ upwards
                for _ in range(self.tuning_sweeps):
                    sweep(settings[number]["beta"])
                scores[number] = f[nodes]
            return scores

        return [
            [
                block[np.searchsorted(nodes, held.nodes)]
                for block, (_, held) in zip(np.hsplit(scores, len(splits)), splits, strict=True)
            ]
            for scores in self._solve(graph, [train for train, _ in splits], walk)
        ]

    def _solve(self, graph: Graph, trainings: list[Labels], drive: Callable[..., np.ndarray]) -> np.ndarray:
        """Run `drive(f, sweep)` on each block of (training set, class) columns, and join the results' lanes."""
        triangles = graph.shared(_shuffled_triangles)
        per_node = max(3 * len(triangles), 1) / graph.n_nodes
        columns = [(train, number) for train in trainings for number in range(train.n_classes)]

        def solve_block(first: int) -> np.ndarray:
            f, duals = new_block(graph.n_nodes), new_block(2 * len(triangles))
            for lane, (train, number) in enumerate(columns[first : first + LANES]):
                f[train.nodes, lane] = np.where(train.classes == number, 1, -1)
            rng, runs = np.random.default_rng(self.random_state), -(-len(triangles) // RUN)
            return drive(
                f, lambda beta: _sweep(triangles, rng.permutation(runs), (1 - beta) / beta / per_node, f, duals)
            )

        return np.concatenate(threaded(solve_block, range(0, len(columns), LANES)), axis=-1)[..., : len(columns)]


def _shuffled_triangles(graph: Graph) -> np.ndarray:
    return graph.triangles.take(np.random.default_rng(0).permutation(len(graph.triangles)), axis=0).view(np.uint32)


@kernel
def _sweep(triangles: np.ndarray, runs: np.ndarray, strength: float, f: np.ndarray, duals: np.ndarray) -> None:
    """Solve each triangle's own problem exactly, in turn. Its dual has three entries that sum to zero; two are kept."""
    both_alone = np.float32(2 * strength / (1 + 4 * strength))
    one_alone = np.float32(2 * strength / (1 + 3 * strength))
    for run in runs:
        for t in range(run * RUN, min((run + 1) * RUN, len(triangles))):
            i, j, k = triangles[t, 0], triangles[t, 1], triangles[t, 2]
            first, second = load(duals, 2 * t), load(duals, 2 * t + 1)
            u, v, w = load(f, i) + first, load(f, j) + second, load(f, k) - first - second
            top, bottom = maximum(maximum(u, v), w), minimum(minimum(u, v), w)
            middle = maximum(minimum(u, v), minimum(maximum(u, v), w))
            upper, lower = (top + middle) * 0.5, (middle + bottom) * 0.5
            pull = maximum((top - bottom) * both_alone, maximum(upper - bottom, top - lower) * one_alone)
            floor, ceiling = minimum(bottom + pull, lower + pull * 0.5), maximum(top - pull, upper - pull * 0.5)
            x, y = minimum(maximum(u, floor), ceiling), minimum(maximum(v, floor), ceiling)
            store(duals, 2 * t, u - x)
            store(duals, 2 * t + 1, v - y)
            store(f, i, x)
            store(f, j, y)
            store(f, k, minimum(maximum(w, floor), ceiling))
