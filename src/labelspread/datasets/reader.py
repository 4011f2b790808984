"""A user's files as a graph or points with labels, and an account of what was found in them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from labelspread.datasets.cells import Cells
from labelspread.datasets.inputs import InputError, Inputs
from labelspread.datasets.label_sheet import LabelSheet, as_sheet, folded, open_labels, texts
from labelspread.datasets.structure import Layer, read_hyperedges, read_layers, read_points
from labelspread.graph.core import Graph


@dataclass(frozen=True)
class UserData:
    """`data` is a `Graph`, or points. `codes` has each node's place in `classes`, or −1."""

    ids: list[str]
    data: Any
    classes: list[str]
    codes: np.ndarray
    account: list[str]


def read_user_data(inputs: Inputs) -> UserData:
    for path in inputs.files:
        if not path.is_file():
            raise InputError(f"{path}: no such file")
    contents = None
    if inputs.labels:
        with _naming(inputs.labels):
            contents = open_labels(inputs.labels, inputs)
    labelled = contents.column(0) if isinstance(contents, Cells) and contents.widths.max() > 1 else None

    sheet, in_order = None, bool(inputs.points)
    if inputs.points:
        with _naming(inputs.points):
            ids, data, sheet = read_points(inputs.points, inputs, labelled)
        account = [f"{inputs.points.name}: {data.shape[0]:,} points with {data.shape[1]:,} features"]
    elif inputs.hyperedges:
        with _naming(inputs.hyperedges):
            ids, data, account = _hypergraph(inputs.hyperedges, inputs)
    else:
        layers = []
        for path in inputs.edges:
            with _naming(path):
                layers += read_layers(path, inputs, labelled)
        ids, data, account = _layered_graph(layers)
        sheet, in_order = layers[0].own_labels, all(layer.is_matrix for layer in layers)

    if inputs.labels and contents is not None:
        sheet = as_sheet(inputs.labels, contents, inputs, ids, in_order)
    if sheet is None:
        raise InputError(f"{inputs.files[0]}: this kind of file holds no classes; give a labels file")
    if isinstance(data, Graph):
        sizes = np.bincount(data.components)
        account.append(
            f"{data.n_nodes:,} nodes in {np.count_nonzero(sizes):,} component(s); the largest has {sizes.max():,}"
        )
    account += [] if inputs.case_sensitive else _twins(ids)
    classes, codes, notes = _match(sheet, ids, inputs)
    return UserData(ids.to_pylist(), data, classes, codes, account + notes)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """Each format's library has exceptions of its own; all of them mean that this file cannot be read."""
    try:
        yield
    except InputError, MemoryError:
        raise
    except Exception as error:
        raise InputError(f"{path}: cannot be read: {' '.join(str(error).split()) or type(error).__name__}") from error


def _sorted(ids: pa.Array) -> pa.Array:
    """Shorter ids first, so that numbers are in order, and the order of rows in a file is of no consequence."""
    keys = pa.table({"length": pc.utf8_length(ids), "id": ids})
    return ids.take(pc.sort_indices(keys, [("length", "ascending"), ("id", "ascending")]))


def _twins(ids: pa.Array) -> list[str]:
    firsts = pc.index_in(keys := folded(ids), keys).to_numpy()
    twins = np.flatnonzero(firsts != np.arange(len(ids)))
    return [
        f"warning: {len(twins):,} id(s) differ from another only in letter case, Unicode form or a full stop, such as "
        f"{ids[twin].as_py()!r} and {ids[firsts[twin]].as_py()!r}; they are separate nodes"
        for twin in twins[:1]
    ]


