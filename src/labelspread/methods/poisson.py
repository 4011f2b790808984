"""Poisson learning and PoissonMBO (Calder, Cook, Thorpe and Slepčev, ICML 2020)."""

import numpy as np

from labelspread.graph.compiled import kernel
from labelspread.graph.core import Graph
from labelspread.methods.base import Method, require
from labelspread.methods.diffusion import by_blocks, diffuse, loopless
from labelspread.methods.labels import Labels
from labelspread.methods.lanes import new_block
from labelspread.methods.layout import UNIT, Layout, inverse_power, normalised_operator
from labelspread.methods.linear import conjugate_gradients


class Poisson(Method):
    """Solves Lu = Y − (the mean label) at the labelled nodes, in each component on its own.

    Parameters
    ----------
    tol : the relative residual of the conjugate gradients.
    """

    tol: float = 1e-4

    def check(self) -> None:
        require(1e-7 <= self.tol < 1, "tol", self.tol, "from 1e-7 to below 1")

    def prepare(self, graph: Graph) -> None:
        graph.shared(loopless).shared(normalised_operator, 0.5, 0.5)

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        return potentials(graph, labels, self.tol)


def _sources(graph: Graph, labels: Labels) -> tuple[np.ndarray, np.ndarray]:
    """The labels less their component's mean label, and that mean at every node."""
    parts, part_of = np.unique(graph.components[labels.nodes], return_inverse=True)
    means = np.zeros((len(parts) + 1, labels.n_classes))
    np.add.at(means, (part_of, labels.classes), 1 / np.bincount(part_of)[part_of])
    number = np.full(graph.components.max() + 1, len(parts))
    number[parts] = np.arange(len(parts))
    sources = labels.indicator()
    sources[labels.nodes] -= means[part_of]
    return sources, means[number[graph.components]]


def potentials(graph: Graph, labels: Labels, tol: float) -> np.ndarray:
    """Poisson learning's scores. A class with no label in a node's component scores lowest there."""
    plain = graph.shared(loopless)
    layout, multiply = plain.shared(Layout), plain.shared(normalised_operator, 0.5, 0.5)
    scale = inverse_power(layout.degrees, 0.5)[:, None]
    sources, shares = _sources(graph, labels)

    def solve(right: np.ndarray) -> np.ndarray:
        image = new_block(len(right))

        def laplacian(x: np.ndarray) -> np.ndarray:
            multiply(x, image, UNIT)
            return np.subtract(x, image, out=image)

        return conjugate_gradients(laplacian, right, tol)

    scores = (scale * by_blocks(solve, scale * sources[layout.order]))[layout.position]
    return np.where(shares > 0, scores, scores.min() - (np.ptp(scores) or 1))


class PoissonMBO(Poisson):
    """Sharpens Poisson learning: rounds of heat flow, each thresholded so that the classes keep their labelled shares.

    Parameters
    ----------
    rounds, steps : how many thresholds, and the steps of heat flow before each.
    fidelity : the weight of the labels during the flow.
    """

    rounds: int = 20
    steps: int = 40
    fidelity: float = 1.0

    def check(self) -> None:
        super().check()
        require(min(self.rounds, self.steps) >= 1, "rounds and steps", (self.rounds, self.steps), "at least 1")

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        plain = graph.shared(loopless)
        layout, multiply = plain.shared(Layout), plain.shared(normalised_operator, 0, 0)
        step, (sources, shares) = 1 / (layout.degrees.max() or 1), _sources(graph, labels)
        sources, allowed = self.fidelity * step * sources[layout.order], shares[layout.order] > 0
        reached, wanted = allowed.any(axis=1), labels.counts / len(labels.nodes)
        scores, weights = super().spread(graph, labels)[layout.order], np.ones(labels.n_classes, np.float32)
        for _ in range(self.rounds):
            sharp = np.eye(labels.n_classes, dtype=np.float32)[scores.argmax(axis=1)]
            scores = diffuse(multiply, sharp, sources, self.steps, step, 1 - step * layout.degrees)
            scores = (scores - scores.min()) * allowed
            _fit_volumes(np.ascontiguousarray(scores[reached].T), wanted, weights)
            scores *= weights
        return scores[layout.position]


@kernel
def _fit_volumes(scores: np.ndarray, wanted: np.ndarray, weights: np.ndarray) -> None:
    """Adjust the class weights until the argmax of the weighted scores (classes × nodes) has the wanted shares."""
    n = scores.shape[1]
    best, errors = np.empty(n, np.float32), np.empty(len(wanted))
    for _ in range(10_000):
        best[:] = 0
        for k, weight in enumerate(weights):
            for i in range(n):
                best[i] = max(best[i], scores[k, i] * weight)
        for k, weight in enumerate(weights):
            count = 0
            for i in range(n):
                count += scores[k, i] * weight >= best[i]
            errors[k] = count / n - wanted[k]
        for k in range(len(weights) - 1, -1, -1):
            weights[k] = (weights[k] - 0.1 * errors[k]) / (weights[0] - 0.1 * errors[0])
        if np.abs(errors).max() <= max(1e-3, 1 / n):
            break
