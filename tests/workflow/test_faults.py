import hashlib
import json
import time

import yaml
from servers import FAULTS, serving

FLAKY = """
import os, pathlib, time
from neighbour_vote import NeighbourVote

class Flaky(NeighbourVote):
    fault: str = ""

    def spread(self, graph, labels):
        if pathlib.Path("broken").exists() and len(labels.nodes) > 10:
            {"hang": lambda: time.sleep(99), "crash": os.abort, "raise": lambda: 1 / 0}[self.fault]()
        return super().spread(graph, labels)
"""
WATCHER = """
import time, numba, threadpoolctl
from neighbour_vote import NeighbourVote

class Watcher(NeighbourVote):
    def spread(self, graph, labels):
        start, pools = time.time(), [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
        time.sleep(1)
        self.details_ = {"span": [start, time.time()], "threads": max(numba.get_num_threads(), *pools)}
        return super().spread(graph, labels)
"""
POINTS = b"x,y,class\n" + b"".join(b"%d,%d,%d\n" % (k % 7 + 50 * (k % 2), k % 5, k % 2) for k in range(40))


def with_download(project, urls):
    sources = {"points.csv": {"sha256": hashlib.sha256(POINTS).hexdigest(), "urls": urls}}
    (project.folder / "sources.yaml").write_text(yaml.safe_dump(sources))
    remote = {"datasets": ["remote"], "methods": ["vote"], "percent_labeled": [20], "trials": 1}
    datasets = {"remote": {"reader": "uci", "downloads": ["points.csv"]}}
    return project.change(datasets=datasets, studies={"remote": remote}, download_timeout=0.3)


def test_each_faulty_source_falls_through_to_the_next(project):
    with serving(POINTS) as (base, asked):
        with_download(project, [f"{base}/{path}" for path in (*FAULTS, "good")]).change(run=["remote"]).run("download")
    assert list(dict.fromkeys(asked)) == [*FAULTS, "good"]
    assert (project.folder / "data/downloads/points.csv").read_bytes() == POINTS


def test_without_a_source_the_rest_is_done_and_one_message_says_what_to_do(project):
    with serving(POINTS) as (base, _):
        with_download(project, [f"{base}/missing"]).change(run=["remote", "mine"]).study(methods=["vote"])
        said = project.run(succeeds=False)
    assert time.time() - (project.results / "report.html").stat().st_mtime < 10
    target = project.folder / "data/downloads/points.csv"
    assert said.count("could not be downloaded") == 1 and f"{target}\n    from {base}/missing" in said
    assert project.trials().status.tolist() == ["ok", "ok", "ok", "missing"]
    target.write_bytes(POINTS)
    project.run()
    assert set(project.trials().status) == {"ok"}


def test_a_failure_costs_only_its_own_cells_and_is_tried_again(project):
    (project.folder / "flaky.py").write_text(FLAKY)
    (project.folder / "broken").touch()
    methods = {fault: {"class": "flaky.Flaky", "params": {"fault": fault}} for fault in ("hang", "crash", "raise")}
    methods["hang"]["timeout"] = 2
    project.change(methods=methods).study(methods=["vote", *methods], percent_labeled=[10, 50], trials=1)
    assert "ZeroDivisionError" in project.run(succeeds=False)
    statuses = project.trials().groupby("percent_labeled").status.agg(list).to_dict()
    assert statuses == {10: ["ok"] * 4, 50: ["ok", "timeout", "failed", "failed"]}
    for name in ("report.html", "tables/mine.md", "tables/mine.tex", "tables/mine.csv"):
        assert "timeout (0/1 done)" in project.read(name)
    assert "Incomplete" in project.read("report.html")
    (project.folder / "broken").unlink()
    project.run()
    assert set(project.trials().status) == {"ok"} and "Incomplete" not in project.read("report.html")


def test_a_misspelt_name_is_refused_before_any_job(project):
    said = project.study(methods=["nhols-maks"]).run(succeeds=False)
    assert "did you mean 'nhols-max'" in said and "Traceback" not in said
    assert not project.results.exists()


def test_32_cores_keep_within_the_memory_and_each_job_within_its_threads(project):
    import psutil

    (project.folder / "watcher.py").write_text(WATCHER)
    # Each asks for more than half of the machine, so no two may run together.
    entry = {"class": "watcher.Watcher", "mem_mb": int(0.6 * psutil.virtual_memory().total / 2**20)}
    project.change(methods={"one": entry, "two": entry | {"threads": 2}}).study(methods=["one", "two"], trials=1)
    project.run("--cores", "32")
    one, two = (json.loads(path.read_bytes())["rows"][0]["details"] for path in sorted(project.parts()))
    assert (one["threads"], two["threads"]) == (1, 2)
    assert max(one["span"][0], two["span"][0]) > min(one["span"][1], two["span"][1])
