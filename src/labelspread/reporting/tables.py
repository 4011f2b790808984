"""The tables. A cell with any trial that did not succeed shows that, and never a partial mean."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from labelspread.reporting.findings import PLACE, Findings
from labelspread.reporting.table_formats import Cell, Table

HEADINGS = {"dataset": "Dataset", "setting": "Setting", "percent_labeled": "Labelled"}
MARKS = {"reproduced": "", "higher": " ▲", "lower": " ▼"}


def _label(value: Any) -> Cell:
    return Cell(value if isinstance(value, str) else f"{value:g}%")


def _number(value: float, form: str, bold: bool = False) -> Cell:
    return Cell("n/a") if pd.isna(value) else Cell(format(value, form), bold)


def _with_spread(mean: float, spread: float) -> str:
    return f"{100 * mean:.1f}" + ("" if pd.isna(spread) else f" ± {100 * spread:.1f}")


def _gap(cell: Any) -> Cell:
    return Cell(f"{cell.gap} ({cell.done}/{cell.n} done)", kind="gap")


def _grid(study: Findings, cells: pd.DataFrame, methods: list[str], show: Callable[[Any], Cell]) -> Table:
    """A row for each dataset, setting and label fraction, and a column for each method."""
    labels = [name for name in PLACE if name != "setting" or set(cells.setting) != {"original"}]
    rows = []
    for place, group in cells[cells.method.isin(methods)].groupby(labels, sort=False):
        shown = {cell.method: _gap(cell) if pd.notna(cell.gap) else show(cell) for cell in group.itertuples()}
        rows.append([*map(_label, place), *(shown.get(method, Cell("")) for method in methods)])
    return Table(
        [*(HEADINGS[name] for name in labels), *(study.titles[method] for method in methods)], rows, len(labels)
    )


def _marking_best(study: Findings, methods: list[str]) -> pd.DataFrame:
    cells = study.means[study.means.method.isin(methods)]
    return cells.assign(best=cells.ours >= cells.groupby(PLACE).ours.transform("max") - 1e-12)


def accuracy(study: Findings) -> Table:
    cells = _marking_best(study, study.methods())
    return _grid(study, cells, study.methods(), lambda cell: Cell(_with_spread(cell.ours, cell.ours_std), cell.best))


def variants(study: Findings) -> Table:
    return _grid(
        study, study.means, study.methods(variants=True), lambda cell: Cell(_with_spread(cell.ours, cell.ours_std))
    )


def by_method(study: Findings) -> Table:
    """The multilayer paper's layout: a row for each method and setting, and a column for each dataset."""
    cells, rows = _marking_best(study, study.methods()), []
    datasets = list(cells.dataset.unique())
    labels = ["setting", *(["percent_labeled"] if cells.percent_labeled.nunique() > 1 else [])]
    for method in study.methods():
        summary = study.performance.loc[method]
        totals = [
            _number(summary.APR, ".2f", study.performance.APR.max() == summary.APR),
            _number(summary.average_rank, ".1f"),
        ]
        for place, group in (
            cells[cells.method == method].sort_values("percent_labeled", kind="stable").groupby(labels, sort=False)
        ):
            shown = {
                c.dataset: _gap(c) if pd.notna(c.gap) else Cell(f"{c.ours:.2f}", c.best) for c in group.itertuples()
            }
            rows.append(
                [
                    Cell(study.titles[method]),
                    *map(_label, place),
                    *(shown.get(name, Cell("")) for name in datasets),
                    *totals,
                ]
            )
            totals = [Cell(""), Cell("")]
    return Table(["Method", *(HEADINGS[name] for name in labels), *datasets, "APR", "Rank"], rows, 1 + len(labels))


def beside_published(study: Findings) -> Table:
    def show(cell: Any) -> Cell:
        if pd.isna(cell.verdict):
            return Cell("")
        return Cell(f"{100 * cell.ours:.1f} / {100 * cell.published:.1f}{MARKS[cell.verdict]}", kind=cell.verdict)

    cells = study.means.merge(study.reproduction[[*PLACE, "method", "published", "verdict"]], how="left")
    compared = set(study.reproduction.method)
    return _grid(study, cells, study.methods() + [m for m in study.methods(variants=True) if m in compared], show)


def performance_beside_published(study: Findings) -> Table:
    rows = [
        [
            Cell(study.titles[row.method]),
            Cell(row.noise_layers.replace("+", " and ") or "none"),
            _label(row.percent_labeled),
            _number(row.APR, ".3f"),
            _number(row.APR_published, ".2f"),
            _number(row.average_rank, ".1f"),
            _number(row.average_rank_published, ".1f"),
        ]
        for row in study.published_performance.itertuples()
    ]
    return Table(["Method", "Noise layers", "Labelled", "APR", "Published APR", "Rank", "Published rank"], rows, 3)


def leaderboard(study: Findings) -> Table:
    rows = [
        [
            Cell(study.titles[row.method], row.top),
            Cell(_with_spread(row.mean, row.margin), row.top),
            _number(row.p, ".2g"),
            _number(row.rank, ".1f"),
            _number(row.seconds, ".2g"),
        ]
        for row in (study.leaderboard.overall.itertuples() if study.leaderboard else [])
    ]
    for method, gaps in study.gaps.groupby("method", sort=False):
        rows.append(
            [Cell(study.titles[method]), Cell(f"{len(gaps)} cell(s) {gaps.gap.iloc[0]}", kind="gap"), *[Cell("")] * 3]
        )
    return Table(["Method", "Accuracy", "p against the best", "Average rank", "CPU seconds a fit"], rows, 1)


def leaderboard_cells(study: Findings) -> Table:
    cells = study.means.merge(study.leaderboard.cells, how="left") if study.leaderboard else study.means
    return _grid(
        study, cells, list(cells.method.unique()), lambda cell: Cell(_with_spread(cell.mean, cell.margin), cell.top)
    )
