"""The leaderboard's figures."""

import numpy as np
from matplotlib.figure import Figure

from labelspread.reporting.findings import Findings
from labelspread.reporting.style import COLOURS, line_styles, panels, placeholder, plain_log_axis


def critical_difference(study: Findings) -> Figure:
    if not study.leaderboard or study.leaderboard.overall.empty:
        return placeholder()
    board, difference = study.leaderboard.overall.sort_values("rank"), study.leaderboard.critical_difference
    ranks, count = board["rank"].to_numpy(), len(board)
    reach = np.searchsorted(ranks, ranks + difference, side="right") - 1
    bars = [
        (first, last) for first, last in enumerate(reach) if last > first and (not first or last > reach[first - 1])
    ]
    top, half = 0.5 * len(bars) + 1, -(-count // 2)
    figure, (axes,) = panels(1, 1, 0.5 + 0.14 * (top + half))
    figure.set_figwidth(5.2)
    for place, (method, rank) in enumerate(zip(board.method, ranks, strict=True)):
        left = place < half
        depth, end = top + (place if left else count - 1 - place), 0.7 if left else count + 0.3
        axes.plot([rank, rank, end], [0, depth, depth], color="0.4", linewidth=0.6, clip_on=False)
        axes.text(end, depth, f" {study.titles[method]} ({rank:.1f}) ", ha="right" if left else "left", va="center")
    for level, (first, last) in enumerate(bars, 1):
        axes.plot(ranks[[first, last]], [0.5 * level] * 2, color=COLOURS[0], linewidth=2, solid_capstyle="round")
    axes.set(xlim=(0.7, count + 0.3), ylim=(top + half, 0), yticks=[], xticks=range(1, count + 1, 1 + count // 14))
    axes.set_title(f"average rank (critical difference {difference:.1f})")
    axes.xaxis.tick_top()
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    return figure


def cost(study: Findings) -> Figure:
    if not study.leaderboard or study.leaderboard.overall.empty:
        return placeholder()
    board = study.leaderboard.overall
    figure, (axes,) = panels(1, 1, max(2.2, 0.15 * len(board)))
    figure.set_figwidth(5.2)
    seconds, accuracy = board.seconds.clip(lower=1e-5).to_numpy(), 100 * board["mean"].to_numpy()
    by_time = np.argsort(seconds)
    axes.step(seconds[by_time], np.maximum.accumulate(accuracy[by_time]), where="post", color="0.8", linewidth=0.8)
    for method, x, y, style in zip(board.method, seconds, accuracy, line_styles(), strict=False):
        # Hollow, so that markers which overlap can still be told apart.
        axes.plot(x, y, markersize=5.5, fillstyle="none", label=study.titles[method], **style | {"linestyle": ""})
    for name, top in zip(figure.legend(loc="outside right upper", handletextpad=0).texts, board.top, strict=True):
        name.set_fontweight("bold" if top else "normal")
    axes.set(xscale="log", xlabel="CPU seconds a fit", ylabel="mean accuracy (%)")
    plain_log_axis(axes.xaxis)
    return figure
