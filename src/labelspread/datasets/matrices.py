"""Users' binary and network formats: .npy, .npz, Matrix Market, .mat, GML and GraphML."""

from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse as sp

from labelspread.datasets.inputs import InputError, option

MATRICES, NETWORKS = (".npy", ".npz", ".mtx", ".mat"), (".gml", ".graphml")


def format_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_matrices(path: Path, variable: str | None, role: str) -> list[Any]:
    """The file's array, or the arrays of a MATLAB cell. `role` is `edges`, `points` or `labels`."""
    match format_of(path):
        case ".npy":
            return [np.load(path, allow_pickle=False)]
        case ".npz":
            return [sp.csr_array(sp.load_npz(path))]
        case ".mtx":
            return [scipy.io.mmread(path, spmatrix=False)]
    contents = scipy.io.loadmat(path, spmatrix=False)
    variables = {name: value for name, value in contents.items() if not name.startswith("__")}
    suits = {
        "edges": lambda value: value.dtype == object or value.shape[0] == value.shape[-1] > 1,
        "points": lambda value: min(value.shape) > 1,
        "labels": lambda value: min(value.shape) == 1 < max(value.shape) and value.dtype != object,
    }[role]
    names = [name for name, value in variables.items() if suits(value)]
    if variable in names:
        names = [variable]
    if len(names) != 1:
        remedy = f"choose one with {option('variable')}" if names else "for Facebook100, use `facebook100` in a config"
        raise InputError(f"{path}: {len(names)} of its variables {list(variables)} could be the {role}; {remedy}")
    value = variables[names[0]]
    return list(value.ravel()) if value.dtype == object else [value]


def read_network(path: Path) -> Any:
    """A networkx graph. In GML a node's id is its `label` if all have different ones, as networkx writes them."""
    import networkx

    if format_of(path) == ".graphml":
        return networkx.read_graphml(path)
    network = networkx.read_gml(path, label=None)
    names = networkx.get_node_attributes(network, "label")
    return networkx.relabel_nodes(network, names) if len(set(names.values())) == len(network) else network
