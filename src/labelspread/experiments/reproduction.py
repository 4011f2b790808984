"""Our means beside the published ones."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from labelspread.experiments.collect import CELL

COLUMNS = [*CELL, "ours", "ours_std", "published", "published_std", "verdict"]
NOTEBOOK = "authors' notebook"


def with_paper_metric(trials: pd.DataFrame, studies: dict[str, Any]) -> pd.DataFrame:
    """Adds `score`: the accuracy by which the study's paper judges that method."""
    matched = [
        method in studies[study].get("matched", []) for study, method in zip(trials.study, trials.method, strict=True)
    ]
    return trials.assign(score=trials.matched_accuracy.where(np.array(matched, bool), trials.accuracy))


def cell_means(trials: pd.DataFrame) -> pd.DataFrame:
    """A row for each cell. One with any trial that is not `ok` has no mean, and a `gap` that says why."""
    cells = trials.assign(gap=trials.status.where(trials.status != "ok")).groupby(CELL, sort=False)
    means = cells.agg(
        ours=("score", "mean"),
        ours_std=("score", "std"),
        seconds=("seconds", "mean"),
        n=("trial", "size"),
        done=("score", "count"),
        gap=("gap", "first"),
    ).reset_index()
    means.loc[means.gap.notna(), ["ours", "ours_std", "seconds"]] = np.nan
    return means


def read_published(folder: Path) -> pd.DataFrame:
    """Both papers' cells, from 0 to 1, with the number of trials behind each."""
    nhols = pd.read_csv(folder / "nhols_table2.csv").assign(paper="nhols", setting="original")
    nhols[["mean", "std"]] = (nhols[["mean", "std"]] / 100).round(6)
    layers = pd.read_csv(folder / "multilayer.csv").query("source == @NOTEBOOK")
    layers = layers.assign(paper="multilayer", trials=np.where(layers.noise_layers > 0, 3, 5))
    both = pd.concat([nhols, layers])[["paper", *CELL[1:], "mean", "std", "trials"]]
    return both.rename(columns={"mean": "published", "std": "published_std"})


def reproduction(means: pd.DataFrame, studies: dict[str, Any], folder: Path) -> pd.DataFrame:
    """A cell is `reproduced` within 0.01, or within three standard errors of the difference."""
    papers = [studies[study].get("published", "") for study in means.study]
    cells = means.assign(paper=papers).dropna(subset="ours").astype({"paper": str}).merge(read_published(folder))
    spread = np.sqrt(cells.ours_std.fillna(0) ** 2 / cells.n + cells.published_std.fillna(0) ** 2 / cells.trials)
    difference = cells.ours - cells.published
    close = difference.abs() <= np.maximum(0.01, 3 * spread)
    return cells.assign(verdict=np.where(close, "reproduced", np.where(difference > 0, "higher", "lower")))[COLUMNS]


def performance(trials: pd.DataFrame) -> pd.DataFrame:
    """Each method's average performance ratio (APR) and average rank. Any gap leaves both undefined for all."""
    place = ["dataset", "setting", "percent_labeled"]
    scores = trials.pivot(index=[*place, "trial"], columns="method", values="score")
    means, ranks = scores.groupby(place).mean(), scores.rank(axis=1, ascending=False).groupby(place).mean()
    summary = pd.DataFrame({"APR": means.div(means.max(axis=1), axis=0).mean(), "average_rank": ranks.mean()})
    return summary if (trials.status == "ok").all() else summary * np.nan


def performance_beside_published(trials: pd.DataFrame, methods: list[str], folder: Path) -> pd.DataFrame:
    """APR and rank for each group of settings that the authors summarised, and that was run whole."""
    cells = pd.read_csv(folder / "multilayer.csv", dtype={"noise_layers": str}).query("source == @NOTEBOOK")
    summaries = pd.read_csv(folder / "multilayer_apr.csv", dtype={"noise_layers": str}).query("source == @NOTEBOOK")
    place, rows = ["dataset", "setting", "percent_labeled"], []
    for (suite, noise, percent), group in summaries.fillna("").groupby(["suite", "noise_layers", "percent_labeled"]):
        covered = cells[
            (cells.suite == suite)
            & (cells.percent_labeled == percent)
            & cells.noise_layers.fillna("").isin(noise.split("+"))
        ]
        wanted = covered[place].drop_duplicates().astype({"percent_labeled": float})
        ours = trials[trials.method.isin(group.method) & trials.method.isin(methods)].merge(wanted)
        if len(ours[place].drop_duplicates()) == len(wanted) and set(ours.method) == set(group.method):
            published = group.pivot(index="method", columns="metric", values="value")[["APR", "average_rank"]]
            both = performance(ours).join(published, rsuffix="_published").loc[ours.method.unique()]
            rows.append(both.reset_index().assign(noise_layers=noise, percent_labeled=percent))
    return pd.concat(rows) if rows else pd.DataFrame()


def agreement(trials: pd.DataFrame, recorded: pd.DataFrame) -> pd.DataFrame:
    """For each study, how closely the trials agree with the same trials of the recorded run."""
    both = trials.dropna(subset="accuracy").merge(recorded, on=[*CELL, "trial"], suffixes=("", "_recorded"))
    gaps = (both.accuracy - both.accuracy_recorded).abs().groupby(both.study, sort=False)
    return gaps.agg(
        trials="size", identical=lambda gap: int((gap < 1e-12).sum()), mean="mean", largest="max"
    ).reset_index()
