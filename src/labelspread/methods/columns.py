"""Methods that solve one independent problem for each class, sixteen at a time."""

import math
import warnings
from collections.abc import Callable, Iterator
from typing import ClassVar

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from labelspread.graph.compiled import kernel, threaded
from labelspread.graph.core import Graph
from labelspread.methods.base import Method, Setting, Split, require
from labelspread.methods.labels import Labels
from labelspread.methods.lanes import AHEAD, LANES, lane_values, prefetch
from labelspread.methods.layout import Layout

# Reads the current scores of some rows of the layout, in some lanes.
Reader = Callable[[np.ndarray, np.ndarray], np.ndarray]


class ColumnMethod(Method):
    """A column is one class of one training set under one setting. Tuning solves all the distinct ones together.

    Parameters
    ----------
    tol : a column stops once its relative change, in the 2-norm, is below this.
    max_iter : a cap that is part of the method, as in the paper. With None, columns run until they converge.
    """

    tol: float = 1e-5
    max_iter: int | None = None

    lane_parameters: ClassVar[tuple[str, ...]] = ()
    give_up_after: ClassVar[int] = 2000

    def iterate(self, graph: Graph, seeds: np.ndarray, **lanes: np.ndarray) -> Iterator[tuple[np.ndarray, Reader]]:
        """Step for ever from the seed masks. After each step yield each lane's relative change, and a reader."""
        raise NotImplementedError

    def check(self) -> None:
        require(self.tol >= 0, "tol", self.tol, "at least 0")
        require(self.max_iter is None or self.max_iter >= 1, "max_iter", self.max_iter, "at least 1, or None")

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        scores, self.n_iter_ = self._solve(graph, [labels], [{}], np.arange(graph.n_nodes))
        if self.max_iter is None and self.n_iter_ == self.give_up_after:
            warnings.warn(f"no convergence after {self.n_iter_} iterations", ConvergenceWarning, stacklevel=2)
        return scores.T

    def reach(self) -> float:
        return self.n_iter_

    def validation_scores(self, graph: Graph, splits: list[Split], settings: list[Setting]) -> list[list[np.ndarray]]:
        if not settings[0].keys() <= set(self.lane_parameters):
            return super().validation_scores(graph, splits, settings)
        nodes = np.unique(np.concatenate([held.nodes for _, held in splits]))
        scores = self._solve(graph, [train for train, _ in splits], settings, nodes)[0]
        places = [np.searchsorted(nodes, held.nodes) for _, held in splits]
        return [
            [block.T[rows] for block, rows in zip(of_setting, places, strict=True)]
            for of_setting in scores.reshape(len(settings), len(splits), -1, len(nodes))
        ]

    def _solve(
        self, graph: Graph, trainings: list[Labels], settings: list[Setting], nodes: np.ndarray
    ) -> tuple[np.ndarray, int]:
        """Scores at `nodes`, a row for each (setting, training set, class), and the most iterations taken."""
        self.prepare(graph)
        layout = graph.shared(Layout)
        # With few labels, different splits often give a class the same seeds.
        seed_sets: dict[bytes, int] = {}
        wanted = [
            seed_sets.setdefault(train.of_class(number).astype(np.int64).tobytes(), len(seed_sets))
            for train in trainings
            for number in range(train.n_classes)
        ]
        columns = [
            (vars(self) | setting, np.frombuffer(seeds, np.int64)) for setting in settings for seeds in seed_sets
        ]
        rows, cap = layout.position[nodes], self.max_iter or self.give_up_after
        scores = np.empty((len(columns), len(nodes)), np.float32)

        def solve_block(first: int) -> int:
            values, seeds = zip(*columns[first : first + LANES], strict=True)
            lanes = {name: lane_values([value[name] for value in values]) for name in self.lane_parameters}
            running = np.arange(LANES) < len(seeds)
            for count, (change, read) in enumerate(self.iterate(graph, layout.seed_masks(list(seeds)), **lanes), 1):
                # A lane is read when it converges, so its result does not depend on its neighbours.
                done = (running if count == cap else running & (change < self.tol)).nonzero()[0]
                if len(done):
                    scores[first + done], running[done] = read(rows, done).T, False
                    if not running.any():
                        break
            return count

        iterations = max(threaded(solve_block, range(0, len(columns), LANES)))
        return scores.reshape(len(settings), len(seed_sets), -1)[:, wanted].reshape(-1, len(nodes)), iterations


def read_block(block: np.ndarray) -> Reader:
    return lambda rows, lanes: _gather(block, rows, lanes)


@kernel
def _gather(block: np.ndarray, rows: np.ndarray, lanes: np.ndarray) -> np.ndarray:
    values = np.empty((len(rows), len(lanes)), block.dtype)
    for place, row in enumerate(rows):
        prefetch(block, rows[min(place + AHEAD, len(rows) - 1)])
        for column, lane in enumerate(lanes):
            values[place, column] = block[row, lane]
    return values


@kernel
def relative_change(sums: np.ndarray, norm_before: np.ndarray, norm: np.ndarray) -> np.ndarray:
    """‖f − f_before‖/‖f‖ for f = g/norm, from sums taken before the norm was known: d·d, d·g, g·g; d = g − g_before."""
    change = np.empty(LANES)
    for lane in range(LANES):
        ratio = norm_before[lane] / norm[lane]
        square = sums[0, lane] + 2 * (ratio - 1) * sums[1, lane] + (ratio - 1) ** 2 * sums[2, lane]
        change[lane] = math.sqrt(max(square, 0) / sums[2, lane]) / ratio
    return change
