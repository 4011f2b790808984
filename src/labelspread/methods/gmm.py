"""The power mean Laplacian, at power −1 (Mercado, Tudisco and Hein, NeurIPS 2019)."""

import numpy as np
import scipy.sparse as sp

from labelspread.graph.core import Graph
from labelspread.methods.base import Method, require
from labelspread.methods.labels import Labels
from labelspread.methods.linear import conjugate_gradients, normalised

SHIFT = np.log10(2) + 1e-6


class GMM(Method):
    """F = (I + λH⁻¹)⁻¹Y, where H is the mean of (Lₖ + εI)⁻¹ over the layers' normalised Laplacians.

    Parameters
    ----------
    strength : λ.
    tol : the relative residual of the nested conjugate gradients.
    """

    strength: float = 1.0
    tol: float = 1e-8

    def check(self) -> None:
        require(min(self.strength, self.tol) > 0, "strength and tol", (self.strength, self.tol), "positive")

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        shifted = graph.shared(_shifted_laplacians)

        def mean_inverse(x: np.ndarray) -> np.ndarray:
            return np.mean([conjugate_gradients(layer.dot, x, self.tol) for layer in shifted], axis=0)

        return conjugate_gradients(
            lambda x: self.strength * x + mean_inverse(x), mean_inverse(labels.indicator()), self.tol
        )


def _shifted_laplacians(graph: Graph) -> list[sp.csr_array]:
    return [sp.csr_array(sp.diags_array((layer.sum(axis=1) > 0) + SHIFT) - normalised(layer)) for layer in graph.layers]
