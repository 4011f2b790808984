"""A graph with its true classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from labelspread.graph.core import Graph
from labelspread.graph.hyperedges import Hyperedges


@dataclass(frozen=True)
class Dataset:
    """`truth` has a class number from 0 for each node, and −1 where nobody knows it."""

    graph: Graph
    truth: np.ndarray
    points: Any = None

    def interleaved(self, rng: np.random.Generator) -> Dataset:
        """The classes mixed at random, so that node order gives nothing away. Each class keeps its own order."""
        order = np.empty(len(self.truth), np.int64)
        order[np.argsort(rng.permutation(self.truth), kind="stable")] = np.argsort(self.truth, kind="stable")
        features, points = (None if rows is None else rows[order] for rows in (self.graph.features, self.points))
        if edges := self.graph.hyperedges:
            graph = Graph.from_hyperedges(Hyperedges(edges.members[:, order], edges.weights), features=features)
        else:
            graph = Graph.from_layers([layer[order][:, order] for layer in self.graph.layers], features)
        return Dataset(graph, self.truth[order], points)


def numbered(classes: np.ndarray) -> np.ndarray:
    return np.unique(classes, return_inverse=True)[1]
