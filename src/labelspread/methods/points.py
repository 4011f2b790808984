"""What estimators need when they are given points in place of a graph."""

from typing import Any

import numpy as np
import scipy.sparse as sp


def distinct_rows(points: Any) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each distinct point, and for every row the number of its point."""
    if sp.issparse(points):
        tidy = sp.csr_array(points, copy=True)
        tidy.sum_duplicates()
        tidy.eliminate_zeros()
        columns, values = np.split(tidy.indices, tidy.indptr[1:-1]), np.split(tidy.data, tidy.indptr[1:-1])
        keys = (where.tobytes() + what.tobytes() for where, what in zip(columns, values, strict=True))
    else:
        keys = (row.tobytes() for row in points + 0)  # adding zero turns −0.0 into 0.0
    numbers: dict[bytes, int] = {}
    number_of = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    return np.unique(number_of, return_index=True)[1], number_of


def vote_of_neighbours(fitted: Any, new: Any, count: int) -> sp.csr_array:
    """Weights from each new point to its nearest fitted points, by inverse squared distance. Rows sum to 1."""
    from sklearn.neighbors import NearestNeighbors

    count = min(count, fitted.shape[0])
    distances, indices = NearestNeighbors(n_neighbors=count).fit(fitted).kneighbors(new)
    with np.errstate(invalid="ignore"):
        weights = np.nan_to_num((distances[:, :1] / distances) ** 2, nan=1.0)
    weights /= weights.sum(axis=1, keepdims=True)
    starts = np.arange(len(indices) + 1) * count
    return sp.csr_array((weights.ravel(), indices.ravel(), starts), shape=(len(indices), fitted.shape[0]))