def _layered_graph(layers: list[Layer]) -> tuple[pa.Array, Graph, list[str]]:
    """A pair that is listed several times, in either direction, is one edge with the largest of its weights."""
    if all(layer.is_matrix for layer in layers) and len({len(layer.ids) for layer in layers}) > 1:
        raise InputError(
            ", ".join(f"{layer.path} has {len(layer.ids)} rows" for layer in layers) + "; layers must match"
        )
    ids = _sorted(pc.unique(pa.concat_arrays([layer.ids for layer in layers])))
    n, matrices, account = len(ids), [], []
    for layer in layers:
        a, b = pc.index_in(layer.ids, ids).to_numpy()[layer.ends]
        # The last bit is the direction, so that one sort finds both repeats and reversed copies.
        keys = (np.minimum(a, b).astype(np.int64) * n + np.maximum(a, b)) * 2 + (a > b)
        order = np.argsort(keys)
        keys = keys[order]
        firsts = np.flatnonzero(np.diff(keys >> 1, prepend=-1))
        weights = np.maximum.reduceat(layer.weights[order], firsts) if len(firsts) else np.zeros(0)
        rows, columns = (part.astype(np.int32) for part in np.divmod(keys[firsts] >> 1, n))
        directed, loops = np.count_nonzero(np.diff(keys, prepend=-1)), np.count_nonzero(rows == columns)
        upper = sp.csr_array((weights, (rows, columns)), shape=(n, n))
        matrices.append(upper.maximum(upper.T))
        account.append(
            f"{layer.path.name}: {np.count_nonzero(weights):,} edges; "
            f"{len(keys) - directed:,} repeated (the largest weight counts), "
            f"{2 * len(firsts) - directed - loops:,} listed one way only (made symmetric), {loops:,} self-loops, "
            f"{np.count_nonzero(weights == 0):,} of weight zero (dropped)"
        )
    return ids, Graph.from_layers(matrices), account


def _hypergraph(path: Path, inputs: Inputs) -> tuple[pa.Array, Graph, list[str]]:
    found, lists, weights = read_hyperedges(path, inputs)
    ids = _sorted(found)
    place = pc.index_in(found, ids).to_numpy()
    graph = Graph.from_hyperedges([place[members].tolist() for members in lists], len(ids), weights)
    if not graph.hyperedges or not len(sizes := graph.hyperedges.sizes):
        raise InputError(f"{path}, row 1: no row has two members")
    summary = f"{len(sizes):,} hyperedges of {sizes.min()} to {sizes.max():,} nodes"
    return ids, graph, [f"{path.name}: {summary}; {len(lists) - len(sizes):,} of one node or weight zero (dropped)"]


def _match(sheet: LabelSheet, ids: pa.Array, inputs: Inputs) -> tuple[list[str], np.ndarray, list[str]]:
    known = sheet.known(inputs.case_sensitive)
    places = pc.index_in(texts(known), ids).fill_null(-1).to_numpy()
    strays = [node for node, place in zip(known, places, strict=True) if place < 0]
    names = [name for name, place in zip(known.values(), places, strict=True) if place >= 0]

    def error(node: str, problem: str) -> InputError:
        return InputError(f"{sheet.path}, row {sheet.lines[max(pc.index(sheet.ids, node).as_py(), 0)]}: {problem}")

    if strays and not inputs.case_sensitive:
        near = pc.index_in(folded(texts(strays)), folded(ids)).fill_null(-1).to_numpy()
        for stray in np.flatnonzero(near >= 0)[:1]:
            twin = ids[near[stray]].as_py()
            raise error(
                strays[stray], f"is {strays[stray]!r} the node {twin!r}? Spell them alike, or set --case-sensitive"
            )
    if strays and not names:
        raise error(
            strays[0], f"no label matches a node: here is {strays[0]!r}, and the nodes are like {ids[0].as_py()!r}"
        )
    classes = _sorted(pc.unique(texts(names))).to_pylist()
    if len(classes) < 2:
        found = f"the only class is {classes[0]!r}" if classes else "no node has a class"
        raise error(next(iter(known), ""), f"{found}, and two are needed (blank and -1 mean unknown)")
    codes = np.full(len(ids), -1)
    codes[places[places >= 0]] = pc.index_in(texts(names), texts(classes)).to_numpy()
    counts = np.bincount(codes[codes >= 0])
    listed = ", ".join(f"{name}: {count:,}" for name, count in zip(classes[:12], counts, strict=False))
    listed += ", ..." * (len(classes) > 12)
    notes = [f"{sheet.path.name}: {len(names):,} labels in {len(classes):,} classes ({listed})"]
    if strays:
        notes.append(f"{len(strays):,} label(s) match no node, such as {', '.join(map(repr, strays[:3]))}")
    return classes, codes, notes


def read_features(path: Path, inputs: Inputs, ids: list[str]) -> Any:
    """A row of features for each of the ids, from a file in the form of points."""
    like_points = inputs.model_copy(update={"labels": path, "id_column": None, "header": None})
    with _naming(path):
        found, features, _ = read_points(path, like_points, texts(ids))
    places = pc.index_in(texts(ids), found).fill_null(-1).to_numpy()
    if len(absent := np.flatnonzero(places < 0)):
        raise InputError(f"{path}: no row has the features of node {ids[absent[0]]!r}")
    return features[places]
