"""What the Snakefile asks for: targets, inputs and resources, all derived from the config."""

import json
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from labelspread.datasets.files import sha256
from labelspread.experiments.config import ConfigError, parse_config
from labelspread.experiments.plan import Data, Job, Plan, digest, slug
from labelspread.experiments.remembered import with_remembered_studies
from labelspread.graph.sources import PACKAGE, source_digest
from labelspread.pipeline.validation import check_methods
from labelspread.reporting.catalog import FORMATS, LEADERBOARD, VIEWS, views_of

TORCH_MB = 700  # PyPI's build loads its CUDA libraries even without a GPU


class Schedule:
    def __init__(self, given: dict[str, Any], root: Path) -> None:
        sys.path.append(str(Path.cwd()))  # for users' own methods
        try:
            self.config = config = parse_config(given)
            if config.results.resolve() == (root / "results" / "recorded").resolve():
                raise ConfigError("results: that folder holds the recorded run; choose another")
            self.plan = Plan(config, root)
            self.own = [job for study in dict.fromkeys(config.run) for job in self.plan.jobs(study)]
            self.added = [job for study in dict.fromkeys(config.run) for job in self.plan.leaderboard_jobs(study)]
            self.jobs = {job.key: job for job in self.own + self.added}
            check_methods(self.own + self.added, yaml.safe_load((root / "config.yaml").read_bytes()))
        except ConfigError as error:
            sys.exit(f"Error in the config: {error}")
        self.datasets = {job.data.key: job.data for job in self.jobs.values()}

    def path(self, name: str) -> str:
        return str(self.config.results / name)

    def parts(self, leaderboard: bool = False) -> list[str]:
        return [str(job.path) for job in self.own + (self.added if leaderboard else [])]

    def verified(self, datasets: list[Data]) -> list[str]:
        return sorted({self.path(f".verified/{source.name}") for data in datasets for source in data.sources})

    def inputs(self, job: Job) -> list[str]:
        stored = [] if job.data.entry.generator else [job.data.graph_path]
        return list(map(str, stored + [job.data.triangles_path] * job.uses_triangles))

    def drawings(self, leaderboard: bool = False) -> list[tuple[str, str, str, str]]:
        """The path, study, name and caption file of each table and figure file that the run promises."""
        found = []
        for name in dict.fromkeys(job.study for job in self.own):
            study = self.config.studies[name]
            on_board = LEADERBOARD if any(job.study == name for job in self.added) else []
            for view in on_board if leaderboard else views_of(study.model_dump()):
                files = [f"{VIEWS[view].stem(slug(name))}.{form}" for form in FORMATS[VIEWS[view].folder]]
                found += [(self.path(file), name, file, str(VIEWS[view].caption_file)) for file in files]
        return found

    @cached_property
    def stamp(self) -> str:
        """Changes with anything that the outputs depend on, so that they are redrawn even where no part is new."""
        parts, everything = list(self.jobs), Plan(with_remembered_studies(self.config), self.plan.root)
        for study in everything.config.studies.keys() - set(self.config.run):
            if (self.config.results / "parts" / slug(study)).exists():
                with suppress(ConfigError):
                    parts += [job.key for job in everything.jobs(study) + everything.leaderboard_jobs(study)]
        drawing = (path for path in (PACKAGE / "reporting").rglob("*.*") if path.suffix != ".pyc")
        files = [*sorted(drawing), *sorted((self.plan.root / "data" / "published").glob("*.csv"))]
        settings = json.loads(self.config.model_dump_json(exclude={"mirror"}))
        return digest(sorted(parts), settings, source_digest("labelspread.pipeline.outputs"), list(map(sha256, files)))

    def graph_memory(self, data: Data) -> int:
        """Megabytes. Reading text takes up to 30 times its size, and more if it is compressed."""
        megabytes = (
            sum(
                path.stat().st_size * (4 if path.suffix in (".gz", ".xlsx", ".npz", ".mat") else 1)
                for path in data.entry.files
            )
            / 2**20
        )
        return int(1000 + 30 * megabytes)

    def trials_memory(self, job: Job) -> int:
        return job.entry.mem_mb + TORCH_MB * job.entry.torch + self.graph_memory(job.data) - 1000

    def failure_message(self) -> str:
        """One account of why the run is incomplete."""
        config, lines = self.config, []
        waiting = {
            job.data.key: job.data
            for job in self.jobs.values()
            if job.data.sources and not job.data.graph_path.exists()
        }
        sources = {source.name: source for data in waiting.values() for source in data.sources}
        if missing := [source for source in sources.values() if not source.matches(config.downloads / source.name)]:
            lines.append(
                f"{len(missing)} file(s) could not be downloaded. Put each where it says, or set LABELSPREAD_MIRROR:"
            )
            for source in missing:
                target = (config.downloads / source.name).absolute()
                lines += [
                    f"  {target}{' (the file there has the wrong checksum)' * target.exists()}",
                    *(f"    from {url}" for url in source.urls),
                ]
        logs = [(f"graph/{key}", data.graph_path) for key, data in self.datasets.items()]
        logs += [(f"triangles/{key}", data.triangles_path) for key, data in self.datasets.items()]
        for name, output in logs + [(f"trials/{key}", job.path) for key, job in self.jobs.items()]:
            log = config.results / "logs" / f"{name}.log"
            if not output.exists() and log.exists():
                lines.append(
                    f"{log}:\n  {(log.read_text(errors='replace').strip().splitlines() or ['it was stopped'])[-1]}"
                )
        return "\n".join(
            [
                "",
                *lines,
                f"The run is incomplete. {self.path('report.html')} shows what is done; run again to retry the rest.",
            ]
        )
