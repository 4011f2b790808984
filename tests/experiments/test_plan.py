import copy

import pytest
from cases import SHIPPED
from snakemake.utils import update_config

from labelspread.experiments.config import parse_config, schema_text
from labelspread.experiments.plan import Plan
from labelspread.experiments.reproduction import read_published
from labelspread.experiments.trials import Runner
from labelspread.pipeline.project import project_root
from labelspread.pipeline.schedule import Schedule

MINE = {"datasets": ["sbm"], "methods": ["ls"], "percent_labeled": [5]}


def merged(**changes):
    config = copy.deepcopy(SHIPPED)
    update_config(config, {"run": ["mine"], "studies": {"mine": dict(MINE)}})
    update_config(config, changes)
    return config


def job(**changes):
    return Plan(parse_config(merged(**changes)), project_root()).jobs("mine")[-1]


def test_the_schema_file_is_current():
    assert (project_root() / "workflow/schemas/config.schema.json").read_text() == schema_text(), "run `make schema`"


def test_the_default_run_covers_every_cell_of_table_2():
    jobs = Plan(parse_config(SHIPPED), project_root()).jobs("nhols-real")
    planned = {(job.data.name, percent, job.method) for job in jobs for _, percent, _ in job.trials}
    table = read_published(project_root() / "data/published").query("paper == 'nhols'")
    assert len(planned & set(zip(table.dataset, table.percent_labeled, table.method, strict=True))) == 264


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"sead": 1}, "unknown key 'sead'; did you mean 'seed'"),
        ({"run": ["nhols_real"]}, "did you mean 'nhols-real'"),
        ({"studies": {"mine": {"trails": 3}}}, "studies.mine: unknown key 'trails'; did you mean 'trials'"),
        ({"studies": {"mine": {"methods": ["nhols-maks"]}}}, "did you mean 'nhols-max'"),
        ({"studies": {"mine": {"datasets": ["mnist"]}}}, "did you mean 'MNIST'"),
        ({"studies": {"mine": {"percent_labeled": [100]}}}, "percent_labeled: Input should be less than 100"),
        ({"studies": {"mine": {"percent_labeled": [0]}}}, "percent_labeled: Input should be greater than 0"),
        ({"studies": {"mine": {"settings": ["ration=2"]}}}, "did you mean 'ratio'"),
        ({"methods": {"ls": {"params": {"betta": 0.5}}}}, "methods.ls: unknown parameter 'betta'; did you mean 'beta'"),
        ({"methods": {"ls": {"grid": {"beta": [0.5, 2]}}}}, "methods.ls: beta must be"),
        ({"methods": {"ls": {"class": "labelspread.Nhols"}}}, "did you mean 'NHOLS'"),
        ({"methods": {"ls": {"class": "absent.Mine"}}}, "there is no absent.py"),
        ({"methods": {"ls": {"class": "pathlib.Path"}}}, "must be a subclass of labelspread.Method"),
        (
            {"datasets": {"d": {"edges": "e.csv", "labels": "y.csv"}}, "studies": {"mine": {"datasets": ["d"]}}},
            "no file e.csv",
        ),
        ({"results": str(project_root() / "results/recorded")}, "holds the recorded run"),
    ],
)
def test_a_mistake_is_refused_with_its_remedy(changes, message):
    with pytest.raises(SystemExit, match=message):
        Schedule(merged(**changes), project_root())


def test_a_number_that_yaml_reads_as_text_is_a_number():
    assert job(methods={"ls": {"params": {"tol": "1e-6"}}}).arguments["tol"] == 1e-6


def test_a_fingerprint_follows_what_the_result_depends_on():
    same = [
        {},
        {"timeout": 5},
        {"methods": {"ls": {"title": "x"}}},
        {"studies": {"mine": {"trials": 9, "methods": ["htv", "ls"]}}},
    ]
    other = [
        {"seed": 1},
        {"methods": {"ls": {"protocol": {"max_iter": 41}}}},
        {"datasets": {"sbm": {"params": {"ratio": 2}}}},
        {"studies": {"mine": {"abstain": False}}},
    ]
    assert len({job(**changes).fingerprint for changes in same}) == 1
    assert len({job(**changes).fingerprint for changes in [{}, *other]}) == 5


def test_a_trial_does_not_depend_on_those_before_it():
    alone, after = Runner(job()), Runner(job())
    assert after.run("original", 5.0, 0)["accuracy"] != after.run("original", 5.0, 1)["accuracy"]
    assert alone.run("original", 5.0, 1)["accuracy"] == after.run("original", 5.0, 1)["accuracy"]
