"""Every method through the library, the command and the workflow; cold starts, memory and growth."""

import json
import sys
import tempfile
import timeit
from pathlib import Path

import numba
import numpy as np
import pandas as pd
import yaml
from cases import SHIPPED, registered
from measuring import cpu_seconds, dataset, draw, figure, process, side_by_side

from labelspread import NHOLS, Graph
from labelspread.datasets.generators import Draw, informative

PROGRAM = (sys.executable, "-m", "labelspread")
SIZES = (1200, 12_000)
# One name for each class.
METHODS = list({entry["class"]: name for name, entry in reversed(SHIPPED["methods"].items())}.values())[::-1]


def _layers(n):
    return informative(Draw(7, 0, rng := np.random.default_rng(7)), n, 5).interleaved(rng)


def _write(folder, name, edge_lists, classes):
    """A dataset's files, as its config entry."""
    entry = {
        "edges": [str(folder / f"{name}-{k}.csv") for k in range(len(edge_lists))],
        "labels": str(folder / f"{name}.csv"),
    }
    for path, (sources, targets) in zip(entry["edges"], edge_lists, strict=True):
        pd.DataFrame({"source": sources, "target": targets}).to_csv(path, index=False)
    pd.DataFrame({"node": range(len(classes)), "class": classes})[classes >= 0].to_csv(entry["labels"], index=False)
    return entry


def _predict(entry, *more, **environment):
    files = [part for path in entry["edges"] for part in ("--edges", path)]
    return process(
        *PROGRAM,
        "predict",
        *files,
        "--labels",
        entry["labels"],
        "--out",
        f"{entry['labels']}.tsv",
        *more,
        **environment,
    )


def _library_and_command(method, entry):
    def fit(data):
        layers, known = [layer.sign() for layer in data.graph.layers], draw(data.truth, 5)
        return lambda: registered(method).fit(Graph.from_layers(layers), known)

    fit(_layers(90))()
    small, large = (cpu_seconds(fit(_layers(n)), enough=0.3)[0] for n in SIZES)
    times = {"Library (s)": f"{figure(small)} → {figure(large)}", "Growth": f"{figure(large / small)}×"}
    return [{"Method": method} | times | {"Command (s)": figure(_predict(entry, "--method", method)[0])}]


def methods():
    """Every method, at one size and ten times it.

    Three unweighted layers of 1,200 → 12,000 nodes, with 5 % labels. Library: CPU seconds of a fit from SciPy matrices,
    tuning included. Command: wall seconds of `labelspread predict` on the smaller, with ten refits for its accuracy
    estimate. Workflow: CPU seconds and peak memory of a job of one trial, start-up included.
    """
    with tempfile.TemporaryDirectory() as name:
        folder, datasets = Path(name), {}
        for data in map(_layers, SIZES):
            edges, name = [layer.nonzero() for layer in data.graph.layers], f"n{len(data.truth)}"
            datasets[name] = _write(folder, name, edges, data.truth)
        small = _layers(SIZES[0])
        entry = _write(folder, "few", [layer.nonzero() for layer in small.graph.layers], draw(small.truth, 5))
        rows = side_by_side(_library_and_command, [(method, entry) for method in METHODS])

        study = {"datasets": list(datasets), "methods": METHODS, "percent_labeled": [5], "trials": 1}
        (folder / "c.yaml").write_text(yaml.safe_dump({"run": ["s"], "datasets": datasets, "studies": {"s": study}}))
        process(
            *PROGRAM, "run", "--cores", 2, "--directory", folder, "--configfile", folder / "c.yaml", "--quiet", "all"
        )
        for row in rows:
            paths = [next(folder.glob(f"results/parts/s/{name}/.{row['Method']}.*.usage")) for name in datasets]
            used = [json.loads(path.read_bytes()) for path in paths]
            for heading, key in (("Workflow job (s)", "cpu_seconds"), ("Peak (MB)", "peak_mb")):
                row[heading] = " → ".join(figure(job[key]) for job in used)
    return rows


def command():
    """The command, from a cold start to a million nodes.

    Wall seconds of `labelspread predict` from CSV to predictions, on two threads. The graphs have five classes, ten
    edges for each node, 70 % of them within a class, and 1 % labels (10 % on the smallest). A cold start has no
    compiled kernel yet.
    """
    rng, found = np.random.default_rng(7), {"`--help`": process(*PROGRAM, "--help")}
    with tempfile.TemporaryDirectory() as name:
        for n in (1000, 100_000, 1_000_000):
            sources, targets, ids = rng.integers(n, size=10 * n), rng.integers(n, size=10 * n), rng.permutation(n)
            targets = np.where(rng.random(10 * n) < 0.625, targets - targets % 5 + sources % 5, targets)
            known = draw(np.argsort(ids) % 5, 10 if n == 1000 else 1)
            entry = _write(Path(name), str(n), [(ids[sources], ids[targets])], known)
            for method in ("auto", "nhols-max", "ls") if n == 1000 else ():
                cache = str(Path(name) / method)
                found[f"{method}, 1,000 nodes, cold"] = _predict(entry, "--method", method, NUMBA_CACHE_DIR=cache)
            cache = str(Path(name) / "auto")
            found[f"auto, {n:,} nodes"] = _predict(entry, NUMBA_CACHE_DIR=cache)
    return [
        {"Case": case, "Seconds": figure(seconds), "Peak (MB)": figure(peak)} for case, (seconds, peak) in found.items()
    ]


def threads():
    """Two threads.

    Median wall seconds of a tuned NHOLS fit on pendigits.
    """
    graph, known = dataset("pendigits").graph, draw(dataset("pendigits").truth, 1.3)

    def wall_seconds(count):
        numba.set_num_threads(count)
        return timeit.timeit(lambda: NHOLS(mixing="max", max_iter=40).fit(graph, known), number=1)

    one, two = np.median([[wall_seconds(2), wall_seconds(1)] for _ in range(9)], axis=0)[::-1]
    return [{"One thread (s)": figure(one), "Two threads (s)": figure(two), "Ratio": f"{one / two:.2f}×"}]
