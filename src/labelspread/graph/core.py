"""The one input type of every method."""

import warnings
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from labelspread.graph.hyperedges import Hyperedges
from labelspread.graph.neighbours import nearest_neighbours, neighbour_matrix
from labelspread.graph.scans import fewest_steps, is_symmetric
from labelspread.graph.triangles import list_triangles


class Graph:
    """An undirected weighted graph, several layers on the same nodes, or a hypergraph.

    A zero weight is no edge, and self-loops are kept. A matrix that is not symmetric takes the larger weight of the
    two directions, with a warning. A graph keeps what fits can share, such as its triangles: do not edit its matrices.

    >>> Graph([[0, 1, 1], [1, 0, 1], [1, 1, 0]]).triangles
    array([[0, 1, 2]], dtype=int32)
    """

    def __init__(self, adjacency: Any, features: Any = None) -> None:
        self._start([_checked_matrix(adjacency, "the adjacency matrix")], None, features)

    def _start(self, layers: list[sp.csr_array], hyperedges: Hyperedges | None, features: Any) -> Graph:
        self._layers = layers
        self._shared: dict[Hashable, Any] = {}
        self.hyperedges = hyperedges
        self.n_nodes: int = hyperedges.members.shape[1] if hyperedges else layers[0].shape[0]
        self.features = None if features is None else checked_points(features, "the features")
        if self.features is not None and self.features.shape[0] != self.n_nodes:
            raise ValueError(f"the graph has {self.n_nodes} nodes but the features have {self.features.shape[0]} rows")
        return self

    @classmethod
    def from_points(cls, points: Any, n_neighbors: int = 6, self_loops: bool = True, features: Any = None) -> Graph:
        """Link each point to its `n_neighbors` nearest others (Euclidean), unweighted, in both directions."""
        points = checked_points(points, "the points")
        if not 1 <= n_neighbors < points.shape[0]:
            raise ValueError(
                f"n_neighbors must be from 1 to {points.shape[0] - 1} (the other points), not {n_neighbors}"
            )
        directed = neighbour_matrix(nearest_neighbours(points, n_neighbors)[0])
        return cls(directed.maximum(directed.T) + self_loops * sp.eye_array(points.shape[0]), features)

    @classmethod
    def from_layers(cls, layers: Sequence[Any], features: Any = None) -> Graph:
        """Several matrices on the same nodes. Methods for one graph see their mean."""
        checked = [_checked_matrix(layer, f"layer {number}") for number, layer in enumerate(layers, 1)]
        if len({layer.shape for layer in checked}) != 1:
            raise ValueError(f"give one or more layers of one size, not sizes {[layer.shape[0] for layer in checked]}")
        return cls.__new__(cls)._start(checked, None, features)

    @classmethod
    def from_hyperedges(
        cls,
        hyperedges: Iterable[Iterable[int]] | Hyperedges,
        n_nodes: int | None = None,
        weights: Any = None,
        features: Any = None,
    ) -> Graph:
        """Hyperedges as lists of node numbers, from 0."""
        if not isinstance(hyperedges, Hyperedges):
            hyperedges = Hyperedges.from_lists(hyperedges, n_nodes, weights)
        return cls.__new__(cls)._start([], hyperedges, features)

    @classmethod
    def from_networkx(cls, network: Any, weight: str | None = "weight", features: Any = None) -> Graph:
        """Nodes are numbered in the order of `network.nodes`. Parallel edges add up."""
        import networkx

        return cls(networkx.to_scipy_sparse_array(network, weight=weight, dtype=np.float64), features)

    @classmethod
    def from_torch_geometric(cls, data: Any) -> Graph:
        """Reads `edge_index`, and `edge_weight` and `x` where the object has them. Parallel edges add up."""
        ends = data.edge_index.cpu().numpy()
        weights = np.ones(ends.shape[1]) if data.edge_weight is None else data.edge_weight.detach().cpu().numpy()
        adjacency = sp.coo_array((weights, tuple(ends)), shape=(data.num_nodes, data.num_nodes))
        return cls(adjacency, None if data.x is None else data.x.detach().cpu().numpy())

    @cached_property
    def adjacency(self) -> sp.csr_array:
        """The matrix, the mean of the layers, or the clique expansion of the hyperedges."""
        if self.hyperedges:
            return self.hyperedges.clique_expansion()
        first, *others = self._layers
        return sum(others, first) / len(self._layers) if others else first

    @property
    def layers(self) -> list[sp.csr_array]:
        return self._layers or [self.adjacency]

    @cached_property
    def degrees(self) -> np.ndarray:
        """The row sums of `adjacency`."""
        return self.hyperedges.members.T @ self.hyperedges.weights if self.hyperedges else self.adjacency.sum(axis=1)

    @cached_property
    def triangles(self) -> np.ndarray:
        return list_triangles(self.adjacency)

    @cached_property
    def components(self) -> np.ndarray:
        """The number of each node's connected component."""
        # On a symmetric matrix the strong components are the components, and need no transpose.
        return connected_components(self._links(), connection="strong")[1][: self.n_nodes]

    def hops_from(self, nodes: np.ndarray) -> np.ndarray:
        """The fewest edges or hyperedges between each node and any of `nodes`; infinite where there is no path."""
        links, sources = self._links(), np.unique(np.arange(self.n_nodes)[nodes])
        steps = fewest_steps(links.indptr, links.indices, sources)[: self.n_nodes]
        return steps / 2 if self.hyperedges else steps

    def shared[Shared](self, build: Callable[..., Shared], *settings: Hashable) -> Shared:
        """`build(self, *settings)`, computed once for all the fits on this graph."""
        key = (build, *settings)
        if key not in self._shared:
            self._shared[key] = build(self, *settings)
        return self._shared[key]

    def _links(self) -> sp.csr_array:
        return self.hyperedges.star_expansion() if self.hyperedges else self.adjacency

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_shared": {}}

    def __repr__(self) -> str:
        if self.hyperedges:
            return f"Graph({self.n_nodes} nodes, {len(self.hyperedges.weights)} hyperedges)"
        return f"Graph({self.n_nodes} nodes, stored entries per layer: {[layer.nnz for layer in self._layers]})"


