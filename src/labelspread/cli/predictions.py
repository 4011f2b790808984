"""The file of predictions."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from labelspread.datasets.files import replacing

HEADER = ("node", "label", "confidence", "status")
FORMATS = (".csv", ".tsv", ".txt", ".xlsx")
MAX_SHEET_ROWS = 1_048_576
# A sign or @ before one plain word or number, such as -5 or @ada, runs nothing.
FORMULA = re.compile(r"=|[+@-](?![\w.]*$)")


def write_predictions(
    path: Path, ids: list[str], labels: list[str], confidence: np.ndarray, status: list[str], verbatim: bool
) -> int:
    """Write the file whole or not at all. Returns how many cells were guarded against running as formulas."""
    chances = [None if value != value else value for value in confidence.round(4).tolist()]
    with replacing(path) as temporary:
        if path.suffix.lower() == ".xlsx":
            _write_sheet(temporary, zip(ids, labels, chances, status, strict=True))
            return 0
        risky = set() if verbatim else {text for text in (*ids, *set(labels)) if FORMULA.match(text)}
        guarded = sum(text in risky for texts in (ids, labels) for text in texts) if risky else 0
        if risky:
            ids, labels = ([f"'{text}" if text in risky else text for text in texts] for texts in (ids, labels))
        with temporary.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",", lineterminator="\n")
            writer.writerow(HEADER)
            writer.writerows(zip(ids, labels, chances, status, strict=True))
    return guarded


def _write_sheet(path: Path, rows: Iterable[tuple[Any, ...]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("predictions")
    sheet.append(HEADER)
    for node, label, *rest in rows:
        cells = [WriteOnlyCell(sheet, text) for text in (node, label)]
        for cell in cells:
            cell.data_type = "s"  # text, whatever it starts with
        sheet.append([*cells, *rest])
    book.save(path)
