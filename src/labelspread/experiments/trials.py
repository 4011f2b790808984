"""Running one method's trials on one dataset."""

import json
import time
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from labelspread.datasets import generators
from labelspread.datasets.dataset import Dataset
from labelspread.experiments.draws import multilayer_draw, nhols_draw, stream
from labelspread.experiments.estimators import make_estimator
from labelspread.graph.compiled import compile_seconds
from labelspread.graph.store import unpack_graph, unpack_matrix
from labelspread.methods.matching import greedy_matches

PICTURE_SIDE = 60


class Runner:
    """Runs the trials of a `plan.Job`. It keeps the last graph, with the work that fits on it share."""

    def __init__(self, job: Any) -> None:
        self.job, self.seed, self.name = job, job.protocol["seed"], job.data.name
        self._last: tuple[Any, Dataset] | None = None

    def run(self, setting: str, percent: float, trial: int) -> dict[str, Any]:
        job, generated = self.job, bool(self.job.data.entry.generator)
        dataset = self.dataset(setting, trial)
        if job.protocol["draw"] == "multilayer":
            known = multilayer_draw(dataset.truth, percent, self.seed, 0 if generated else trial)
        else:
            known = nhols_draw(dataset.truth, percent, stream(self.seed, "labels", self.name, percent, trial))
        scored = (known < 0) & (dataset.truth >= 0)
        if not scored.any():
            raise ValueError(f"at {percent:g} % every node with a class is labelled, and none is left to score")
        random_state = int(stream(self.seed, "method", self.name, percent, trial).integers(2**31))
        estimator = make_estimator(
            job.entry.class_, job.arguments, abstain=job.protocol["abstain"], random_state=random_state
        )
        estimator.prepare(dataset.graph)
        if job.protocol["timed"] and trial == 0:
            estimator.fit(dataset.graph, known)

        start = time.process_time() - compile_seconds()
        predicted = estimator.fit(dataset.graph, known).transduction_
        seconds = time.process_time() - compile_seconds() - start

        truth, predicted = dataset.truth[scored], predicted[scored]
        pictured = generated and trial == 0 and len(dataset.graph.layers) > 1
        return {
            "accuracy": float((predicted == truth).mean()),
            "matched_accuracy": greedy_matches(truth, predicted, dataset.truth.max() + 1)[0] / len(truth),
            "params": json.dumps(estimator.best_params_, sort_keys=True),
            "seconds": round(seconds, 6),
            "details": estimator.details_,
            "picture": [_picture(layer, dataset.truth) for layer in dataset.graph.layers] if pictured else None,
        }

    def dataset(self, setting: str, trial: int) -> Dataset:
        entry = self.job.data.entry
        params, noise = entry.parse_setting(setting)
        if not (entry.generator or noise):
            return self._stored
        if self._last is None or self._last[0] != (setting, trial):
            draw = generators.Draw(self.seed, trial, stream(self.seed, "graph", self.name, setting, trial))
            dataset = (
                getattr(generators, entry.generator)(draw, **params).interleaved(draw.rng)
                if entry.generator
                else self._stored
            )
            self._last = (setting, trial), generators.with_noise_layers(dataset, noise, draw) if noise else dataset
        return self._last[1]

    @cached_property
    def _stored(self) -> Dataset:
        job = self.job
        with np.load(job.data.graph_path) as arrays:
            if job.entry.on_points:
                graph = make_estimator(job.entry.class_, job.arguments).graph_from_points(
                    unpack_matrix("points", arrays)
                )
            else:
                graph = unpack_graph(arrays)
            if job.uses_triangles:
                graph.triangles = np.load(job.data.triangles_path)
            return Dataset(graph, arrays["truth"])


def _picture(layer: sp.csr_array, truth: np.ndarray) -> list[list[int]]:
    """The number of edges in each cell of a coarse grid over the matrix, with the nodes sorted by class."""
    cell = np.argsort(np.argsort(truth, kind="stable")) * PICTURE_SIDE // len(truth)
    rows, columns = layer.nonzero()
    return (
        np.bincount(cell[rows] * PICTURE_SIDE + cell[columns], minlength=PICTURE_SIDE**2)
        .reshape(PICTURE_SIDE, -1)
        .tolist()
    )