def checked_points(points: Any, name: str) -> Any:
    """A dense or CSR matrix of finite numbers with a row per node."""
    points = sp.csr_array(points) if sp.issparse(points) else np.asarray(points)
    if points.dtype.kind not in "uif":
        points = points.astype(np.float64)
    if points.ndim != 2 or 0 in points.shape:
        raise ValueError(f"{name} must be a table with a row per node, not an array of shape {points.shape}")
    if points.dtype.kind == "f" and len(bad := np.flatnonzero(~np.isfinite(points.sum(axis=1, dtype=np.float64)))):
        raise ValueError(f"row {bad[0]} of {name} holds NaN or infinity")
    return points


def without_loops(matrix: sp.csr_array) -> sp.csr_array:
    return sp.csr_array(matrix - sp.diags_array(matrix.diagonal()))


def _checked_matrix(given: Any, name: str) -> sp.csr_array:
    matrix = sp.csr_array(given if sp.issparse(given) else np.asarray(given), dtype=np.float64, copy=True)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.shape[0]:
        raise ValueError(f"{name} must be square, not of shape {matrix.shape}; for points, use Graph.from_points")
    if len(bad := np.flatnonzero(~np.isfinite(matrix.data) | (matrix.data < 0))):
        row = np.searchsorted(matrix.indptr, bad[0], side="right") - 1
        raise ValueError(
            f"row {row}, column {matrix.indices[bad[0]]} of {name} has weight {matrix.data[bad[0]]}; "
            "weights must be finite and not negative"
        )
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if matrix.nnz < 2**31:
        matrix.indices, matrix.indptr = matrix.indices.astype(np.int32, copy=False), matrix.indptr.astype(np.int32)
    if not is_symmetric(matrix.indptr, matrix.indices, matrix.data):
        if abs(matrix - matrix.T).max() > 1e-9 * matrix.max():
            warnings.warn(f"{name} is not symmetric: each edge takes its larger weight, both ways", stacklevel=3)
        matrix = sp.csr_array(matrix.maximum(matrix.T)).sorted_indices()
    return matrix
