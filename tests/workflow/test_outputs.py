import re

import pandas as pd
import pytest
from projects import ROOT

from labelspread.reporting.catalog import VIEWS

NASTY = "<b>a&b</b> $x_1$ 5% | `rm` 'q\""


def test_every_output_is_drawn_and_users_text_stays_text(project):
    study = {
        "datasets": ["noisy"],
        "methods": ["multi", "aggr"],
        "variants": ["aggr"],
        "settings": ["n=60", "n=90"],
        "percent_labeled": [20],
        "trials": 2,
        "outputs": ["layer-table", "variants", "runtime", "layers", "weights", "convergence"],
    }
    project.change(run=["mine", "layers"], leaderboard=["vote"], studies={"layers": study | {"leaderboard": False}})
    project.change(
        datasets={NASTY: project.config["datasets"]["club"]}, methods={NASTY: project.config["methods"]["vote"]}
    )
    project.study(datasets=[NASTY], methods=[NASTY], outputs=["table", "heatmaps"]).run("all", "leaderboard")

    page = project.read("report.html")
    assert "<b>a&b" not in page and "&lt;b&gt;a&amp;b" in page
    assert not re.search(r'(src|href)="(?!data:|#)', page)
    assert page.count("<img") == 7
    assert r"\textless{}b\textgreater{}a\&b\textless{}/b\textgreater{} \$x\_1\$ 5\%" in project.read("tables/mine.tex")
    assert r"\| \`rm\`" in project.read("tables/mine.md")
    assert set(project.trials().query("study == 'mine'").dataset) == {NASTY}
    for figure in project.results.glob("figures/*.pdf"):
        assert b"/FontFile2" in figure.read_bytes() and b"/Type3" not in figure.read_bytes()

    project.run("--report", "snakemake.html")
    assert VIEWS["weights"].caption[:30] in (project.folder / "snakemake.html").read_text()


@pytest.mark.skipif(not (ROOT / "results/recorded/trials.csv").exists(), reason="no run is recorded")
def test_the_recorded_run_is_redrawn_whole_marked_and_apart(project):
    project.run("recorded")
    assert "Recorded run" in project.read("redrawn/report.html")
    assert "Recorded run" in project.read("redrawn/tables/nhols-real.md")
    assert project.read("redrawn/trials.csv") == (ROOT / "results/recorded/trials.csv").read_text()
    assert (pd.read_csv(project.results / "redrawn/reproduction.csv").study == "nhols-real").sum() == 264
    assert not (project.results / "trials.csv").exists()


@pytest.mark.skipif(not (ROOT / "results/recorded/trials.csv").exists(), reason="no run is recorded")
def test_an_ordinary_run_computes_its_own_trials_and_compares_them_with_the_record(project):
    small = {"methods": ["aggr"], "datasets": ["informative"], "trials": 1, "outputs": ["table"]}
    project.change(run=["multilayer-synthetic"], studies={"multilayer-synthetic": small}).run()
    assert len(project.trials()) == 4
    assert "multilayer-synthetic</td><td>4</td><td>4</td>" in project.read("report.html")
