"""What a user's table means: where its header is, which column is which, and how its numbers are written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from labelspread.datasets.cells import NUMBER, SAMPLE, Cells
from labelspread.datasets.inputs import Column, InputError, option

NAMES = {
    "source": r"source|src|from|u|head|sender|start|(node|id|vertex|v)[1a]|(source|src|from)(node|id|nodeid)",
    "target": r"target|dst|dest|destination|to|v|tail|receiver|end|(node|id|vertex|v)[2b]"
    r"|(target|dst|to)(node|id|nodeid)",
    "weight": r"weights?|w|edgeweight|strength|similarity|value|count",
    "id": r"id|nodes?|nodeid|nodename|vertex|name|item|sample|sampleid",
    "label": r"labels?|class|classes|classname|category|group|community|target|y",
}
TITLE_ROWS = 20


def is_number(text: str) -> bool:
    return bool(re.fullmatch(NUMBER, text))


def means(name: str, role: str) -> bool:
    return bool(re.fullmatch(NAMES[role], re.sub(r"[\W_]", "", name.casefold())))


@dataclass(frozen=True)
class Table:
    """`columns` are the numbers of the columns that hold anything; `names` is empty where there is no header."""

    body: Cells
    names: list[str]
    columns: list[int]

    def find(self, role: str, given: Column) -> int | None:
        """The column that the user gave for a role, or else the one whose name says so."""
        if given is None:
            named = [number for number in self.columns if self.names and means(self.name(number), role)]
            if len(named) > 1:
                found = [self.name(number) for number in named]
                raise InputError(f"{self.body.path}: {found} could each be the {role}; set {option(f'{role}_column')}")
            return named[0] if named else None
        folded = [name.casefold() for name in self.names]
        if isinstance(given, str) and given.casefold() in folded:
            return folded.index(given.casefold())
        if str(given).isdigit() and 1 <= int(given) <= self.body.widths.max():
            return int(given) - 1
        if str(given).casefold() == "none":
            return None
        known = self.names or f"1 to {self.body.widths.max()}"
        raise InputError(f"{self.body.path}: there is no {role} column {given!r}; the columns are {known}")

    def name(self, column: int) -> str:
        return self.names[column] if column < len(self.names) else ""

    def others(self, *taken: int | None) -> list[int]:
        return [number for number in self.columns if number not in taken]

    def ids(self, column: int) -> pa.Array:
        ids = self.body.column(column)
        if (blank := pc.index(ids, "").as_py()) >= 0:
            raise self.body.error(blank, f"column {column + 1} has no node id")
        return ids

    def numbers(self, column: int, decimal: str | None, absent: str = "") -> np.ndarray:
        written = self.body.column(column, absent)
        texts = pc.replace_substring(written, "−", "-")
        if decimal is None and pc.any(pc.match_substring(texts, ",")).as_py():
            # In a number with both marks, the last is the decimal one.
            both = {".": r"\d,\d{3}\.", ",": r"\d\.\d{3},"}
            decimal = next((mark for mark in both if pc.any(pc.match_substring_regex(texts, both[mark])).as_py()), None)
        if decimal is None and (row := pc.index(pc.match_substring(texts, ","), True).as_py()) >= 0:
            # A comma is a decimal mark if some number cannot be read as thousands, and none has a point.
            telling = pc.and_not(
                pc.match_substring(texts, ","), pc.match_substring_regex(texts, r"^-?[1-9]\d{0,2}(,\d{3})+$")
            )
            if is_number(texts[row].as_py()) and (
                not pc.any(telling).as_py() or pc.any(pc.match_substring(texts, ".")).as_py()
            ):
                raise self.body.error(row, f"{texts[row].as_py()!r} can be read two ways; set {option('decimal')}")
            decimal = ","
        if decimal:
            grouping = "," if decimal == "." else r"\."
            grouped = pc.match_substring_regex(texts, rf"^-?\d{{1,3}}({grouping}\d{{3}})+([{decimal}]\d*)?$")
            texts = pc.if_else(grouped, pc.replace_substring_regex(texts, grouping, ""), texts)
            texts = pc.replace_substring(texts, ",", ".") if decimal == "," else texts
        readable = pc.match_substring_regex(texts, r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$")
        values = pc.cast(pc.if_else(readable, texts, "nan"), pa.float64()).to_numpy()
        if len(bad := np.flatnonzero(~np.isfinite(values))):
            raise self.body.error(bad[0], f"{written[bad[0]].as_py()!r} in column {column + 1} is not a finite number")
        return values


def as_table(cells: Cells, header: bool | None, flag: str, roles: Sequence[str], known_ids: pa.Array | None) -> Table:
    """Finds the header, and drops any title above it. Where the file cannot tell, it asks for the option `flag`."""
    place = None if header is False else _header_row(cells, header, flag, roles, known_ids)
    body, names = (cells, []) if place is None else (cells.rows(slice(place + 1, None)), cells.row(place))
    if names and len(body):  # files that were joined repeat their header
        alike = np.flatnonzero(pc.equal(body.column(0), names[0]).to_numpy(zero_copy_only=False)).tolist()
        body = body.rows(np.delete(np.arange(len(body)), [row for row in alike if body.row(row) == names]))
    if not len(body):
        raise cells.error(len(cells) - 1, "the file is empty below its header")
    if names and (body.widths == len(names) + 1).all() and pc.any(pc.not_equal(body.column(len(names)), "")).as_py():
        if len(pc.unique(body.column(0))) < len(body) or "id" not in roles:
            raise body.error(0, f"the rows have {len(names) + 1} cells, but the header has {len(names)}")
        names = ["", *names]  # R writes row names with no heading
    columns = [number for number in range(body.widths.max()) if pc.any(pc.not_equal(body.column(number), "")).as_py()]
    if names and columns[-1] >= len(names):
        row = pc.index(pc.not_equal(body.column(columns[-1]), ""), True).as_py()
        raise body.error(row, f"the row has {columns[-1] + 1} cells, but the header has {len(names)}")
    return Table(body, names, columns)


def _header_row(
    cells: Cells, header: bool | None, flag: str, roles: Sequence[str], known_ids: pa.Array | None
) -> int | None:
    sample = [[cell for cell in cells.row(number) if cell] for number in range(min(len(cells), SAMPLE))]
    widths = [len(row) for row in sample]
    usual = max(set(widths), key=lambda width: (widths.count(width), width))

    def names_data(number: int) -> bool:
        """Whether a cell of the row is a known id, or is used in a row that is no copy of it."""
        row = pa.array([cell for cell in sample[number] if not is_number(cell)], pa.large_string())
        uses = pc.sum(pc.is_in(cells.values.slice(cells.starts[number]), row)).as_py() or 0
        alike = np.flatnonzero(pc.equal(cells.column(0), cells.row(number)[0]).to_numpy(zero_copy_only=False))[:SAMPLE]
        copies = sum(cells.row(other) == cells.row(number) for other in alike if other >= number)
        return uses > copies * len(row) or bool(known_ids is not None and pc.any(pc.is_in(row, known_ids)).as_py())

    for number, row in enumerate(sample[:TITLE_ROWS]):
        recognised = sum(any(means(cell, role) for role in roles) for cell in row)
        fits = len(row) >= usual - 1 and recognised >= min(2, len(roles), usual) and not any(map(is_number, row))
        if fits and (number == 0 or len(row) > 1 or usual == 1) and not names_data(number):
            return number
    # Rows of one cell above a wider table are a title, if a header follows.
    number = next((number for number, width in enumerate(widths[:TITLE_ROWS]) if width > 1), 0)
    row, below = cells.row(number), [cells.row(other) for other in range(number + 1, len(sample))]
    if header or (row[0] == "" and below and all(other[0] for other in below)):
        return number
    if not below or names_data(number) or is_number(sample[number][0]):
        return None
    numeric = [k for k in range(len(row)) if all(is_number(other[k]) for other in below if len(other) > k and other[k])]
    if any(row[k] and not is_number(row[k]) for k in numeric) and not any(map(is_number, row)):
        return number
    if (
        len(row) > 1
        and row[1:] in ([str(k + first) for k in range(len(row) - 1)] for first in (0, 1))
        and means(row[0], "id")
    ):
        return number  # pandas numbers unnamed columns
    if any(map(is_number, row)):
        return None
    if any(means(cell, role) for cell in row for role in roles):
        return number
    dashed = flag.replace("_", "-")
    raise cells.error(
        number, f"{row[:4]} may be a header or data; say --{dashed} or --no-{dashed} (`{flag}` in a config)"
    )
