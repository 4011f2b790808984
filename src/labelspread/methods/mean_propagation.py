"""Label propagation on one layer, or on a fixed mean of the layers: AGGR, UNION, MIN, GEOM and HARM."""

import math
from numbers import Real

import numpy as np

from labelspread.graph.core import Graph
from labelspread.methods.base import Method, require
from labelspread.methods.labels import Labels
from labelspread.methods.mean_graph import MeanGraph
from labelspread.methods.power_means import EXPONENTS

MEANS = EXPONENTS | {"min": -math.inf}


class LayerMethod(Method):
    """Propagation on a mean W of the layers, towards λ(I + λL)⁻¹Y. Each class's scores are scaled to sum 1.

    Parameters
    ----------
    absent : `skip` leaves the layers that lack an edge out of its mean, as the authors' experiments do.
        `zero` counts them as weight 0, as their definition does.
    steps : of the propagation. Nodes further than that from every label stay undecided.
    """

    absent: str = "skip"
    steps: int = 20

    def check(self) -> None:
        require(self.absent in ("skip", "zero"), "absent", self.absent, "'skip' or 'zero'")
        require(self.steps >= 1, "steps", self.steps, "at least 1")

    def prepare(self, graph: Graph) -> None:
        graph.shared(MeanGraph)


def sources_of(labels: Labels, power: float) -> np.ndarray:
    """Classes × nodes: each label, divided by a power of the number of labels in its class."""
    return np.ascontiguousarray((labels.indicator() / np.maximum(labels.counts, 1) ** power).T)


class MeanPropagation(LayerMethod):
    """The layers count equally. See `LayerMethod` for more parameters.

    Parameters
    ----------
    mean : `arithmetic` (AGGR), `max` (UNION), `min`, `geometric`, `harmonic`, `l2`, or any exponent.
        The geometric mean always counts an absent edge as zero.
    layer : use only this layer, counting from 1.
    strength : λ.
    """

    mean: str | float = "arithmetic"
    layer: int | None = None
    strength: float = 1.0

    def check(self) -> None:
        super().check()
        require(
            isinstance(self.mean, Real) or self.mean in MEANS, "mean", self.mean, f"a number or one of {list(MEANS)}"
        )
        require(self.strength > 0, "strength", self.strength, "positive")

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        means, count = graph.shared(MeanGraph), len(graph.layers)
        require(self.layer is None or 1 <= self.layer <= count, "layer", self.layer, f"from 1 to {count}")
        exponent = MEANS[self.mean] if isinstance(self.mean, str) else float(self.mean)
        shares = np.full(count, 1 / count) if self.layer is None else np.eye(count)[self.layer - 1]
        weights = means.weights(np.array([exponent]), shares[None], self.absent == "skip" and exponent != 0)
        columns = np.column_stack([np.zeros(labels.n_classes, np.int64), np.arange(labels.n_classes)])
        return means.propagate(
            weights, np.array([float(self.strength)]), sources_of(labels, 0.5), columns, self.steps
        ).T
