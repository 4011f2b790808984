"""One look for every figure: print sizes, colour-blind safe colours, embedded fonts."""

import itertools
from collections.abc import Iterator
from typing import Any

from matplotlib.figure import Figure

COLUMN, PAGE = 3.4, 7.0  # inches
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")  # Okabe and Ito
SETTINGS: dict[Any, Any] = {
    "font.size": 7,
    "axes.titlesize": 7.5,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "lines.linewidth": 1.1,
    "lines.markersize": 3.2,
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
    "text.parse_math": False,  # a name may hold dollar signs
}


def line_styles() -> Iterator[dict[str, Any]]:
    """Marker and dash vary with the colour, so that lines also differ in grey."""
    for colour, marker, dash in zip(*map(itertools.cycle, (COLOURS, "os^Dv<>Ph", ("-", "--", "-."))), strict=False):
        yield {"color": colour, "marker": marker, "linestyle": dash}


def panels(count: int, columns: int, height: float, **options: Any) -> tuple[Figure, list[Any]]:
    """A figure of `count` axes in rows, as wide as a column or a page."""
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure((COLUMN if columns == 1 else PAGE, height * rows + 0.3), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def placeholder() -> Figure:
    figure = Figure((COLUMN, 0.6))
    figure.text(0.5, 0.5, "There are no results for this figure.", ha="center", va="center")
    return figure


def plain_log_axis(axis: Any) -> None:
    axis.set_major_formatter(lambda value, _: f"{value:,.0f}" if value >= 1 else f"{value:g}")
    axis.set_minor_formatter(lambda value, _: "")
