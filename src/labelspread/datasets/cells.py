"""A text file or a workbook as rows of text cells, with no meaning attached yet."""

import csv
import gzip
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from tqdm import tqdm

from labelspread.datasets.inputs import InputError, Inputs, option

SAMPLE = 200
NUMBER = r"[+-]?(\d+([.,]\d*)*|[.,]\d+)([eE][+-]?\d+)?"
CELLS_AT_ONCE = 500_000


@dataclass(frozen=True)
class Cells:
    """Row r is `values[starts[r] : starts[r] + widths[r]]`, from line `lines[r]`. No row is blank."""

    path: Path
    values: pa.Array
    starts: np.ndarray
    widths: np.ndarray
    lines: np.ndarray
    first_line: int = 1  # the first that is no comment

    def __len__(self) -> int:
        return len(self.starts)

    def rows(self, kept: Any) -> Cells:
        return Cells(self.path, self.values, self.starts[kept], self.widths[kept], self.lines[kept], self.first_line)

    def row(self, number: int) -> list[str]:
        return self.values.slice(self.starts[number], self.widths[number]).to_pylist()

    def column(self, number: int, absent: str = "") -> pa.Array:
        return self.values.take(pa.array(self.starts + number, mask=self.widths <= number)).fill_null(absent)

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.path}, row {self.lines[row]}: {problem}")


def read_cells(path: Path, inputs: Inputs, one_column: bool = False) -> Cells:
    """Comment lines, blank rows and the spaces around each cell are dropped."""
    commented: dict[int, str] = {}
    rows = (
        _sheet_rows(path, inputs) if path.suffix.lower() == ".xlsx" else _text_rows(path, inputs, one_column, commented)
    )
    chunks, pending, widths, lines = [], [], [], []
    for line, row in tqdm(rows, f"reading {path.name}", unit=" rows", unit_scale=True, delay=2, leave=False):
        pending += row
        widths.append(len(row))
        lines.append(line)
        if len(pending) > CELLS_AT_ONCE:
            chunks.append((pa.array(pending, pa.large_string()), np.array(widths, np.int64), np.array(lines, np.int64)))
            pending, widths, lines = [], [], []
    chunks.append((pa.array(pending, pa.large_string()), np.array(widths, np.int64), np.array(lines, np.int64)))
    texts, all_widths, all_lines = zip(*chunks, strict=True)
    values, sizes = pc.utf8_trim_whitespace(pa.concat_arrays(texts)), np.concatenate(all_widths)
    filled = np.r_[0, np.cumsum(pc.not_equal(values, "").to_numpy(zero_copy_only=False))]
    ends = np.cumsum(sizes)
    first_line = next(line for line in count(1) if line not in commented)
    cells = Cells(path, values, ends - sizes, sizes, np.concatenate(all_lines), first_line)
    cells = cells.rows(filled[ends] > filled[ends - sizes])
    words = {word: line for line, word in commented.items() if len(word) > 1 and inputs.comments is None}
    if words and len(used := values.filter(pc.is_in(values, pa.array(list(words), pa.large_string())))):
        raise InputError(
            f"{path}, row {words[used[0].as_py()]}: this looks like a comment, but {used[0].as_py()!r} is also an "
            f"id; set {option('comments')} to the characters that start comments, or to nothing"
        )
    if not len(cells):
        raise InputError(f"{path}, row 1: the file is empty")
    return cells


def _text_rows(
    path: Path, inputs: Inputs, one_column: bool, commented: dict[int, str]
) -> Iterator[tuple[int, list[str]]]:
    marks = tuple("#%" if inputs.comments is None else inputs.comments)

    def uncommented(lines: Iterable[str]) -> Iterator[str]:
        for number, line in enumerate(lines, 1):
            if line.startswith(marks):
                commented[number] = re.split(r"[\s,;|]", line)[0]
                line = "\n"  # kept as a blank, so that rows keep their numbers
            yield line

    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding=inputs.encoding) as file:
            lines = uncommented(file)
            head: list[str] = []
            while sum(map(bool, map(str.strip, head))) < SAMPLE and (more := list(islice(lines, SAMPLE))):
                head += more
            if any("\0" in line for line in head):
                raise UnicodeError
            separator = {"tab": "\t", "space": " "}.get(inputs.separator or "", inputs.separator)
            separator = separator or _separator([line for line in map(str.strip, head) if line], one_column)
            lines = chain(head, lines)  # type: ignore[assignment]
            if separator == " ":
                lines = (line.strip().replace("\t", " ") for line in lines)
            reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
            for row in reader:
                yield line, row
                line = reader.line_num + 1
    except UnicodeError:
        raise InputError(
            f"{path}: not {inputs.encoding.removesuffix('-sig')} text; save it as UTF-8, or set {option('encoding')}"
        ) from None
    except csv.Error as error:
        raise InputError(f"{path}, row {line}: a quotation mark is misplaced or never closed ({error})") from None


def _separator(lines: list[str], one_column: bool) -> str:
    """The first of tab, semicolon, comma and bar that about the most rows have outside quotes; otherwise spaces."""
    lines = [re.sub(r'"[^"]*"', "q", line) for line in lines]
    counts = {mark: sum(mark in line for line in lines) for mark in "\t;,|"}
    # A mark that is in every row, the first included, beats one that is only in some.
    enough = len(lines) if len(lines) in counts.values() else 0.7 * max(counts.values())
    mark = next(mark for mark, rows in counts.items() if rows >= enough)
    spaced_numbers = sum(bool(re.fullmatch(rf"\d+( +{NUMBER})+", line)) for line in lines)
    if 2 * counts[mark] < len(lines):
        return "\t" if one_column else " "
    # Commas may be decimal marks, and tabs may be mixed with spaces.
    mixed = (
        mark == "\t"
        and counts[mark] < len(lines)
        and all(len(line.split()) == len(lines[-1].split()) for line in lines)
    )
    return " " if mixed or (mark == "," and 2 * spaced_numbers > len(lines)) else mark


def _sheet_rows(path: Path, inputs: Inputs) -> Iterator[tuple[int, list[str]]]:
    import openpyxl

    with path.open("rb") as file:
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()
        names = [
            sheet.title for sheet in book.worksheets if any(cell is not None for row in sheet.values for cell in row)
        ]
        if len(names) > 1 and inputs.sheet not in names:
            raise InputError(f"{path}: the workbook has the sheets {names}; choose one with {option('sheet')}")
        for name in names if len(names) < 2 else [inputs.sheet]:
            for line, row in enumerate(book[name].values, 1):
                yield line, [as_text(cell) for cell in row]


def as_text(value: Any) -> str:
    """A stored value as a user would type it: 3.0 is `3`, and a missing value is blank."""
    if isinstance(value, float):
        return "" if np.isnan(value) else str(int(value)) if value.is_integer() else repr(value)
    return "" if value is None else value.decode() if isinstance(value, bytes) else str(value)
