"""Sparse multiple graph integration (Karasuyama and Mamitsuka, IEEE TNNLS 2013)."""

import numpy as np
import scipy.sparse as sp

from labelspread.graph.core import Graph, without_loops
from labelspread.methods.base import Method, require
from labelspread.methods.labels import Labels
from labelspread.methods.linear import normalised


class SGMI(Method):
    """Alternates F = (I + Σ uₖLₖ)⁻¹Y with layer weights u on the simplex that favour the layers where F is smooth.

    Each Lₖ is a normalised Laplacian without self-loops, of unit Frobenius norm.

    Parameters
    ----------
    evenness : the penalty on ‖u‖². At the default, one layer usually takes all the weight.
    """

    evenness: float = 0.001

    def check(self) -> None:
        require(self.evenness > 0, "evenness", self.evenness, "positive")

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        links, diagonals = graph.shared(_laplacians)
        known, weights, before = labels.indicator(), np.full(len(links), 1 / len(links)), np.inf
        for _ in range(100):
            mixed = sum(weight * layer for weight, layer in zip(weights, links, strict=True))
            scores = _solve(mixed, 1 + weights @ diagonals, known)
            roughness = diagonals * np.vdot(scores, scores) - [np.vdot(scores, layer @ scores) for layer in links]
            objective = weights @ roughness + ((scores - known) ** 2).sum() + self.evenness / 2 * weights @ weights
            if before - objective <= 1e-4 * objective:
                break
            weights, before = _onto_simplex(-roughness / self.evenness), objective
        self.details_ = {"layer_weights": [weights.tolist()]}
        return scores


def _laplacians(graph: Graph) -> tuple[list[sp.csr_array], np.ndarray]:
    """Lₖ = diagonals[k] I − links[k]."""
    links = [normalised(without_loops(layer)) for layer in graph.layers]
    diagonals = np.array([(graph.n_nodes + layer.data @ layer.data) ** -0.5 for layer in links])
    return [layer * scale for layer, scale in zip(links, diagonals, strict=True)], diagonals


def _solve(links: sp.csr_array, diagonal: float, known: np.ndarray) -> np.ndarray:
    """(diagonal I − links)⁻¹ known, as a series of positive terms: distant nodes' tiny scores keep their precision."""
    scores = term = known / diagonal
    while (term > 1e-9 * scores).any():
        term = links @ term / diagonal
        scores = scores + term
    return scores


def _onto_simplex(values: np.ndarray) -> np.ndarray:
    shifts = (np.cumsum(np.sort(values)[::-1]) - 1) / np.arange(1, len(values) + 1)
    return np.maximum(values - shifts.max(), 0)
