"""Figures made of coloured grids."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from labelspread.reporting.findings import PLACE, Findings
from labelspread.reporting.style import panels, placeholder


def _annotated(axes: Any, table: pd.DataFrame, scale: Normalize, form: str, blank: str, bold: Any = False) -> Any:
    image = axes.imshow(table.to_numpy(float), cmap="viridis", norm=scale, aspect="auto")
    for (row, column), value in np.ndenumerate(table.to_numpy(float)):
        text, dark = (blank, False) if np.isnan(value) else (format(value, form), scale(value) < 0.55)
        weight = "bold" if np.broadcast_to(bold, table.shape)[row, column] else "normal"
        axes.text(
            column,
            row,
            text,
            ha="center",
            va="center",
            color="w" if dark else "k",
            size=6.5,
            weight=weight,
            in_layout=False,
        )
    axes.set_xticks(range(table.shape[1]), [f"{value:g}" for value in table.columns])
    axes.set_yticks(range(len(table)), table.index)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return image


def heatmaps(study: Findings) -> Figure:
    cells = study.means[study.means.method.isin(study.methods())]
    if cells.ours.isna().all():
        return placeholder()
    name = cells.setting if cells.dataset.nunique() == 1 else cells.dataset + ", " + cells.setting
    cells = cells.assign(
        row=name.str.replace("=", " "),
        percent=100 * cells.ours,
        best=cells.ours == cells.groupby(PLACE).ours.transform("max"),
    )
    scale, rows = Normalize(cells.percent.min(), cells.percent.max()), cells.row.unique()
    figure, axes = panels(len(study.methods()), 4, 0.45 + 0.19 * len(rows), sharey=True)
    for panel, method in zip(axes, study.methods(), strict=True):
        table = (
            cells[cells.method == method]
            .pivot(index="row", columns="percent_labeled", values=["percent", "best"])
            .reindex(rows)
        )
        image = _annotated(panel, table.percent, scale, ".0f", "gap", table.best.eq(True))
        panel.set_title(study.titles[method])
    figure.supxlabel("labelled nodes (%)", size=7.5)
    figure.colorbar(image, ax=axes, label="accuracy (%)", shrink=0.7, pad=0.015, aspect=30)
    return figure


def layers(study: Findings) -> Figure:
    pictures: dict[str, dict[str, Any]] = {}
    for detail in study.details:
        if "picture" in detail:
            pictures.setdefault(detail["dataset"], detail)
    if not pictures:
        return placeholder()
    count = max(len(detail["picture"]) for detail in pictures.values())
    figure, axes = panels(count * len(pictures), count, 1.0)
    figure.set_figwidth(1.15 * count + 0.1)
    for row, detail in enumerate(pictures.values()):
        for number, counts in enumerate(detail["picture"]):
            panel = axes[row * count + number]
            panel.imshow(counts, cmap="Greys", vmin=0, vmax=max(1, np.percentile(counts, 99)))
            panel.set(xticks=[], yticks=[], title=f"layer {number + 1}" * (row == 0))
            panel.spines[:].set_visible(True)
        axes[row * count].set_ylabel(f"{detail['dataset']}\n{detail['setting'].replace('=', ' ')}")
    return figure


def weights(study: Findings) -> Figure:
    last = study.means.groupby("dataset", sort=False).setting.last()
    rows = [
        (detail["method"], f"{detail['dataset']}, {detail['setting']}", layer, weight)
        for detail in study.details
        if "layer_weights" in detail and detail["setting"] == last[detail["dataset"]]
        for layer, weight in enumerate(np.mean(detail["layer_weights"], axis=0), 1)
    ]
    if not rows:
        return placeholder()
    learned = pd.DataFrame(rows, columns=["method", "row", "layer", "weight"])
    figure, axes = panels(
        learned.method.nunique(), 2 if learned.layer.max() > 4 else 3, 0.45 + 0.17 * learned.row.nunique(), sharey=True
    )
    for panel, (method, own) in zip(axes, learned.groupby("method", sort=False), strict=True):
        table = own.pivot_table(index="row", columns="layer", values="weight").reindex(learned.row.unique())
        image = _annotated(panel, table, Normalize(0, 1), ".2f", "")
        panel.set_title(study.titles[method])
    figure.supxlabel("layer (added noise layers come last)" if last.str.contains("noise").any() else "layer", size=7.5)
    figure.colorbar(image, ax=axes, label="weight", shrink=0.7, pad=0.015, aspect=30)
    return figure
