"""Readers for the papers' files. Each returns a graph or points, and the classes."""

import gzip
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse as sp

from labelspread.datasets.dataset import numbered
from labelspread.graph.core import Graph

DORM = 4


def facebook100(path: Path) -> tuple[Graph, np.ndarray]:
    """The largest component of the students whose dorm is known."""
    contents = scipy.io.loadmat(path, spmatrix=False)
    if not {"A", "local_info"} <= contents.keys():
        raise ValueError(f"{path}: a Facebook100 file holds the variables A and local_info")
    adjacency, dorms = sp.csr_array(contents["A"]), contents["local_info"][:, DORM]
    housed = np.flatnonzero(dorms)
    parts = Graph(adjacency[housed][:, housed]).components
    kept = housed[parts == np.bincount(parts).argmax()]
    return Graph(adjacency[kept][:, kept]), numbered(dorms[kept])


def uci(path: Path) -> tuple[np.ndarray, np.ndarray]:
    rows = np.loadtxt(path, delimiter=",", skiprows=1)
    return rows[:, :-1], numbered(rows[:, -1])


def idx(images: Path, labels: Path) -> tuple[np.ndarray, np.ndarray]:
    classes = np.frombuffer(gzip.decompress(labels.read_bytes()), np.uint8, offset=8)
    pixels = np.frombuffer(gzip.decompress(images.read_bytes()), np.uint8, offset=16)
    return pixels.reshape(len(classes), -1).copy(), numbered(classes)


def multilayer(path: Path) -> tuple[Graph, np.ndarray]:
    contents = scipy.io.loadmat(path, spmatrix=False)
    return Graph.from_layers(contents["W_cell"].ravel()), numbered(contents["labels"].toarray().ravel())


def digits() -> tuple[np.ndarray, np.ndarray]:
    """The 1,797 test rows of optdigits, which scikit-learn carries."""
    from sklearn.datasets import load_digits

    return load_digits(return_X_y=True)
