"""Auto-weighted multiple graph learning (Nie, Li and Li, IJCAI 2016)."""

import numpy as np
import scipy.sparse as sp

from labelspread.graph.core import Graph
from labelspread.graph.neighbours import nearest_neighbours, neighbour_matrix
from labelspread.methods.base import Method
from labelspread.methods.labels import Labels
from labelspread.methods.linear import conjugate_gradients, normalised

NEIGHBOURS = 5


class AGML(Method):
    """Alternates F_u = −½ L_uu⁻¹ L_ul Y_l, for L = Σ aₖLₖ, with aₖ = 1/(2√tr(FᵀLₖF)).

    As in the multilayer paper's runs, each layer is first rebuilt as a neighbour graph of its own columns.
    """

    def prepare(self, graph: Graph) -> None:
        graph.shared(_rebuilt_laplacians)

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        laplacians, known = graph.shared(_rebuilt_laplacians), labels.indicator()
        free = np.flatnonzero(~known.any(axis=1))
        weights, scores, before = np.full(len(laplacians), 1 / len(laplacians)), known.copy(), np.inf
        for number in range(100):
            rows = sp.csr_array(sum(weight * layer for weight, layer in zip(weights, laplacians, strict=True)))[free]
            scores[free] = conjugate_gradients(rows[:, free].dot, -0.5 * (rows @ known), 1e-10, scores[free])
            roughness = np.sqrt([max(np.vdot(scores, layer @ scores), 1e-30) for layer in laplacians])
            if number >= 2 and before - roughness.sum() < 1e-8 * before:
                break
            weights, before = 0.5 / roughness, roughness.sum()
        self.details_ = {"layer_weights": [(weights / weights.sum()).tolist()]}
        return scores


def _rebuilt_laplacians(graph: Graph) -> list[sp.csr_array]:
    laplacians = []
    for layer in graph.layers:
        indices, distances = nearest_neighbours(layer / (layer.max() or 1), min(NEIGHBOURS + 1, graph.n_nodes - 1))
        margins = distances[:, -1:] ** 2 - distances**2
        directed = neighbour_matrix(indices, margins / (margins.sum(axis=1, keepdims=True) + 2.2e-16))
        laplacians.append(sp.csr_array(sp.eye_array(graph.n_nodes) - normalised(directed + directed.T)))
    return laplacians
