import os
import shutil
import signal
import time
from contextlib import contextmanager

from projects import ROOT, Project, append


@contextmanager
def edited(path, *text):
    before = path.read_bytes()
    append(path, *text)
    yield
    path.write_bytes(before)


def test_an_edit_reruns_what_depends_on_it_and_nothing_else(tmp_path):
    root = tmp_path / "a clone"
    for name in ("src", "workflow", "profiles", "envs", "data/published"):
        shutil.copytree(ROOT / name, root / name)
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(ROOT / name, root)
    project, package = Project(tmp_path, root), root / "src" / "labelspread"
    project.run()
    first, parts = project.trials(), project.parts()
    assert "Nothing to be done" in project.run()

    with edited(project.folder / "neighbour_vote.py"):
        assert project.planned() == {"club/vote"}
    with edited(project.folder / "edges.csv", "0,33,1\n"):
        assert project.planned() == {"club/ls", "club/vote"}

    append(package / "reporting" / "tables.py", '\nHEADINGS["dataset"] = "Network"\n')
    project.study(methods=["vote", "ls", "other"], datasets=["club", "again"])
    project.change(
        methods={"other": {"class": "labelspread.LabelSpreading"}},
        datasets={"again": project.config["datasets"]["club"]},
    )
    assert project.planned() == {"club/other", "again/ls", "again/vote", "again/other"}
    project.study(methods=["ls", "vote"], datasets=["club"]).run()
    assert project.parts() == parts and "Network" in project.read("tables/mine.md")

    # The cached kernel of label spreading uses this file. After the edit, it treats every node as a seed.
    lanes = package / "methods" / "lanes.py"
    lanes.write_text(lanes.read_text().replace("builder.select(bits,", "builder.select(bits.type(1),"))
    project.run()
    assert project.trials().query("method == 'vote'").equals(first.query("method == 'vote'"))
    assert project.trials().query("method == 'ls'").accuracy.max() < 0.6 < first.query("method == 'ls'").accuracy.min()

    # Redrawing runs no trial, and never shows the result of another parameter.
    project.change(methods={"vote": {"params": {"steps": 1}}}).run("figures")
    assert set(project.trials().query("method == 'vote'").status) == {"missing"}
    assert project.planned() == {"club/vote"}


def test_a_killed_run_resumes_with_the_trials_of_an_undisturbed_one(tmp_path):
    calm, killed = (Project(tmp_path / name).study(methods=["ls", "vote", "nhols-max"]) for name in "ab")
    calm.run("--cores", "1")
    for started in ("logs/graph/*", "parts/*/*/[!.]*.json", "logs/outputs.log"):
        process = killed.start()
        while not any(killed.results.glob(started)):
            assert process.poll() is None, process.stdout.read()
            time.sleep(0.02)
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        finished = killed.parts()
        killed.run("--unlock")
    killed.run()
    assert killed.parts() == finished
    assert killed.trials().equals(calm.trials())


def test_one_study_never_drops_anothers_results(project):
    project.study(methods=["vote"]).run()
    project.config["studies"] = {"second": project.config["studies"]["mine"]}
    project.change(run=["second"], leaderboard=["ls"]).run("leaderboard")
    counts = project.trials().groupby(["study", "method"]).accuracy.count().to_dict()
    assert counts == {("mine", "vote"): 3, ("second", "vote"): 3, ("second", "ls"): 3}
    assert "p against the best" in project.read("report.html")
