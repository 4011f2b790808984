"""A user's edges, points or hyperedges, with nodes still named by their ids."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from labelspread.datasets.cells import as_text, read_cells
from labelspread.datasets.inputs import InputError, Inputs, option
from labelspread.datasets.label_sheet import LabelSheet, numbered_ids, texts
from labelspread.datasets.matrices import MATRICES, NETWORKS, format_of, read_matrices, read_network
from labelspread.datasets.tables import Table, as_table, is_number
from labelspread.graph.core import checked_points


@dataclass(frozen=True)
class Layer:
    """`ends` has two rows of places in `ids`."""

    path: Path
    ids: pa.Array
    ends: np.ndarray
    weights: np.ndarray
    is_matrix: bool = False
    own_labels: LabelSheet | None = None


def read_layers(path: Path, inputs: Inputs, labelled: pa.Array | None) -> list[Layer]:
    if format_of(path) in NETWORKS:
        return [_network_layer(path, inputs)]
    if format_of(path) in MATRICES:
        return [
            _matrix_layer(path, matrix, inputs, labelled) for matrix in read_matrices(path, inputs.variable, "edges")
        ]
    table = as_table(read_cells(path, inputs), inputs.header, "header", ("source", "target", "weight"), labelled)
    source, target, weight = _edge_columns(table, inputs)
    weights = np.ones(len(table.body)) if weight is None else table.numbers(weight, inputs.decimal, absent="1")
    if len(bad := np.flatnonzero(weights < 0)):
        raise table.body.error(bad[0], f"the weight {weights[bad[0]]:g} is negative")
    coded = pa.concat_arrays([table.ids(source), table.ids(target)]).dictionary_encode()
    return [Layer(path, coded.dictionary, coded.indices.to_numpy().reshape(2, -1), weights)]


def _edge_columns(table: Table, inputs: Inputs) -> tuple[int, int, int | None]:
    source, target = table.find("source", inputs.source_column), table.find("target", inputs.target_column)
    weight = table.find("weight", inputs.weight_column)
    # A column with no heading is the row index that pandas and R write.
    spare = [number for number in table.others(source, target, weight) if not table.names or table.name(number)]
    if len(spare) < (source is None) + (target is None):
        raise table.body.error(0, f"an edge needs two nodes; if they are there, set {option('separator')}")
    source = spare.pop(0) if source is None else source
    target = spare.pop(0) if target is None else target
    if spare and weight is None and inputs.weight_column is None:
        if len(spare) == 1 and not table.names:
            return source, target, spare[0]
        for number in spare:
            cells = table.body.column(number)
            row = pc.index(pc.not_equal(cells, ""), True).as_py()
            if is_number(cells[row].as_py()) or not table.names:
                column = table.name(number) or number + 1
                raise table.body.error(
                    row, f"is column {column!r} the weight? Set {option('weight_column')}, or `none`"
                )
    return source, target, weight


def _matrix_layer(path: Path, matrix: Any, inputs: Inputs, labelled: pa.Array | None) -> Layer:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        if sp.issparse(matrix) or matrix.ndim != 2 or matrix.shape[1] not in (2, 3):
            raise InputError(
                f"{path}: edges are a square matrix or rows of 2 or 3 numbers, not of shape {matrix.shape}"
            )
        ids, ends = np.unique(matrix[:, :2], return_inverse=True)
        weights = matrix[:, 2] if matrix.shape[1] == 3 else np.ones(len(matrix))
        return Layer(
            path, texts(ids.tolist()), ends.reshape(-1, 2).T, _weights(path, weights, np.arange(len(matrix)), inputs)
        )
    entries = sp.coo_array(matrix)
    ids = numbered_ids(_first_row(path, matrix.shape[0], inputs, labelled), matrix.shape[0])
    return Layer(path, ids, np.array(entries.coords), _weights(path, entries.data, entries.row, inputs), is_matrix=True)


def _first_row(path: Path, n: int, inputs: Inputs, labelled: pa.Array | None) -> int:
    """Python's formats count rows from 0, and Matrix Market from 1. A .mat file's users do either."""
    if inputs.first_id is not None:
        return inputs.first_id
    if format_of(path) not in (".mat", ".mtx") or labelled is None or pc.index(labelled, "0").as_py() >= 0:
        return 0
    if format_of(path) == ".mtx" or pc.index(labelled, str(n)).as_py() >= 0:
        return 1
    raise InputError(f"{path}: do the labels count its rows from 0 or from 1? Set {option('first_id')}")


def _weights(path: Path, values: Any, rows: Any, inputs: Inputs) -> np.ndarray:
    weights = np.asarray(values, dtype=np.float64)
    if len(bad := np.flatnonzero(~np.isfinite(weights) | (weights < 0))):
        raise InputError(f"{path}, row {rows[bad[0]] + 1}: the weight {weights[bad[0]]:g} is negative or not finite")
    return np.sign(weights) if str(inputs.weight_column or "").casefold() == "none" else weights


def _network_layer(path: Path, inputs: Inputs) -> Layer:
    network, attribute = read_network(path), inputs.weight_column or "weight"
    place, edges = {node: number for number, node in enumerate(network)}, list(network.edges(data=attribute))
    if not edges:
        raise InputError(f"{path}: the network has no edge")
    if str(attribute).casefold() not in ("weight", "none") and all(weight is None for *_, weight in edges):
        raise InputError(f"{path}: no edge has the attribute {attribute!r}")
    weights = _weights(path, [1 if weight is None else weight for *_, weight in edges], range(len(edges)), inputs)
    ids, own = texts(network), None
    if not inputs.labels:
        classes = texts(value for _, value in network.nodes(data=inputs.label_column))
        own = LabelSheet(path, ids, classes, np.arange(len(ids)) + 1)
    return Layer(path, ids, np.array([[place[a], place[b]] for a, b, _ in edges]).T, weights, own_labels=own)


def read_points(path: Path, inputs: Inputs, labelled: pa.Array | None) -> tuple[pa.Array, Any, LabelSheet | None]:
    """The ids, the points, and the classes if they are a column of the file."""
    if format_of(path) in MATRICES:
        points = checked_points(read_matrices(path, inputs.variable, "points")[0], "the points")
        return numbered_ids(_first_row(path, points.shape[0], inputs, labelled), points.shape[0]), points, None
    table = as_table(read_cells(path, inputs), inputs.header, "header", ("id",), labelled)
    label = None if inputs.labels else table.find("label", inputs.label_column)
    name = table.find("id", inputs.id_column)
    if name is None and inputs.id_column is None and label != table.columns[0]:
        name = table.columns[0]
    ids = numbered_ids(inputs.first_id or 0, len(table.body)) if name is None else table.ids(name)
    remedy = f"if column {(name or 0) + 1} is a feature, set {option('id_column')} to `none`"
    codes = ids.dictionary_encode().indices.to_numpy()
    if len(again := np.flatnonzero(codes != np.arange(len(codes)))):
        raise table.body.error(again[0], f"the id {ids[again[0]].as_py()!r} is repeated; {remedy}")
    if inputs.id_column is None and pc.all(pc.match_substring_regex(ids, r"^-?\d+[.,]\d+(e[+-]?\d+)?$")).as_py():
        raise table.body.error(0, f"{ids[0].as_py()!r} does not look like an id; {remedy}")
    features = [number for number in table.others(name, label) if not table.names or table.name(number)]
    if not features:
        raise table.body.error(0, f"a point needs features; if they are there, set {option('separator')}")
    if inputs.labels and (hidden := [n for n in features if table.name(n).casefold() in ("label", "class")]):
        raise InputError(
            f"{path}: the column {table.name(hidden[0])!r} would be read as a feature; remove it, or give it as "
            f"{option('label_column')} with no labels file"
        )
    points = np.column_stack([table.numbers(number, inputs.decimal) for number in features])
    if ids[-1].as_py().casefold().startswith(("total", "sum", "grand total")) and np.allclose(
        points[-1], points[:-1].sum(axis=0), rtol=1e-3
    ):
        raise table.body.error(-1, "this row holds the totals of the others, and is no point; remove it")
    return ids, points, None if label is None else LabelSheet(path, ids, table.body.column(label), table.body.lines)


def read_hyperedges(path: Path, inputs: Inputs) -> tuple[pa.Array, list[np.ndarray], np.ndarray | None]:
    """The ids, each hyperedge's places among them, and the weights if a column was named."""
    cells = read_cells(path, inputs)
    top = [cell for cell in cells.row(0) if cell]
    numbers_below = len(cells) > 1 and all(is_number(cell) for cell in cells.row(len(cells) - 1) if cell)
    words_once = not any(map(is_number, top)) and pc.sum(pc.is_in(cells.values, texts(top))).as_py() == len(top)
    if inputs.header is None and numbers_below and words_once:
        raise cells.error(
            0, f"{top[:4]} may be a header or a hyperedge; say --header or --no-header (`header` in a config)"
        )
    table = Table(cells.rows(slice(1, None)), cells.row(0), []) if inputs.header else Table(cells, [], [])
    weight, body = table.find("weight", inputs.weight_column), table.body
    weights = None if weight is None else table.numbers(weight, inputs.decimal)
    if weights is not None and len(bad := np.flatnonzero(weights < 0)):
        raise body.error(bad[0], f"the weight {as_text(weights[bad[0]])} is negative")
    rows = np.repeat(np.arange(len(body)), body.widths)
    columns = np.arange(len(rows)) - np.repeat(np.cumsum(body.widths) - body.widths, body.widths)
    members = body.values.take(body.starts[rows] + columns)
    kept = pc.not_equal(members, "").to_numpy(zero_copy_only=False) & (columns != weight)
    coded = members.filter(kept).dictionary_encode()
    return (
        coded.dictionary,
        np.split(coded.indices.to_numpy(), np.searchsorted(rows[kept], np.arange(1, len(body)))),
        weights,
    )
