"""The one way in which tables, figures and the report are made."""

import shutil
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from filelock import FileLock

from labelspread.datasets.files import replacing
from labelspread.experiments import reproduction
from labelspread.experiments.collect import Record, collect
from labelspread.experiments.config import Config
from labelspread.experiments.plan import slug
from labelspread.experiments.statistics import leaderboard
from labelspread.reporting.draw import draw_all
from labelspread.reporting.findings import Findings

RECORDED = Path("results/recorded")


def write_outputs(record: Record, folder: Path, root: Path, recorded: bool = False) -> None:
    """Every output, from a record: that of the valid parts on disk, or the recorded run's."""
    config, published = record.provenance["config"], root / "data" / "published"
    trials = reproduction.with_paper_metric(record.trials, config["studies"])
    means = reproduction.cell_means(trials)
    verdicts = reproduction.reproduction(means, config["studies"], published)
    studies = [
        _findings(name, record, own, means, verdicts, published) for name, own in trials.groupby("study", sort=False)
    ]
    agreement = []
    if not recorded and (root / RECORDED / "trials.csv").exists():
        earlier = Record.read(root / RECORDED)
        if earlier.provenance["config"]["seed"] == config["seed"]:
            agreement = reproduction.agreement(record.trials, earlier.trials).to_dict("records")
    page = {
        "provenance": record.provenance,
        "config_text": yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True),
        "agreement": agreement,
        "recorded": recorded,
    }
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".outputs.lock"):
        record.write(folder)
        with replacing(folder / "reproduction.csv") as temporary:
            verdicts.to_csv(temporary, index=False, float_format="%.6g")
        draw_all(studies, page, folder)


def refresh(config: Config, root: Path, keep_stamps: str | None = None) -> Record:
    """Write the outputs from the parts. Stamps that vouch for the outputs of another config are removed first."""
    for stamp in (config.results / ".stamps").glob("*"):
        if stamp.suffix != f".{keep_stamps}":
            stamp.unlink()
    record = collect(config, root)
    write_outputs(record, config.results, root)
    return record


def redraw_recorded(config: Config, root: Path) -> None:
    write_outputs(Record.read(root / RECORDED), config.results / "redrawn", root, recorded=True)


def keep_as_recorded(config: Config, root: Path) -> None:
    if (Record.read(config.results).trials.status != "ok").any():
        raise RuntimeError("only a complete run can be recorded")
    (root / RECORDED).mkdir(parents=True, exist_ok=True)
    for name in ("trials.csv", "details.json.gz", "provenance.json"):
        shutil.copyfile(config.results / name, root / RECORDED / name)


def _findings(
    name: str, record: Record, trials: pd.DataFrame, means: pd.DataFrame, verdicts: pd.DataFrame, published: Path
) -> Findings:
    config: dict[str, Any] = record.provenance["config"]
    entry = config["studies"][name]
    main = [method for method in entry["methods"] if method not in entry.get("variants", [])]
    on_board = bool(set(trials.method) - set(entry["methods"]))
    compared = entry.get("published") == "multilayer"
    return Findings(
        name=name,
        slug=slug(name),
        entry=entry,
        titles={method: found.get("title") or method for method, found in config["methods"].items()},
        means=means[means.study == name],
        details=[detail for detail in record.details if detail["study"] == name],
        reproduction=verdicts[verdicts.study == name],
        performance=reproduction.performance(trials[trials.method.isin(main)]),
        published_performance=reproduction.performance_beside_published(trials, main, published)
        if compared
        else pd.DataFrame(),
        on_leaderboard=on_board,
        leaderboard=leaderboard(trials) if on_board else None,
    )
