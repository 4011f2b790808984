"""From the valid parts on disk to a record: tidy trials, their details, and provenance."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from labelspread.datasets.files import replacing
from labelspread.experiments.config import Config, ConfigError
from labelspread.experiments.parts import stored_rows, write_json
from labelspread.experiments.plan import Job, Plan, slug
from labelspread.experiments.provenance import commit
from labelspread.experiments.remembered import definitions, with_remembered_studies
from labelspread.experiments.usage import summarise_usage

FORMAT = 1
CELL = ["study", "dataset", "setting", "percent_labeled", "method"]
COLUMNS = [*CELL[:4], "trial", "method", "accuracy", "matched_accuracy", "params", "seconds", "status"]


@dataclass(frozen=True)
class Record:
    """All that tables and figures are drawn from. `details` holds what methods learned, and pictures of layers."""

    trials: pd.DataFrame
    details: list[dict[str, Any]]
    provenance: dict[str, Any]

    def write(self, folder: Path) -> None:
        with replacing(folder / "trials.csv") as temporary:
            self.trials.assign(percent_labeled=self.trials.percent_labeled.map("{:.12g}".format)).to_csv(
                temporary, index=False
            )
        with replacing(folder / "details.json.gz") as temporary:
            temporary.write_bytes(gzip.compress(json.dumps(self.details).encode(), mtime=0))
        write_json(folder / "provenance.json", self.provenance, indent=1)

    @classmethod
    def read(cls, folder: Path) -> Record:
        provenance = json.loads((folder / "provenance.json").read_bytes())
        if provenance["format"] > FORMAT:
            raise ValueError(f"{folder} was written by a later version of labelspread")
        numbers = ["percent_labeled", "accuracy", "matched_accuracy", "seconds"]
        kinds = dict.fromkeys(COLUMNS, "str") | dict.fromkeys(numbers, "float64") | {"trial": "int64"}
        trials = pd.read_csv(
            folder / "trials.csv", dtype=kinds, keep_default_na=False, na_values=[""], float_precision="round_trip"
        )
        return cls(trials, json.loads(gzip.decompress((folder / "details.json.gz").read_bytes())), provenance)


def collect(config: Config, root: Path) -> Record:
    """Every study that is to be run or has any valid part. Its trials without one are `missing`."""
    plan = Plan(with_remembered_studies(config), root)
    found = {study: pairs for study in plan.config.studies if (pairs := _study_rows(plan, study))}
    rows, details, pictured, environments, errors = [], [], set(), [], {}
    for job, stored in (pair for pairs in found.values() for pair in pairs):
        for setting, percent, trial in job.trials:
            row = stored.get((setting, percent, trial), {"status": "missing"})
            place = dict(zip(COLUMNS, (job.study, job.data.name, setting, percent, trial, job.method), strict=False))
            rows.append(row | place)
            if row.get("details"):
                details.append(place | row["details"])
            if row.get("picture") and (job.study, job.data.name, setting) not in pictured:
                pictured.add((job.study, job.data.name, setting))
                details.append(place | {"picture": row["picture"]})
            if row.get("environment") and row["environment"] not in environments:
                environments.append(row["environment"])
            if row.get("error"):
                errors[job.study, job.data.name, job.method] = row["error"]
    provenance = {
        "format": FORMAT,
        "commit": commit(root),
        "environments": environments,
        "checksums": {job.data.name: dict(job.data.checksums) for pairs in found.values() for job, _ in pairs},
        "usage": summarise_usage([job for pairs in found.values() for job, _ in pairs], plan.config),
        "errors": [[*place, error] for place, error in errors.items()],
        "config": {"seed": config.seed, "leaderboard": config.leaderboard} | definitions(plan.config, list(found)),
    }
    numbers = dict.fromkeys(["percent_labeled", "accuracy", "matched_accuracy", "seconds"], float)
    return Record(pd.DataFrame(rows, columns=COLUMNS).astype(numbers), details, provenance)


def _study_rows(plan: Plan, study: str) -> list[tuple[Job, dict[Any, Any]]]:
    asked = study in plan.config.run
    if not asked and not (plan.config.results / "parts" / slug(study)).exists():
        return []
    try:
        own, added = (
            [(job, stored_rows(job)) for job in jobs] for jobs in (plan.jobs(study), plan.leaderboard_jobs(study))
        )
    except ConfigError as error:
        if asked:
            raise
        print(f"Left out the study {study}: {error}")
        return []
    # The leaderboard's methods belong to the study once any of them has been run, even if that is now stale.
    begun = any(next(job.path.parent.glob(f"{slug(job.method)}.*"), None) for job, _ in added)
    pairs = own + (added if begun else [])
    return pairs if asked or any(stored for _, stored in pairs) else []
