"""Nearest neighbours: exact and deterministic up to a stated size, approximate above it."""

from functools import cache
from typing import Any

import numba
import numpy as np
import scipy.sparse as sp
from threadpoolctl import ThreadpoolController

from labelspread.graph.compiled import kernel, threaded

EXACT_UP_TO = 200_000  # points; with at most FEW_FEATURES, the exact search is the faster one at any size
FEW_FEATURES = 8
TREE_FEATURES = 5  # up to here a k-d tree is quickest
COMPONENTS = 128
BLOCK = 256
# Relative error allowed for in float32 bounds; a product of COMPONENTS terms errs by under 2e-5.
SLACK = 1e-4

_thread_pools = cache(ThreadpoolController)  # finding them takes longer than a small search


def nearest_neighbours(points: Any, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each point's `count` nearest other points and their distances, nearest first, ties to the lowest index."""
    if points.shape[0] > EXACT_UP_TO and points.shape[1] > FEW_FEATURES:
        return _approximate(points, count)
    if sp.issparse(points):
        return _exact_sparse(points, count)
    if points.shape[1] <= TREE_FEATURES and (found := _by_tree(points, count)):
        return found
    return _exact(_compact(points), count)


def neighbour_matrix(indices: np.ndarray, weights: np.ndarray | float = 1.0) -> sp.csr_array:
    """The directed graph from each point to its listed neighbours."""
    n, count = indices.shape
    values = np.broadcast_to(weights, indices.shape).flatten()
    return sp.csr_array((values, indices.flatten(), np.arange(n + 1) * count), shape=(n, n))


def principal_components(points: np.ndarray, count: int, sample: int | None = None) -> np.ndarray:
    """Centred, unscaled scores on the leading axes. The axes come from about `sample` rows, or from all."""
    rows = points[:: max(1, len(points) // sample) if sample else 1]
    mean = rows.mean(axis=0, dtype=np.float64)
    if points.shape[1] > len(rows):
        axes = np.linalg.svd(rows - mean, full_matrices=False)[2][:count].T
    else:
        centred = (rows[start : start + 4096] - mean for start in range(0, len(rows), 4096))
        axes = np.linalg.eigh(sum(part.T @ part for part in centred))[1][:, ::-1][:, :count]
    axes = axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return np.vstack([(points[start : start + 4096] - mean) @ axes for start in range(0, len(points), 4096)])


def _approximate(points: Any, count: int) -> tuple[np.ndarray, np.ndarray]:
    from pynndescent import NNDescent

    points = sp.csr_matrix(points) if sp.issparse(points) else points
    indices, distances = NNDescent(points, n_neighbors=max(count + 1, 20), random_state=0, n_jobs=1).neighbor_graph
    others = np.argsort(indices == np.arange(len(indices))[:, None], axis=1, kind="stable")[:, :count]
    return np.take_along_axis(indices, others, 1), np.take_along_axis(distances, others, 1).astype(np.float64)


def _by_tree(points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray] | None:
    """None if any distances tie, since a tree breaks ties in no set order."""
    from scipy.spatial import KDTree

    tree = KDTree(points, leafsize=16, balanced_tree=False)
    # Asking in the tree's own order keeps its nodes in the cache. A sample shows most ties sooner.
    for rows in (tree.indices[:: 1 + len(points) // 100], tree.indices):
        distances, indices = tree.query(points[rows], count + 2, workers=numba.get_num_threads())
        if (distances[:, 1:] <= distances[:, :-1] * (1 + 1e-12)).any():
            return None
    places = np.argsort(tree.indices)
    return indices[places, 1:-1], distances[places, 1:-1]


def _compact(points: np.ndarray) -> np.ndarray:
    """The same values as bytes where they fit: distances are then exact integers, and eight times cheaper."""
    if points.min() >= 0 and points.max() <= 255:
        as_bytes = np.ascontiguousarray(points, dtype=np.uint8)
        if np.array_equal(as_bytes, points):
            return as_bytes
    return np.ascontiguousarray(points, dtype=np.float32 if points.dtype == np.float32 else np.float64)


def _sketch(points: np.ndarray) -> tuple[np.ndarray, float]:
    """Short vectors whose distances are lower bounds: leading components, and the length of the remainder."""
    sample = 4096
    scores = principal_components(points, COMPONENTS - 2, sample)
    if scores.shape[1] < points.shape[1]:
        mean = points[:: max(1, len(points) // sample)].mean(axis=0, dtype=np.float64)
        lengths = np.concatenate(
            [((part - mean) ** 2).sum(1) for part in np.array_split(points, len(points) // 512 + 1)]
        )
        scores = np.column_stack([scores, np.sqrt(np.maximum(lengths - np.einsum("ij,ij->i", scores, scores), 0))])
    scale = np.abs(scores).max() or 1.0
    return scores / scale, scale


def _blocks(sketch: np.ndarray) -> list[np.ndarray]:
    """Groups of nearby points: the leaves of a tree that splits the widest leading coordinate."""
    leaves, waiting = [], [np.arange(len(sketch))]
    while waiting:
        members = waiting.pop()
        if len(members) <= BLOCK:
            leaves.append(np.sort(members))
            continue
        leading = sketch[members, :16]
        half = BLOCK * -(-len(members) // (2 * BLOCK))
        order = members[np.argpartition(leading[:, leading.var(axis=0).argmax()], half)]
        waiting += [order[half:], order[:half]]
    return leaves


def _exact(points: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Bounds from float32 products discard most pairs; the rest are measured on the original values."""
    sketch, scale = _sketch(points)
    blocks = _blocks(sketch)
    norms = (1 - SLACK) * np.einsum("ij,ij->i", sketch, sketch)
    targets = [np.column_stack([-2 * sketch[block], norms[block]]).T.astype(np.float32, order="C") for block in blocks]
    low = np.array([sketch[block, :16].min(axis=0) for block in blocks])
    high = np.array([sketch[block, :16].max(axis=0) for block in blocks])
    indices, squares = _none_yet(len(points), count)
    shrink = (1 + SLACK) / scale**2

    def search(own: int) -> None:
        rows = blocks[own]
        queries = np.column_stack([sketch[rows], np.ones(len(rows))]).astype(np.float32)
        gaps = (np.maximum(np.maximum(low - high[own], low[own] - high), 0) ** 2).sum(axis=1)
        reach = np.inf
        # Near blocks first, so that the bounds bite early.
        for other in np.argsort(((low + high - low[own] - high[own]) ** 2).sum(axis=1)):
            if gaps[other] <= reach + 1e-12:
                bounds = queries @ targets[other]
                reach = _measure(points, rows, blocks[other], bounds, norms, shrink, indices, squares)

    with _thread_pools().limit(limits=1):
        threaded(search, range(len(blocks)))
    return indices, np.sqrt(squares)


def _exact_sparse(points: Any, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Only rows that share a feature need a product. Of all the others, the shortest are the nearest."""
    matrix, n = sp.csr_array(points, dtype=np.float64), points.shape[0]
    rows, columns = ((side.indptr, side.indices.astype(np.uint32), side.data) for side in (matrix, matrix.tocsc()))
    norms = matrix.multiply(matrix) @ np.ones(matrix.shape[1])
    by_norm, found = np.argsort(norms, kind="stable"), _none_yet(n, count)
    threaded(lambda first: _measure_sparse(first, rows, columns, norms, by_norm, *found), range(0, n, BLOCK))
    return found[0], np.sqrt(found[1])


def _none_yet(n: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    return np.full((n, count), n, dtype=np.int64), np.full((n, count), np.inf)


@kernel
def _insert(indices: np.ndarray, squares: np.ndarray, i: int, j: int, square: float) -> None:
    """Put j in its place among i's neighbours, if it beats the worst of them."""
    last = indices.shape[1] - 1
    place = last + 1
    while place > 0 and (square, j) < (squares[i, place - 1], indices[i, place - 1]):
        place -= 1
        if place < last:
            squares[i, place + 1], indices[i, place + 1] = squares[i, place], indices[i, place]
    if place <= last:
        squares[i, place], indices[i, place] = square, j


@kernel
def _measure_sparse(
    first: int,
    rows: Any,
    columns: Any,
    norms: np.ndarray,
    by_norm: np.ndarray,
    indices: np.ndarray,
    squares: np.ndarray,
) -> None:
    (row_starts, features, values), (column_starts, owners, column_values), n = rows, columns, len(norms)
    products, listed_for, listed = np.zeros(n), np.full(n, -1), np.empty(n, np.int64)
    for i in range(first, min(first + BLOCK, n)):
        entries, work, size = range(row_starts[i], row_starts[i + 1]), np.int64(0), 0
        for entry in entries:
            start, end = np.uint64(column_starts[features[entry]]), np.uint64(column_starts[features[entry] + 1])
            work += np.int64(end - start)
            for place in range(start, end):
                products[owners[place]] += values[entry] * column_values[place]
        # With many products, measuring every row is quicker than listing those that have one.
        if work < n // 4:
            for entry in entries:
                for place in range(column_starts[features[entry]], column_starts[features[entry] + 1]):
                    if listed_for[owners[place]] != i:
                        listed_for[owners[place]], listed[size] = i, owners[place]
                        size += 1
            for j in by_norm[: size + indices.shape[1] + 1]:
                if listed_for[j] != i:
                    listed[size] = j
                    size += 1
        worst = np.inf
        for place in range(size or n):
            j = listed[place] if size else place
            square, products[j] = max(norms[i] + norms[j] - 2 * products[j], 0.0), 0
            if square <= worst and j != i:
                _insert(indices, squares, i, j, square)
                worst = squares[i, -1]


@kernel
def _squared_distance(points: np.ndarray, i: int, j: int) -> float:
    a, b = points[i], points[j]
    if points.itemsize == 1 and len(a) < 32_768:
        whole = numba.int32(0)
        for k in range(len(a)):
            step = numba.int32(numba.int32(a[k]) - numba.int32(b[k]))
            whole = numba.int32(whole + numba.int32(step * step))
        return numba.float64(whole)
    # Four running sums in a fixed order: quick, and the same on every processor.
    s0 = s1 = s2 = s3 = 0.0
    for quarter in range(len(a) // 4):
        k = 4 * quarter
        s0 += (numba.float64(a[k]) - b[k]) ** 2
        s1 += (numba.float64(a[k + 1]) - b[k + 1]) ** 2
        s2 += (numba.float64(a[k + 2]) - b[k + 2]) ** 2
        s3 += (numba.float64(a[k + 3]) - b[k + 3]) ** 2
    for k in range(len(a) - len(a) % 4, len(a)):
        s0 += (numba.float64(a[k]) - b[k]) ** 2
    return (s0 + s1) + (s2 + s3)


@kernel
def _count_below(values: np.ndarray, limit: float) -> int:
    below = numba.int32(0)
    for k in range(len(values)):
        below = numba.int32(below + numba.int32(values[k] <= limit))
    return below


@kernel
def _measure(
    points: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    bounds: np.ndarray,
    norms: np.ndarray,
    shrink: float,
    indices: np.ndarray,
    squares: np.ndarray,
) -> float:
    """Insert the columns that beat a row's worst neighbour; return the rows' largest remaining reach."""
    last, reach = indices.shape[1] - 1, 0.0
    for r, i in enumerate(rows):
        limit = numba.float32(squares[i, last] * shrink - norms[i])
        for c in range(len(columns) if _count_below(bounds[r], limit) else 0):
            if bounds[r, c] <= limit and columns[c] != i:
                _insert(indices, squares, i, columns[c], _squared_distance(points, i, columns[c]))
                limit = numba.float32(squares[i, last] * shrink - norms[i])
        reach = max(reach, squares[i, last] * shrink)
    return reach
