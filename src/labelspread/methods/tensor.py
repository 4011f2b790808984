"""The NHOLS tensor in a form that sweeps quickly.

σ is computed once for each pair of nodes, not once for each triangle on that pair. Pairs go in tiles whose values fit
the first-level cache, and nodes then collect them four at a time, in a loop with no branch.
"""

from typing import Any

import numpy as np
import scipy.sparse as sp

from labelspread.graph.compiled import kernel
from labelspread.graph.core import Graph
from labelspread.methods.lanes import AHEAD, LANES, load, new_block, padded, prefetch, splat, store
from labelspread.methods.layout import Layout
from labelspread.methods.power_means import add_hyperedge_means, pair_mean

TILE = 255  # a slot is one byte, and the last slot holds zero, for padding
CHUNK = 4


class Tensor:
    """`degrees` is δ/2, in the rows of the graph's `Layout`."""

    def __init__(self, graph: Graph) -> None:
        self.layout = layout = graph.shared(Layout)
        if graph.hyperedges:
            self.degrees, self.ones = layout.degrees, np.ones(layout.n, np.float32)
        else:
            triangles = layout.position.astype(np.int32)[graph.triangles]
            upper = sp.csr_array(sp.triu(layout.matrix)).sorted_indices()
            firsts = np.repeat(np.arange(layout.n), np.diff(upper.indptr))
            pairs = np.column_stack([firsts, upper.indices]).astype(np.uint32)
            weighted = bool((upper.data != 1).any())
            starts, nodes, weights = _entries(upper.indptr.astype(np.int64), pairs, upper.data, triangles, weighted)
            used = np.flatnonzero(np.diff(starts))
            self.pairs = padded(pairs[used])
            self.degrees, self.pair_weights, *self.tiles = _tile(
                np.r_[starts[used], len(nodes)], nodes, weights, layout.n
            )

    def add(self, exponent: float, z: np.ndarray, out: np.ndarray, alpha: np.ndarray) -> np.ndarray:
        """Add α 𝒜σ(z) to `out`, and return φ for each lane."""
        # σ is twice a mean, and the tensor holds each pair in both orders.
        layout, scale = self.layout, 4 * alpha
        if layout.hyperedges:
            lists = (layout.starts, layout.members, layout.weights)
            energy = add_hyperedge_means(*lists, exponent, z, self.ones, out, self.ones, scale)
        else:
            energy = _sweep(self.pairs, self.pair_weights, *self.tiles, exponent, z, out, scale, new_block(TILE + 1))
        return np.sqrt(2 * energy)


