"""Building and storing a dataset's graph and its triangles."""

import importlib
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelspread.datasets import papers
from labelspread.datasets.dataset import Dataset
from labelspread.datasets.files import replacing
from labelspread.graph.core import Graph
from labelspread.graph.neighbours import principal_components
from labelspread.graph.store import pack_graph, pack_matrix, unpack_graph


def build_graph(entry: Any, downloads: list[Path], path: Path) -> None:
    """`entry` is a dataset's config entry, and `downloads` are its verified files."""
    ids = None
    if entry.reader:
        data, truth = getattr(papers, entry.reader)(*downloads)
    elif entry.facebook100:
        data, truth = papers.facebook100(entry.facebook100)
    else:
        read = _reader().read_user_data(entry)
        ids, data, truth = read.ids, read.data, read.codes
        print(*read.account, sep="\n")
    graph, points = (
        (data, None)
        if isinstance(data, Graph)
        else (Graph.from_points(data, entry.n_neighbors, entry.self_loops), data)
    )
    if isinstance(entry.features, Path):
        graph.features = (
            _reader().read_features(entry.features, entry, ids or list(map(str, range(len(truth)))))
            / entry.feature_unit
        )
    elif entry.features:
        graph.features = (
            principal_components(data.toarray() if sp.issparse(data) else data, entry.features) / entry.feature_unit
        )
    else:
        graph.features = points
    dataset = Dataset(graph, truth, points).interleaved(np.random.default_rng(0))
    with replacing(path) as temporary:
        arrays: dict[str, Any] = pack_graph(dataset.graph) | pack_matrix("points", dataset.points)
        np.savez(temporary, truth=dataset.truth, **arrays)


def build_triangles(graph_path: Path, path: Path) -> None:
    with np.load(graph_path) as arrays, replacing(path) as temporary:
        np.save(temporary, unpack_graph(arrays).triangles)


def _reader() -> Any:
    """Imported by name, so that an edit to the reader of users' files does not rerun the papers' trials."""
    return importlib.import_module("labelspread.datasets.reader")
