"""Correct and Smooth (Huang, He, Singh, Lim and Benson, ICLR 2021)."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from labelspread.graph.core import Graph
from labelspread.methods.base import Method, require
from labelspread.methods.diffusion import diffuse
from labelspread.methods.labels import Labels
from labelspread.methods.layout import Layout, normalised_operator


class CorrectAndSmooth(Method):
    """A logistic regression, corrected by spreading its errors at the labels, then smoothed over the graph.

    The regression sees the graph's features, if it has any, beside a spectral embedding.

    Parameters
    ----------
    correction, smoothing : the weight of the neighbours in each of the two stages.
    steps : of each stage.
    dimensions : of the embedding; at most one for every four nodes.
    """

    correction: float = 0.8
    smoothing: float = 0.8
    steps: int = 50
    dimensions: int = 16

    def check(self) -> None:
        weights = (self.correction, self.smoothing)
        require(min(weights) >= 0 and max(weights) <= 1, "correction and smoothing", weights, "from 0 to 1")

    def prepare(self, graph: Graph) -> None:
        graph.shared(_inputs, self.dimensions)

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        inputs, guesses = graph.shared(_inputs, self.dimensions), np.zeros((graph.n_nodes, labels.n_classes))
        regression = LogisticRegression(max_iter=1000).fit(inputs[labels.nodes], labels.classes)
        guesses[:, regression.classes_] = regression.predict_proba(inputs)
        return self.refine(graph, labels, guesses)

    def refine(self, graph: Graph, labels: Labels, guesses: np.ndarray) -> np.ndarray:
        """Both stages, on any classifier's probabilities."""
        layout, multiply = graph.shared(Layout), graph.shared(normalised_operator, 0.5, 0.5)
        rows, truth = layout.position[labels.nodes], np.eye(labels.n_classes, dtype=np.float32)[labels.classes]
        guesses = guesses.astype(np.float32).take(layout.order, axis=0)

        def smooth(start: np.ndarray, weight: float, low: float) -> np.ndarray:
            return diffuse(multiply, start, (1 - weight) * start, self.steps, weight, bounds=(low, 1.0))

        errors = np.zeros_like(guesses)
        errors[rows] = truth - guesses[rows]
        spread = smooth(errors, self.correction, -1.0)
        sizes, usual = np.abs(spread).sum(axis=1, keepdims=True), np.abs(errors[rows]).sum() / len(rows)
        guesses += spread * np.divide(usual, sizes, out=np.ones_like(sizes), where=1000 * sizes > usual)
        guesses[rows] = truth
        return smooth(guesses, self.smoothing, 0.0).take(layout.position, axis=0)


def _inputs(graph: Graph, dimensions: int) -> Any:
    """The features beside the leading eigenvectors of the random walk, found by subspace iteration."""
    layout, walk = graph.shared(Layout), graph.shared(normalised_operator, 1, 0)
    basis = np.random.default_rng(0).normal(size=(graph.n_nodes, max(1, min(dimensions, graph.n_nodes // 4))))
    for _ in range(20):
        basis = np.linalg.qr(diffuse(walk, basis - basis.mean(axis=0), 0 * basis, 10, 0.5, 0.5))[0]
    inputs = StandardScaler().fit_transform(basis[layout.position])
    if graph.features is None:
        return inputs
    if sp.issparse(graph.features):
        return sp.hstack([graph.features, inputs], format="csr")
    return np.hstack([StandardScaler().fit_transform(graph.features), inputs])
