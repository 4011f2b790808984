"""The graph that AutoSpreading builds when it is given points."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from labelspread.graph.core import Graph
from labelspread.graph.neighbours import principal_components

COMPONENTS, SAMPLE = 50, 8192
MIXED_UNITS = 5  # the widest feature's range over the median one's
MANY_ZEROS = 0.25


def adaptive_graph(points: Any, n_neighbors: int) -> Graph:
    """Two layers, for the labels to weigh: neighbours as the points are, and with their dominant directions damped."""
    if sp.issparse(points):
        lengths = sp.linalg.norm(points, axis=1)
        views = [points, sp.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ points]
    else:
        points = _in_one_unit(points)
        plain = principal_components(points, COMPONENTS, SAMPLE)
        # Counts and intensities vary more where they are large; a square root evens that out.
        counts = points.min() >= 0 and np.count_nonzero(points) < (1 - MANY_ZEROS) * points.size
        damped = principal_components(np.sqrt(points, dtype=np.float32), COMPONENTS, SAMPLE) if counts else plain
        spread = damped.std(axis=0)
        views = [
            points if points.shape[1] <= COMPONENTS else plain,
            damped / np.sqrt(spread + 1e-3 * (spread.max() or 1)),
        ]
    return Graph.from_layers([Graph.from_points(view, n_neighbors, self_loops=False).adjacency for view in views])


def _in_one_unit(points: np.ndarray) -> np.ndarray:
    """Standardised, if the features' ranges are so unlike that they cannot share a unit."""
    ranges = points.max(axis=0).astype(np.float64) - points.min(axis=0)
    if not ranges.any() or ranges.max() <= MIXED_UNITS * np.quantile(ranges[ranges > 0], 0.5, method="lower"):
        return points
    return (points - points.mean(axis=0)) / np.where(ranges > 0, points.std(axis=0), 1)
