"""A table of text, and its CSV, Markdown and LaTeX forms."""

import csv
import io
import re
from dataclasses import dataclass

from tabulate import tabulate

LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "[": "{[}", "*": "{*}"}
    | {
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "▲": r"$\uparrow$",
        "▼": r"$\downarrow$",
    }
)


@dataclass(frozen=True)
class Cell:
    text: str
    bold: bool = False
    kind: str = ""  # a class for the page: gap, or a verdict


@dataclass(frozen=True)
class Table:
    """The first `n_labels` columns name the row."""

    header: list[str]
    rows: list[list[Cell]]
    n_labels: int

    def as_csv(self, caption: str) -> str:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(
            [self.header, *([cell.text for cell in row] for row in self.rows)]
        )
        return text.getvalue()

    def as_md(self, caption: str) -> str:
        rows = [
            [f"**{_markdown(cell.text)}**" if cell.bold else _markdown(cell.text) for cell in row] for row in self.rows
        ]
        table = tabulate(rows, list(map(_markdown, self.header)), "github", disable_numparse=True)
        return f"{_markdown(caption)}\n\n{table}\n"

    def as_tex(self, caption: str) -> str:
        def line(cells: list[Cell]) -> str:
            texts = (
                rf"\textbf{{{cell.text.translate(LATEX)}}}" if cell.bold else cell.text.translate(LATEX)
                for cell in cells
            )
            return " & ".join(texts) + r" \\"

        columns = "l" * self.n_labels + "r" * (len(self.header) - self.n_labels)
        top = [
            f"% {' '.join(caption.split())}",
            "% Needs the booktabs package.",
            rf"\begin{{tabular}}{{{columns}}}",
            r"\toprule",
        ]
        body = [line(list(map(Cell, self.header))), r"\midrule", *map(line, self.rows)]
        return "\n".join([*top, *body, r"\bottomrule", r"\end{tabular}", ""])


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_|<>\[\]&$~])", r"\\\1", text)
