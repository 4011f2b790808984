"""Figures made of lines."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from labelspread.reporting.findings import Findings
from labelspread.reporting.style import COLOURS, line_styles, panels, placeholder, plain_log_axis


def runtime(study: Findings) -> Figure:
    """Time against the settings' `n=`. The mixing functions of NHOLS make one line, their mean."""
    cells = study.means.assign(n=study.means.setting.str.extract(r"\bn=(\d+)")[0].astype(float)).dropna(subset="n")
    if cells.seconds.isna().all():
        return placeholder()
    names = cells.method.map(study.titles).where(~cells.method.str.startswith("nhols-"), "NHOLS")
    figure, (axes,) = panels(1, 1, 2.9)
    for (name, own), style in zip(cells.groupby(names, sort=False), line_styles(), strict=False):
        seconds = own.groupby("n").seconds.mean(skipna=False)
        axes.loglog(seconds.index, seconds, label=f"{name}{' (gaps)' * bool(seconds.isna().any())}", **style)
    axes.set(xlabel="nodes", ylabel="CPU seconds")
    axes.set_xticks(sorted(cells.n.unique()))
    plain_log_axis(axes.xaxis)
    plain_log_axis(axes.yaxis)
    axes.grid(color="0.9", linewidth=0.5)
    figure.legend(
        loc="outside lower center", ncols=2 if names.str.len().max() > 12 else 4, handlelength=2.6, columnspacing=1.2
    )
    return figure


def convergence(study: Findings) -> Figure:
    runs: dict[str, list[np.ndarray]] = {}
    for detail in study.details:
        for gaps in detail.get("duality_gaps", []):
            runs.setdefault(detail["method"], []).append(np.minimum.accumulate(np.clip(gaps, 1e-10, 1e10)))
    if not runs:
        return placeholder()
    figure, axes = panels(len(runs), 2, 2.0, sharey=True)
    for panel, (method, curves), colour in zip(axes, runs.items(), COLOURS, strict=False):
        for curve in curves[:: 1 + len(curves) // 150]:
            panel.plot(np.arange(len(curve)) + 1, np.log10(curve), color=colour, alpha=0.25, linewidth=0.5)
        median = pd.DataFrame(curves).ffill(axis=1).median()
        panel.plot(median.index + 1, np.log10(median), color="k", linewidth=1.6)
        panel.set(title=f"{study.titles[method]} ({len(curves):,} runs)", xlabel="Frank-Wolfe step")
        panel.locator_params(integer=True)
    axes[0].set_ylabel("log₁₀ duality gap (floor −10)")
    return figure
