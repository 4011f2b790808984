"""Clocks, and the inputs of the benchmarks."""

import multiprocessing
import os
import subprocess
import sys
import time
from functools import cache

import numpy as np
from cases import SHIPPED, blocks
from sklearn.datasets import make_blobs
from tqdm import tqdm

from labelspread import Graph
from labelspread.datasets import papers
from labelspread.datasets.dataset import Dataset
from labelspread.datasets.download import fetch
from labelspread.experiments.config import parse_config
from labelspread.experiments.draws import nhols_draw
from labelspread.experiments.plan import Plan
from labelspread.graph.compiled import compile_seconds
from labelspread.pipeline.project import project_root

# A child's peak memory starts at its parent's size, so commands are started from this small program.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def cpu_seconds(*calls, enough=1.0):
    """Each call's median CPU time without compilation. Quick calls are repeated in turn, so that noise hits all."""
    rounds = []
    while np.sum(rounds) < enough * len(calls) and len(rounds) < 9:
        rounds.append([])
        for call in calls:
            start = time.process_time() - compile_seconds()
            call()
            rounds[-1].append(time.process_time() - compile_seconds() - start)
    return np.median(rounds, axis=0)


def process(*command, **environment):
    """A command's wall seconds and peak megabytes."""
    launch = [sys.executable, "-c", LAUNCHER, *map(str, command)]
    seconds, kilobytes = subprocess.check_output(launch, env=os.environ | environment).split()
    return float(seconds), int(kilobytes) / 1024


def side_by_side(measure, cases):
    """The rows of every case, two cases at a time. Each takes its ratios within one process."""
    with multiprocessing.get_context("fork").Pool(2) as pool:
        started = [pool.apply_async(measure, case) for case in cases]
        return [row for rows in tqdm(started, disable=None) for row in rows.get()]


@cache
def raw(name):
    """A graph or points, and the classes: a dataset of config.yaml, or one that nothing was tuned on."""
    if name.startswith("blocks"):
        size = {"blocks-4k": 500, "blocks-20k": 2500}[name]
        return blocks([size] * 8, 20 / size, 14, seed=7)
    if name.startswith("blobs"):
        n, features = {"blobs-100k-3d": (100_000, 3), "blobs-20k-64d": (20_000, 64)}[name]
        return make_blobs(n, features, centers=12, cluster_std=6, random_state=7)
    config = parse_config(SHIPPED)
    data = Plan(config, project_root()).data(name)
    return getattr(papers, data.entry.reader)(*(fetch(s, config.downloads, config.mirror, 15) for s in data.sources))


@cache
def dataset(name):
    data, truth = raw(name)
    return Dataset(data if isinstance(data, Graph) else Graph.from_points(data), truth)


def draw(truth, percent, seed=7):
    return nhols_draw(truth, percent, np.random.default_rng(seed))


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:#.2g}".rstrip(".")
