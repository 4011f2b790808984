"""A graph renumbered for the cache, and its adjacency matrix as an operator on blocks of lanes."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from labelspread.graph.compiled import kernel
from labelspread.graph.core import Graph
from labelspread.methods.lanes import AHEAD, LANES, lane_values, load, padded, prefetch, splat, store
from labelspread.methods.power_means import add_hyperedge_means

# operator(x, out, lane_scale) sets out = lane_scale × M x.
Operator = Callable[[np.ndarray, np.ndarray, np.ndarray], None]
UNIT = lane_values(1)
WINDOW = 512
MOST_COUNTED = 16


class Layout:
    """Row r of a block is node `order[r]`, and node i is in row `position[i]`.

    Weights are divided by the largest, so that their unit is of no consequence in float32.
    """

    def __init__(self, graph: Graph) -> None:
        self.n = graph.n_nodes
        self.hyperedges = graph.hyperedges
        if graph.hyperedges:
            self.order = np.arange(self.n)
            unit = graph.hyperedges.weights.max(initial=0) or 1.0
            self.starts = graph.hyperedges.members.indptr.astype(np.int64)
            self.members = graph.hyperedges.members.indices.astype(np.uint32)
            self.weights = (graph.hyperedges.weights / unit).astype(np.float32)
        else:
            starts, neighbours = graph.adjacency.indptr.astype(np.int64), graph.adjacency.indices.astype(np.uint32)
            clustered = _by_clusters(starts, neighbours) if self.n > WINDOW else np.arange(self.n)
            # Runs of rows of equal length let the processor predict where each row ends.
            lengths = np.diff(starts)[clustered]
            self.order = clustered[np.lexsort((lengths, np.arange(self.n) // WINDOW))].astype(np.int64)
            unit = graph.adjacency.data.max(initial=0) or 1.0
        self.position = np.empty_like(self.order)
        self.position[self.order] = np.arange(self.n)
        self.degrees = graph.degrees[self.order] / unit
        if not graph.hyperedges:
            self.matrix = self.renumbered(graph.adjacency)
            self.matrix.data /= unit

    def renumbered(self, matrix: sp.csr_array) -> sp.csr_array:
        entries = _renumber(matrix.indptr, matrix.indices, matrix.data, self.order, self.position.astype(np.int32))
        return sp.csr_array(entries, matrix.shape)

    def operator(self, left: np.ndarray, right: np.ndarray) -> Operator:
        """diag(left) A diag(right). The clique expansion of hyperedges is never formed."""
        if not self.hyperedges:
            return matrix_operator(self.matrix, left, right)
        left, right = left.astype(np.float32), right.astype(np.float32)

        def apply(x: np.ndarray, out: np.ndarray, lane_scale: np.ndarray) -> None:
            out.fill(0)
            add_hyperedge_means(self.starts, self.members, self.weights, 1.0, x, right, out, left, lane_scale)

        return apply

    def seed_masks(self, seeds: list[np.ndarray]) -> np.ndarray:
        """For each row, a bit per lane: whether the node is among that lane's seeds."""
        masks = np.zeros(self.n, np.uint16)
        for lane in range(LANES):
            masks[self.position[seeds[lane % len(seeds)]]] |= 1 << lane
        return masks


def matrix_operator(matrix: sp.csr_array, left: np.ndarray, right: np.ndarray) -> Operator:
    """diag(left) matrix diag(right)."""
    starts, columns = matrix.indptr.astype(np.int64), padded(matrix.indices.astype(np.uint32))
    values = _scaled(starts, columns, matrix.data, left, right)
    return lambda x, out, lane_scale: _multiply(starts, columns, values, x, out, lane_scale)


def inverse_power(values: np.ndarray, exponent: float) -> np.ndarray:
    """values ** −exponent, and zero for zero: a node with no neighbour takes no part."""
    return np.power(values, -exponent, out=np.zeros(len(values)), where=values > 0)


def normalised_operator(graph: Graph, left: float, right: float) -> Operator:
    """D^−left A D^−right, for `graph.shared`."""
    layout = graph.shared(Layout)
    return layout.operator(inverse_power(layout.degrees, left), inverse_power(layout.degrees, right))


@kernel
def _by_clusters(starts: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
    """Always take the node with the most neighbours taken, and the latest of those: a cluster ends before the next."""
    n = len(starts) - 1
    order, taken_around = np.empty(n, np.int64), np.zeros(n, np.int32)
    # A stack of nodes for each count, as linked entries. An entry is passed over once its node's count has moved on.
    tops = np.full(MOST_COUNTED + 1, -1, np.int64)
    nodes, below = np.empty(MOST_COUNTED * n, np.int32), np.empty(MOST_COUNTED * n, np.int64)
    size = level = fresh = 0
    for place in range(n):
        node = -1
        while node < 0:
            if level == 0:
                node, fresh = fresh if taken_around[fresh] == 0 else -1, fresh + 1
            elif tops[level] < 0:
                level -= 1
            else:
                entry = tops[level]
                node, tops[level] = nodes[entry] if taken_around[nodes[entry]] == level else -1, below[entry]
        order[place], taken_around[node] = node, -1
        for other in neighbours[starts[node] : starts[node + 1]]:
            count = int(taken_around[other])
            if 0 <= count < MOST_COUNTED:
                taken_around[other], nodes[size], below[size] = count + 1, other, tops[count + 1]
                tops[count + 1], size, level = size, size + 1, max(level, count + 1)
    return order


@kernel
def _renumber(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, order: np.ndarray, position: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    starts, columns, values = np.zeros_like(indptr), np.empty_like(indices), np.empty_like(data)
    for row, node in enumerate(order):
        starts[row + 1] = starts[row] + indptr[node + 1] - indptr[node]
    for node, row in enumerate(position):
        shift = starts[row] - indptr[node]
        for entry in range(indptr[node], indptr[node + 1]):
            columns[entry + shift], values[entry + shift] = position[indices[entry]], data[entry]
    return values, columns, starts


@kernel
def _scaled(
    starts: np.ndarray, columns: np.ndarray, data: np.ndarray, left: np.ndarray, right: np.ndarray
) -> np.ndarray:
    values = np.empty(len(data), np.float32)
    for row in range(len(left)):
        for entry in range(starts[row], starts[row + 1]):
            values[entry] = left[row] * data[entry] * right[columns[entry]]
    return values


@kernel
def _multiply(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, x: np.ndarray, out: np.ndarray, lane_scale: np.ndarray
) -> None:
    scale, one, two = load(lane_scale, 0), np.uint64(1), np.uint64(2)
    for row in range(len(starts) - 1):
        even = odd = splat(0)
        at, end = np.uint64(starts[row]), np.uint64(starts[row + 1])
        while at + one < end:
            prefetch(x, columns[at + np.uint64(AHEAD)])
            prefetch(x, columns[at + np.uint64(AHEAD + 1)])
            even += values[at] * load(x, columns[at])
            odd += values[at + one] * load(x, columns[at + one])
            at += two
        if at < end:
            prefetch(x, columns[at + np.uint64(AHEAD)])
            even += values[at] * load(x, columns[at])
        store(out, row, (even + odd) * scale)
