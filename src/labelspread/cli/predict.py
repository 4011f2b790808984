"""`labelspread predict`: from a user's files to a file of predictions."""

import os
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

import numpy as np
import yaml

from labelspread.cli.predictions import FORMATS, MAX_SHEET_ROWS, write_predictions
from labelspread.datasets.inputs import InputError, Inputs
from labelspread.datasets.reader import UserData, read_user_data
from labelspread.experiments.config import MethodEntry, require_known
from labelspread.experiments.estimators import make_estimator
from labelspread.methods.base import Method
from labelspread.methods.confidence import Assessment, assess
from labelspread.pipeline.project import project_root

COLLAPSED = 0.98


def predict(inputs: Inputs, out: Path, method: str, seed: int, verbatim: bool) -> None:
    _check_destination(out, inputs)
    model = _estimator(method).with_setting({"random_state": seed})
    read = read_user_data(inputs)
    print(*read.account, sep="\n", flush=True)
    if out.suffix.lower() == ".xlsx" and len(read.ids) >= MAX_SHEET_ROWS:
        raise InputError(f"{out}: a sheet holds fewer than {MAX_SHEET_ROWS:,} nodes; write a .csv file")
    with _progress(f"fitting {method}"):
        model.fit(read.data, read.codes)
    with _progress("estimating the accuracy"):
        assessment = assess(model)
    names = np.array([*read.classes, ""], dtype=object)[model.transduction_]
    guarded = write_predictions(out, read.ids, names.tolist(), assessment.confidence, model.status_.tolist(), verbatim)
    print(*_verdict(model, read, assessment), sep="\n")
    if guarded:
        print(
            f"{guarded:,} cell(s) look like formulas and got a leading apostrophe; "
            "--verbatim or .xlsx keeps them as they are"
        )
    print(
        f"wrote {out}: " + ", ".join(f"{count:,} {status}" for status, count in sorted(Counter(model.status_).items()))
    )


def _check_destination(out: Path, inputs: Inputs) -> None:
    """Before any work, so that none is lost."""
    if out.suffix.lower() not in FORMATS or (out.exists() and not out.is_file()):
        raise InputError(f"{out}: the output must be a file that ends in {', '.join(FORMATS)}")
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs.files):
        raise InputError(f"{out}: the output would overwrite an input")
    if (
        not os.access(folder := next(parent for parent in out.absolute().parents if parent.exists()), os.W_OK)
        or not folder.is_dir()
    ):
        raise InputError(f"{out}: cannot write in {folder}")


def _estimator(method: str) -> Method:
    if "." in method:
        sys.path.append(str(Path.cwd()))
        try:
            return make_estimator(method, {})
        except (AttributeError, TypeError) as error:
            raise InputError(f"--method: {error}") from None
    entries = yaml.safe_load((project_root() / "config.yaml").read_bytes())["methods"]
    require_known(method, entries, "method")
    entry = MethodEntry(**entries[method])
    return make_estimator(entry.class_, entry.arguments())


@contextmanager
def _progress(task: str) -> Iterator[None]:
    """Kernels cannot report from inside, so a line every few seconds shows that the work goes on."""
    start, finished = time.monotonic(), Event()

    def tick() -> None:
        while not finished.wait(max(3, (time.monotonic() - start) / 3)):
            print(f"{task}: {time.monotonic() - start:.0f} s", file=sys.stderr, flush=True)

    Thread(target=tick, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _verdict(model: Method, read: UserData, assessment: Assessment) -> Iterator[str]:
    if len(disputed := model.disagreements_):
        examples = ", ".join(repr(read.ids[node]) for node in disputed[:3])
        yield f"{len(disputed):,} given label(s) disagree with the graph around them, and were kept: {examples}"
    if (weights := model.details_.get("layer_weights")) and read.data is model.graph_:
        yield "layer weights: " + ", ".join(f"{weight:.2f}" for weight in np.mean(weights, axis=0))
    counts = np.bincount(model.transduction_[model.status_ == "predicted"], minlength=1)
    if counts.sum() >= 20 and counts.max() >= COLLAPSED * counts.sum():
        yield f"warning: nearly every prediction is {read.classes[counts.argmax()]!r}; the method may have collapsed"
    if not assessment.n_held_out:
        yield (
            "no accuracy or confidence can be estimated: that needs two labels of a class that reach each other "
            f"(chance level {1 / len(read.classes):.0%})"
        )
        return
    low, high = assessment.interval
    yield (
        f"estimated accuracy {assessment.accuracy:.0%} (90% interval {low:.0%} to {high:.0%}, from "
        f"{assessment.n_held_out:,} held-out labels); chance level {assessment.chance:.0%}"
    )
    if low <= assessment.chance:
        yield "warning: these labels do not show that the predictions are better than chance"
