"""The commands and examples that the manual shows."""

import copy
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml
from cases import METHODS, SHIPPED
from snakemake.utils import update_config

from labelspread.cli.main import main
from labelspread.experiments.config import parse_config
from labelspread.pipeline.project import project_root

ROOT = project_root()
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    return [code for page in PAGES for code in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)]


def commands(program):
    lines = (shlex.split(line, comments=True) for code in blocks("sh") for line in code.splitlines())
    return sorted({tuple(words[1:]) for words in lines if words[:1] == [program]})


def snakemake(*arguments):
    command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", *arguments]
    ran = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"LABELSPREAD_MIRROR": ""})
    assert ran.returncode == 0, ran.stderr
    return ran.stdout + ran.stderr


@pytest.fixture
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.split()[1])
def test_python_examples_pass_their_own_assertions(code):
    assert "assert " in code or code == (ROOT / "examples/neighbour_vote.py").read_text("utf-8")
    exec(code, {"__name__": "__main__"})


@pytest.mark.parametrize("text", blocks("yaml"), ids=lambda text: text.split()[1])
def test_configs_are_valid(text):
    update_config(config := copy.deepcopy(SHIPPED), yaml.safe_load(text))
    assert parse_config(config).run == yaml.safe_load(text)["run"]


@pytest.mark.parametrize("arguments", commands("labelspread"))
def test_predict_commands_label_the_club(arguments, beside_the_examples):
    main(list(arguments))
    found = pd.read_csv("predictions.csv").merge(pd.read_csv("examples/club/all-labels.csv"))
    assert (found.label == found["class"]).sum() >= 31


def test_the_example_config_runs(beside_the_examples):
    snakemake(*next(words for words in commands("snakemake") if "examples/mine.yaml" in words))
    trials = pd.read_csv("results/mine/trials.csv")
    assert len(trials) == 30 and trials.groupby("method").accuracy.mean().min() > 0.8
    assert json.loads(trials.params[0]).keys() == {"steps"}


def test_every_target_can_be_planned(beside_the_examples):
    """The papers take too long to run here. `workflow/` runs each target on a tiny config."""
    targets = {words[0] for words in commands("snakemake") if not words[0].startswith("-")}
    assert len(targets) == 5
    planned = snakemake("all", *targets, "--dry-run", "--cores", "32", "--quiet", "rules")
    assert all(re.search(rf"^{target} +1$", planned, re.M) for target in targets)


def test_the_demo_has_every_method_and_needs_no_download():
    update_config(config := copy.deepcopy(SHIPPED), yaml.safe_load((ROOT / "workflow/demo.yaml").read_bytes()))
    config = parse_config(config)
    studies = [config.studies[name] for name in config.run]
    assert {method for study in studies for method in study.methods} | set(config.leaderboard) == set(METHODS)
    assert not any(config.datasets[name].downloads for study in studies for name in study.datasets)


def test_the_full_run_is_described_as_it_was_recorded():
    usage = json.loads((ROOT / "results/recorded/provenance.json").read_bytes())["usage"]
    page = (ROOT / "docs/performance.md").read_text("utf-8")
    rows = [f"| {rule} | {' | '.join(map(str, used.values()))} |" for rule, used in usage["rules"].items()]
    assert sorted(rows) == sorted(re.findall(r"^\| [a-z -]+ \| \d.*", page, re.M))
    assert f"{usage['longest_chain_seconds']} seconds" in page


def test_links_lead_to_files():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))]
    assert links and [link for page, link in links if not Path(page.parent, link).exists()] == []