@kernel
def _entries(
    indptr: np.ndarray, pairs: np.ndarray, edge_weights: np.ndarray, triangles: np.ndarray, weighted: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pair, the nodes that collect its σ, and with what weights (none if all are 1)."""
    opposite = np.empty(triangles.shape, np.int32)
    in_triangle = np.zeros(len(indptr), np.bool_)
    starts = np.zeros(len(pairs) + 2, np.int64)
    for t in range(len(triangles)):
        for corner in range(3):
            a, b = triangles[t, corner - 1], triangles[t, corner - 2]
            pair, span = indptr[min(a, b)], indptr[min(a, b) + 1] - indptr[min(a, b)]
            while span > 1:
                half = span >> 1
                pair += half * (pairs[pair + half, 1] <= max(a, b))
                span -= half
            opposite[t, corner] = pair
            starts[pair + 2] += 1
            in_triangle[triangles[t, corner]] = True
    for pair in range(len(pairs)):
        for end in range(1 + (pairs[pair, 0] != pairs[pair, 1])):
            starts[pair + 2] += not in_triangle[pairs[pair, end]]
    starts = np.cumsum(starts)
    nodes, weights = np.empty(starts[-1], np.uint32), np.empty(starts[-1] if weighted else 0, np.float32)
    for t in range(len(triangles)):
        a, b, c = opposite[t, 0], opposite[t, 1], opposite[t, 2]
        weight = (edge_weights[a] * edge_weights[b] * edge_weights[c]) ** (1 / 3) if weighted else 1.0
        for corner in range(3):
            slot = starts[opposite[t, corner] + 1]
            starts[opposite[t, corner] + 1] += 1
            nodes[slot] = triangles[t, corner]
            if weighted:
                weights[slot] = weight
    # A node in no triangle collects σ from its own edges instead.
    for pair in range(len(pairs)):
        for end in range(1 + (pairs[pair, 0] != pairs[pair, 1])):
            if not in_triangle[pairs[pair, end]]:
                nodes[starts[pair + 1]] = pairs[pair, end]
                if weighted:
                    weights[starts[pair + 1]] = edge_weights[pair]
                starts[pair + 1] += 1
    return starts[:-1], nodes, weights


@kernel
def _tile(starts: np.ndarray, nodes: np.ndarray, weights: np.ndarray, n: int) -> tuple[np.ndarray, ...]:
    """Group each tile's entries into chunks that share a node."""
    n_pairs, weighted = len(starts) - 1, len(weights) > 0
    degrees, pair_weights = np.zeros(n), np.zeros(n_pairs, np.float32)
    tile_starts = np.zeros(-(-n_pairs // TILE) + 1, np.int64)
    # Sized for the worst case; pages that stay untouched cost nothing.
    targets, slots = np.zeros(len(nodes) + AHEAD, np.uint32), np.empty((len(nodes), CHUNK), np.uint8)
    slot_weights = np.empty((len(weights), CHUNK), np.float32)
    open_chunk, filled = np.full(n, -1), np.zeros(n, np.uint8)
    size = 0
    for pair in range(n_pairs):
        tile = pair // TILE
        for entry in range(starts[pair], starts[pair + 1]):
            node, weight = nodes[entry], weights[entry] if weighted else 1.0
            if open_chunk[node] < tile_starts[tile] or filled[node] == CHUNK:
                open_chunk[node], filled[node], targets[size] = size, 0, node
                for place in range(CHUNK):
                    slots[size, place] = TILE
                    if weighted:
                        slot_weights[size, place] = 0
                size += 1
            slots[open_chunk[node], filled[node]] = pair % TILE
            if weighted:
                slot_weights[open_chunk[node], filled[node]] = weight
            filled[node] += 1
            degrees[node] += weight
            pair_weights[pair] += weight
        tile_starts[tile + 1] = size
    return (
        degrees,
        pair_weights,
        tile_starts,
        targets[:size],
        slots[:size].reshape(-1).view(np.uint32),
        slot_weights[:size],
    )


@kernel
def _mix(pairs: np.ndarray, weights: np.ndarray, p: float, z: np.ndarray, scale: Any, buffer: np.ndarray) -> Any:
    squares = splat(0)
    for slot in range(len(pairs)):
        prefetch(z, pairs[slot + AHEAD, 1])
        mean = pair_mean(load(z, pairs[slot, 0]), load(z, pairs[slot, 1]), p)
        squares += mean * mean * weights[slot]
        store(buffer, slot, mean * scale)
    return squares


@kernel
def _collect(
    targets: np.ndarray, slots: np.ndarray, weights: np.ndarray, weighted: bool, buffer: np.ndarray, out: np.ndarray
) -> None:
    for chunk in range(len(targets)):
        word, node = slots[chunk], targets[chunk]
        prefetch(out, targets[chunk + AHEAD])
        a, b = load(buffer, word & 255), load(buffer, word >> 8 & 255)
        c, d = load(buffer, word >> 16 & 255), load(buffer, word >> 24)
        if weighted:
            a, b, c, d = a * weights[chunk, 0], b * weights[chunk, 1], c * weights[chunk, 2], d * weights[chunk, 3]
        store(out, node, load(out, node) + ((a + b) + (c + d)))


@kernel
def _sweep(
    pairs: np.ndarray,
    pair_weights: np.ndarray,
    tile_starts: np.ndarray,
    targets: np.ndarray,
    slots: np.ndarray,
    slot_weights: np.ndarray,
    p: float,
    z: np.ndarray,
    out: np.ndarray,
    lane_scale: np.ndarray,
    buffer: np.ndarray,
) -> np.ndarray:
    """Add lane_scale × Σ weight × mean to each node; return Σ weight × mean²."""
    energy, part = np.zeros(LANES), np.zeros((1, LANES), np.float32)
    scale = load(lane_scale, 0)
    for tile in range(len(tile_starts) - 1):
        ends, weights = pairs[tile * TILE : (tile + 1) * TILE], pair_weights[tile * TILE : (tile + 1) * TILE]
        # A constant exponent compiles to a loop of its own, with no test inside.
        if p == 1:
            squares = _mix(ends, weights, 1.0, z, scale, buffer)
        elif p == 2:
            squares = _mix(ends, weights, 2.0, z, scale, buffer)
        elif p == -1:
            squares = _mix(ends, weights, -1.0, z, scale, buffer)
        elif p == 0:
            squares = _mix(ends, weights, 0.0, z, scale, buffer)
        elif p == np.inf:
            squares = _mix(ends, weights, np.inf, z, scale, buffer)
        else:
            squares = _mix(ends, weights, p, z, scale, buffer)
        store(part, 0, squares)
        for lane in range(LANES):
            energy[lane] += part[0, lane]
        first, last = tile_starts[tile], tile_starts[tile + 1]
        if len(slot_weights):
            _collect(targets[first:last], slots[first:last], slot_weights[first:last], True, buffer, out)
        else:
            _collect(targets[first:last], slots[first:last], slot_weights, False, buffer, out)
    return energy
