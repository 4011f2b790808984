"""Graphs on disk, as plain arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelspread.graph.core import Graph
from labelspread.graph.hyperedges import Hyperedges

SPARSE_FIELDS = ("data", "indices", "indptr", "shape")


def pack_matrix(name: str, matrix: Any) -> dict[str, np.ndarray]:
    """Named arrays for `numpy.savez` that hold a dense matrix, a CSR matrix or None."""
    if sp.issparse(matrix):
        return {f"{name}.{field}": np.asarray(getattr(matrix, field)) for field in SPARSE_FIELDS}
    return {} if matrix is None else {name: matrix}


def unpack_matrix(name: str, arrays: Mapping[str, np.ndarray]) -> Any:
    if f"{name}.data" not in arrays:
        return arrays.get(name)
    *fields, shape = (arrays[f"{name}.{field}"] for field in SPARSE_FIELDS)
    return sp.csr_array(tuple(fields), shape=tuple(shape))


def pack_graph(graph: Graph) -> dict[str, np.ndarray]:
    arrays = pack_matrix("features", graph.features)
    if graph.hyperedges:
        return arrays | pack_matrix("members", graph.hyperedges.members) | {"weights": graph.hyperedges.weights}
    for number, layer in enumerate(graph.layers):
        arrays |= pack_matrix(f"layer{number}", layer)
    return arrays | {"n_layers": np.array(len(graph.layers))}


def unpack_graph(arrays: Mapping[str, np.ndarray]) -> Graph:
    features = unpack_matrix("features", arrays)
    if "weights" in arrays:
        return Graph.from_hyperedges(Hyperedges(unpack_matrix("members", arrays), arrays["weights"]), features=features)
    return Graph.from_layers([unpack_matrix(f"layer{k}", arrays) for k in range(int(arrays["n_layers"]))], features)
