"""Counting and listing triangles."""

import numpy as np
import scipy.sparse as sp

from labelspread.graph.compiled import kernel

MAX_TRIANGLES = 20_000_000  # NHOLS needs about 50 bytes for each


class TooManyTriangles(ValueError):
    """The graph's triangles would not fit in a reasonable amount of memory."""


def list_triangles(adjacency: sp.csr_array, limit: int = MAX_TRIANGLES) -> np.ndarray:
    """Each triangle on three distinct nodes once, as a row. They are counted first, and refused past the limit."""
    starts, heads = _orient(adjacency.indptr.astype(np.int64), adjacency.indices.astype(np.uint32))
    count = _count(starts, heads, limit)
    if count > limit:
        raise TooManyTriangles(
            f"the graph has more than {limit:,} triangles, the most that are stored; "
            "use a method that needs none, such as auto or ls"
        )
    return _fill(starts, heads, count)


def triangles_on_edges(adjacency: sp.csr_array, limit: int = MAX_TRIANGLES) -> np.ndarray:
    """How many triangles each stored entry lies in, without storing them; all zero past the limit.

    The matrix has sorted indices and no self-loops.
    """
    indptr, indices = adjacency.indptr.astype(np.int64), adjacency.indices.astype(np.uint32)
    if _count(*_orient(indptr, indices), limit) > limit:
        return np.zeros(adjacency.nnz)
    half = sp.csr_array(
        (_common_neighbours(indptr, indices) + 1.0, adjacency.indices, adjacency.indptr), adjacency.shape
    )
    return sp.csr_array(half.maximum(half.T)).data - 1


@kernel
def _common_neighbours(indptr: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """Counted from the end of higher degree only, which scans the shorter list."""
    marked, common = np.zeros(len(indptr), np.uint8), np.zeros(len(indices), np.int32)
    for i in range(len(indptr) - 1):
        around = indices[indptr[i] : indptr[i + 1]]
        for j in around:
            marked[j] = 1
        for place, j in enumerate(around):
            if indptr[j + 1] - indptr[j] <= len(around):
                for k in indices[indptr[j] : indptr[j + 1]]:
                    common[indptr[i] + place] += marked[k]
        for j in around:
            marked[j] = 0
    return common


@kernel
def _orient(indptr: np.ndarray, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Point each edge at its end of higher degree, which keeps every list short."""
    degrees = indptr[1:] - indptr[:-1]
    starts, heads = np.zeros(len(indptr), np.int64), np.empty(len(indices) // 2 + 1, np.uint32)
    size = 0
    for i in range(len(degrees)):
        for j in indices[indptr[i] : indptr[i + 1]]:
            heads[size] = j
            size += (degrees[j] > degrees[i]) | ((degrees[j] == degrees[i]) & (j > i))
        starts[i + 1] = size
    return starts, heads


@kernel
def _count(starts: np.ndarray, heads: np.ndarray, limit: int) -> int:
    marked = np.zeros(len(starts), np.uint8)
    count = 0
    for i in range(len(starts) - 1):
        around = heads[starts[i] : starts[i + 1]]
        for j in around:
            marked[j] = 1
        for j in around:
            for k in heads[starts[j] : starts[j + 1]]:
                count += int(marked[k])
        for j in around:
            marked[j] = 0
        if count > limit:
            break
    return count


@kernel
def _fill(starts: np.ndarray, heads: np.ndarray, count: int) -> np.ndarray:
    marked = np.zeros(len(starts), np.uint8)
    thirds = np.empty(len(starts), np.uint32)
    triangles = np.empty((count, 3), np.int32)
    size = 0
    for i in range(len(starts) - 1):
        around = heads[starts[i] : starts[i + 1]]
        for j in around:
            marked[j] = 1
        for j in around:
            found = 0
            for k in heads[starts[j] : starts[j + 1]]:
                thirds[found] = k  # overwritten unless it closes a triangle: no branch to mispredict
                found += int(marked[k])
            for k in thirds[:found]:
                triangles[size, 0], triangles[size, 1], triangles[size, 2] = i, j, k
                size += 1
        for j in around:
            marked[j] = 0
    return triangles[:size]
