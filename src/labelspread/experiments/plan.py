"""From a config to jobs. A job's fingerprint is in the name of its file, so a stale file is never looked at."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from labelspread.datasets.download import Source, read_sources
from labelspread.datasets.files import sha256
from labelspread.experiments.config import Config, ConfigError, DatasetEntry, MethodEntry, Override, require_known
from labelspread.graph.sources import home_of, source_digest

Trial = tuple[str, float, int]  # setting, percent labelled, trial


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:12]


def slug(name: str) -> str:
    """A name that is safe in a path and in a shell, and is still unique."""
    safe = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return name if safe == name else f"{safe}-{digest(name)[:6]}"


@dataclass(frozen=True)
class Data:
    """A dataset. Those that are not generated are built once and stored."""

    name: str
    entry: DatasetEntry
    sources: list[Source]
    results: Path

    @cached_property
    def checksums(self) -> list[tuple[str, str]]:
        for path in self.entry.files:
            if not path.is_file():
                raise ConfigError(f"datasets.{self.name}: there is no file {path}")
        return [(source.name, source.sha256) for source in self.sources] + [
            (p.name, sha256(p)) for p in self.entry.files
        ]

    @property
    def modules(self) -> tuple[str, ...]:
        if self.entry.generator:
            return ()
        own_files = self.entry.files and self.entry.files != [self.entry.facebook100]
        return ("labelspread.experiments.building", *(["labelspread.datasets.reader"] if own_files else []))

    @cached_property
    def fingerprint(self) -> str:
        options = self.entry.model_dump(exclude={"edges", "points", "hyperedges", "labels", "facebook100", "n_layers"})
        kinds = [kind for kind, given in self.entry.kinds().items() if given]
        return digest(options, kinds, self.checksums, source_digest(*self.modules))

    @property
    def key(self) -> str:
        return f"{slug(self.name)}.{self.fingerprint}"

    @property
    def graph_path(self) -> Path:
        return self.results / "graphs" / f"{self.key}.npz"

    @property
    def triangles_path(self) -> Path:
        return self.results / "graphs" / f"{self.key}.triangles.npy"


@dataclass(frozen=True)
class Job:
    """A batch of trials of one method on one dataset."""

    study: str
    data: Data
    method: str
    entry: MethodEntry
    arguments: dict[str, Any]
    protocol: dict[str, Any]  # the seed, and the study's draw, abstain and timed
    trials: tuple[Trial, ...]
    timeout: float

    @property
    def modules(self) -> tuple[str, ...]:
        return (home_of(self.entry.class_), "labelspread.experiments.trials")

    @cached_property
    def code(self) -> str:
        return source_digest(*self.modules)

    @cached_property
    def fingerprint(self) -> str:
        """All that a trial's result depends on, apart from its own coordinates."""
        arguments = sorted(self.arguments.items())
        method = (self.entry.class_, arguments, self.entry.on_points)
        return digest(method, self.protocol, self.data.name, self.data.fingerprint, self.code)

    @cached_property
    def key(self) -> str:
        place = "/".join(map(slug, (self.study, self.data.name, self.method)))
        return f"{place}.{self.fingerprint}.{digest(self.trials)[:8]}"

    @property
    def path(self) -> Path:
        return self.data.results / "parts" / f"{self.key}.json"

    @property
    def uses_triangles(self) -> bool:
        stored = not (self.data.entry.generator or self.data.entry.hyperedges or self.entry.on_points)
        return stored and self.entry.triangles and any("noise" not in setting for setting, _, _ in self.trials)


class Plan:
    """The jobs of a config. `root` is the folder that holds the Snakefile."""

    def __init__(self, config: Config, root: Path) -> None:
        self.config, self.root = config, root
        sources_file = config.sources or root / "data" / "sources.yaml"
        if not sources_file.is_file():
            raise ConfigError(f"sources: there is no file {sources_file}")
        self.sources = read_sources(sources_file)
        self._data: dict[str, Data] = {}

    def data(self, name: str) -> Data:
        if name not in self._data:
            entry = self.config.datasets[name]
            for file in entry.downloads:
                require_known(file, self.sources, "download", f"datasets.{name}")
            self._data[name] = Data(name, entry, [self.sources[file] for file in entry.downloads], self.config.results)
        return self._data[name]

    def jobs(self, study: str) -> list[Job]:
        return self.jobs_of(study, self.config.studies[study].datasets, self.config.studies[study].methods)

    def leaderboard_jobs(self, name: str) -> list[Job]:
        study = self.config.studies[name]
        added = [method for method in self.config.leaderboard if method not in study.methods]
        return self.jobs_of(name, study.datasets, added if study.leaderboard and not study.timed else [])

    def jobs_of(self, name: str, datasets: list[str], methods: list[str]) -> list[Job]:
        config, study, jobs = self.config, self.config.studies[name], []
        protocol = {"seed": config.seed, "draw": study.draw, "abstain": study.abstain, "timed": study.timed}
        for data in map(self.data, dict.fromkeys(datasets)):
            for method in dict.fromkeys(methods):
                entry, override = config.methods[method], study.overrides.get(method, Override())
                device = {"device": config.device} if entry.class_.startswith("labelspread.") and entry.torch else {}
                arguments = device | entry.protocol | entry.arguments(override.params)
                trials = [
                    (setting, percent, trial)
                    for setting in study.settings_of(data.name)
                    if setting not in override.skip and _applies(entry, data.entry, setting)
                    for trial in range(min(study.trials, override.trials_at.get(setting, study.trials)))
                    for percent in study.percents_of(data.name)
                ]
                size = override.trials_per_job or config.trials_per_job
                batches = [tuple(trials[at : at + size]) for at in range(0, len(trials), size)]
                timeout = entry.timeout or config.timeout
                jobs += [Job(name, data, method, entry, arguments, protocol, batch, timeout) for batch in batches]
        return jobs


def _applies(method: MethodEntry, dataset: DatasetEntry, setting: str) -> bool:
    noise = dataset.parse_setting(setting)[1]
    if method.on_points:
        return dataset.has_points and not noise
    layer = method.params.get("layer") if method.class_ == "labelspread.MeanPropagation" else None
    return not isinstance(layer, int) or layer <= (dataset.n_layers or len(dataset.edges) or 1) + noise
