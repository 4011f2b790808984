"""A user's labels."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from labelspread.datasets.cells import Cells, as_text, read_cells
from labelspread.datasets.inputs import InputError, Inputs, option
from labelspread.datasets.matrices import MATRICES, format_of, read_matrices
from labelspread.datasets.tables import as_table


def texts(values: Iterable[Any]) -> pa.Array:
    return pa.array([as_text(value) for value in values], pa.large_string())


def folded(names: pa.Array) -> pa.Array:
    """Without what a slip of typing or saving changes: letter case, the Unicode form, and a final full stop."""
    return pc.utf8_rtrim(pc.utf8_lower(pc.utf8_normalize(names, "NFKD")), ".")


def numbered_ids(first: int, count: int) -> pa.Array:
    return pa.array(np.arange(first, first + count)).cast(pa.large_string())


@dataclass(frozen=True)
class LabelSheet:
    """A class, which may be blank, for each id. `lines` are the rows of the file that they came from."""

    path: Path
    ids: pa.Array
    classes: pa.Array
    lines: np.ndarray

    def known(self, case_sensitive: bool) -> dict[str, str]:
        """Each labelled id's class. Conflicts are errors, and so are two spellings of one class."""
        found: dict[str, tuple[str, int]] = {}
        spellings: dict[Any, tuple[str, int]] = {}
        columns = (self.ids, self.classes, self.classes if case_sensitive else folded(self.classes))
        for node, name, key, line in zip(*(column.to_pylist() for column in columns), self.lines.tolist(), strict=True):
            if name in ("", "-1", "-1.0"):
                continue
            earlier, where = found.setdefault(node, (name, line))
            if earlier != name:
                raise InputError(
                    f"{self.path}, row {line}: node {node!r} is {name!r} here, but {earlier!r} in row {where}"
                )
            earlier, where = spellings.setdefault(key, (name, line))
            if earlier != name:
                raise InputError(
                    f"{self.path}, row {line}: is {name!r} the class {earlier!r} of row {where}? Spell them alike, or "
                    f"set {option('case_sensitive')}"
                )
        return {node: name for node, (name, _) in found.items()}


def open_labels(path: Path, inputs: Inputs) -> Cells | np.ndarray:
    """The file's contents. Its ids help to read the graph, and the graph's ids then help `as_sheet`."""
    if format_of(path) not in MATRICES:
        return read_cells(path, inputs, one_column=inputs.first_id is not None and not _holds_matrix(inputs))
    array = read_matrices(path, inputs.variable, "labels")[0]
    array = np.squeeze(array.toarray() if sp.issparse(array) else array)
    if array.ndim != 1:
        raise InputError(f"{path}: labels are a vector with a class for each node, not of shape {array.shape}")
    return array


def _holds_matrix(inputs: Inputs) -> bool:
    return bool(inputs.points) or any(format_of(path) in MATRICES for path in inputs.edges)


def as_sheet(path: Path, contents: Cells | np.ndarray, inputs: Inputs, ids: pa.Array, in_order: bool) -> LabelSheet:
    """`in_order` says that the nodes are the rows of a file, so that a bare column of classes can follow them."""
    if isinstance(contents, np.ndarray):
        classes, lines = texts(contents.tolist()), np.arange(len(contents)) + 1
        return _by_position(path, classes, lines, lines - 1, inputs, ids, in_order)
    roles = ("label",) if contents.widths.max() == 1 else ("id", "label")
    table = as_table(contents, inputs.labels_header, "labels_header", roles, ids)
    name, label = (
        table.find("id", None if inputs.points else inputs.id_column),
        table.find("label", inputs.label_column),
    )
    body, spare = table.body, table.others(name, label)
    if name is None and (body.widths.max() == 1 or (inputs.id_column == "none" and not inputs.points)):
        # Here a blank line is a node whose class is unknown, so places follow the line numbers.
        start = contents.lines[len(contents) - len(body) - 1] + 1 if table.names else contents.first_line
        return _by_position(path, body.column(label or 0), body.lines, body.lines - start, inputs, ids, in_order)
    if len(spare) > (name is None) + (label is None):
        spare = [number for number in spare if not table.names or table.name(number)]
    if (name is None or label is None) and len(spare) != (name is None) + (label is None):
        if len(table.columns) < 2:
            raise body.error(0, "no row gives a node a class")
        wide = int(body.widths.argmax())
        raise body.error(
            wide, f"which columns are the node and the class? Set {option('id_column')} and {option('label_column')}"
        )
    name = spare.pop(0) if name is None else name
    label = spare.pop(0) if label is None else label
    for row in np.flatnonzero(body.widths == 1).tolist():
        if any(mark in body.row(row)[0] for mark in ",;\t"):
            raise body.error(row, "this row has another separator than the others")
    return LabelSheet(path, table.ids(name), body.column(label), body.lines)


def _by_position(
    path: Path, classes: pa.Array, lines: np.ndarray, places: np.ndarray, inputs: Inputs, ids: pa.Array, in_order: bool
) -> LabelSheet:
    if not in_order and inputs.first_id is None:
        raise InputError(
            f"{path}, row {lines[0]}: there are classes but no ids; give this row's id as {option('first_id')}"
        )
    if not in_order:
        return LabelSheet(path, numbered_ids(inputs.first_id or 0, places[-1] + 1).take(places), classes, lines)
    if places[-1] >= len(ids):
        raise InputError(f"{path}, row {lines[-1]}: there are {places[-1] + 1} rows of classes for {len(ids)} nodes")
    return LabelSheet(path, ids.take(places), classes, lines)
