"""A folder in which the real workflow runs on a tiny config."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml
from snakemake.utils import update_config

from labelspread.pipeline.project import project_root

ROOT = project_root()
VOTE = {"class": "neighbour_vote.NeighbourVote"}


class Project:
    """No run reaches a public address: the sources file is the project's own, and there is no mirror."""

    def __init__(self, folder, root=ROOT):
        self.folder, self.root = folder / "my project", root
        shutil.copytree(ROOT / "examples" / "club", self.folder)
        shutil.copy(ROOT / "examples" / "neighbour_vote.py", self.folder)
        (self.folder / "sources.yaml").write_text("{}")
        self.results = self.folder / "my results"
        self.config = {
            "results": "my results",
            "sources": "sources.yaml",
            "run": ["mine"],
            "datasets": {"club": {"edges": "edges.csv", "labels": "all-labels.csv"}},
            "methods": {"vote": dict(VOTE)},
            "studies": {
                "mine": {"datasets": ["club"], "methods": ["ls", "vote"], "percent_labeled": [20], "trials": 3}
            },
        }

    def change(self, **changes):
        update_config(self.config, changes)
        return self

    def study(self, **changes):
        return self.change(studies={"mine": changes})

    def start(self, *arguments, program=None):
        (self.folder / "my config.yaml").write_text(yaml.safe_dump(self.config))
        program = program or [sys.executable, "-m", "snakemake", "--snakefile", self.root / "Snakefile"]
        environment = {key: value for key, value in os.environ.items() if key != "LABELSPREAD_MIRROR"}
        environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
        cores = [] if {"--cores", "--profile"} & set(arguments) else ["--cores", "2"]
        return subprocess.Popen(
            [*program, *arguments, *cores, "--configfile", "my config.yaml"],
            cwd=self.folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, succeeds=True, **options):
        process = self.start(*arguments, **options)
        said = process.communicate(timeout=400)[0]
        assert (process.returncode == 0) == succeeds, said
        return said

    def planned(self):
        """The methods and datasets of the trial jobs that a run would start."""
        lines = self.run("--dry-run").splitlines()
        return {"/".join(line.partition(".")[0].split("/")[1:]) for line in lines if "wildcards: job=" in line}

    def trials(self):
        return pd.read_csv(self.results / "trials.csv").drop(columns="seconds")

    def parts(self):
        return {path: path.stat().st_mtime_ns for path in self.results.glob("parts/*/*/[!.]*.json")}

    def read(self, name):
        return (self.results / name).read_text(encoding="utf-8")


def append(path, text="\n# an edit\n"):
    path.write_text(path.read_text() + text)
