"""The leaderboard: plain accuracy on shared label draws, with intervals and paired tests."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

LEVEL = 0.05
PLACE = ["dataset", "setting", "percent_labeled"]


@dataclass(frozen=True)
class Leaderboard:
    """`cells` and `overall` have mean, margin, p and top. `overall` ranks the methods that have every cell."""

    cells: pd.DataFrame
    overall: pd.DataFrame
    critical_difference: float


def holm(p_values: np.ndarray) -> np.ndarray:
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def compare(scores: pd.DataFrame) -> pd.DataFrame:
    """For paired rows and a column a method: means, 95 % margins, and two-sided t-tests against the best (Holm)."""
    count, means = len(scores), scores.mean()
    behind = scores.drop(columns=means.idxmax()).rsub(scores[means.idxmax()], axis=0)
    statistic = (behind.mean() / behind.sem()).abs().fillna(0).to_numpy()
    p = pd.Series(holm(2 * stats.t.sf(statistic, count - 1)) if count > 1 else 1.0, behind.columns).reindex(
        means.index, fill_value=1.0
    )
    return pd.DataFrame(
        {"mean": means, "margin": stats.t.ppf(1 - LEVEL / 2, count - 1) * scores.sem(), "p": p, "top": p >= LEVEL}
    )


def leaderboard(trials: pd.DataFrame) -> Leaderboard | None:
    """Of one study's trials. A method with a gap in a cell takes no part in that cell, nor in the overall ranking."""
    scores = trials.pivot(index=[*PLACE, "trial"], columns="method", values="accuracy")
    whole = {place: rows.dropna(axis=1) for place, rows in scores.groupby(PLACE)}
    compared = {place: compare(rows) for place, rows in whole.items() if rows.size}
    if not compared:
        return None
    cells = pd.concat(compared, names=[*PLACE, "method"]).reset_index()
    complete = scores.dropna(axis=1)
    if not complete.size:
        return Leaderboard(cells, pd.DataFrame(), np.nan)
    means = complete.groupby(PLACE).mean()
    overall = compare(complete.groupby("trial").mean()).assign(
        rank=means.rank(axis=1, ascending=False).mean(), seconds=trials.groupby("method").seconds.mean()
    )
    count = len(overall)
    nemenyi = stats.studentized_range.ppf(1 - LEVEL, max(count, 2), np.inf) * np.sqrt(
        count * (count + 1) / 12 / len(means)
    )
    return Leaderboard(cells, overall.sort_values("mean", ascending=False).reset_index(), float(nemenyi))
