"""What the workflow's studies leave out: auto's parts, uneven labels, confidence, and NHOLS's minor settings."""

import numpy as np
from cases import accuracy, blocks, reveal
from measuring import dataset, draw, side_by_side
from scipy.stats import norm

from labelspread import NHOLS, AutoSpreading, LabelSpreading, Poisson, assess
from labelspread.datasets.generators import Draw, with_noise_layers

SEEDS = range(101, 106)
PARTS = {
    "auto": {},
    "no sharpening": {"rounds": 0},
    "fixed weights": {"learn_weights": False},
    "no triangles": {"use_triangles": False},
    "labelled shares only": {"shares": "labelled"},
}
SETTINGS = {
    "as published": {},
    "ε = 0.1": {"epsilon": 0.1},
    "ε = 0.0001": {"epsilon": 1e-4},
    "ε = 0.000001": {"epsilon": 1e-6},
    "tolerance 0.001": {"tol": 1e-3},
    "cap 20": {"max_iter": 20},
    "cap 200": {"max_iter": 200},
}


def _means(models, draws):
    return {
        name: f"{100 * np.mean([accuracy(model.fit(graph, known), truth, known) for graph, truth, known in draws]):.1f}"
        for name, model in models.items()
    }


def _draws(name, percent, noise=0):
    data = with_noise_layers(dataset(name), noise, Draw(7, 0, np.random.default_rng(7))) if noise else dataset(name)
    return [(data.graph, data.truth, draw(data.truth, percent, seed)) for seed in SEEDS]


def ablation():
    """The parts of auto.

    Mean accuracy in percent over five label draws, with one part switched off at a time.
    """
    cases = [("MNIST", 0.1, 0), ("optdigits", 0.4, 0), ("pendigits", 0.4, 0), ("Caltech36", 5, 0), ("Rice31", 5, 0)]
    return side_by_side(_ablation, [*cases, ("BBC", 10, 2), ("cora", 10, 2), ("dkpol", 10, 2)])


def _ablation(name, percent, noise):
    models = {part: AutoSpreading(**options) for part, options in PARTS.items()}
    case = f"{name}, {percent}%" + f", +{noise} noise" * bool(noise)
    return [{"Data": case} | _means(models, _draws(name, percent, noise))]


def uneven_labels():
    """Labels that are not in proportion to their classes.

    Mean accuracy in percent over five draws. The block model has classes of 100, 200 and 400 nodes, at ratio 3.
    """
    models = {"auto": AutoSpreading(), "auto, labelled shares only": AutoSpreading(shares="labelled")}
    models |= {f"NHOLS {mixing}": NHOLS(mixing=mixing, max_iter=40) for mixing in ("l2", "max")}
    models |= {"LS": LabelSpreading(max_iter=40), "Poisson": Poisson()}
    graphs, digits = [blocks((100, 200, 400), 0.1, 3, seed) for seed in SEEDS], dataset("digits")
    cases = {
        f"block model, {count} labels a class": [(graph, truth, reveal(truth, count, 7)) for graph, truth in graphs]
        for count in (10, 30)
    }
    cases["digits, 30 or 3 labels a class"] = [
        (digits.graph, digits.truth, reveal(digits.truth, [30, 3] * 5, s)) for s in SEEDS
    ]
    return [{"Data": case} | _means(models, draws) for case, draws in cases.items()]


def calibration():
    """Confidence and the accuracy interval.

    auto with 5 labels a class, over 10 draws. The calibration error uses ten equal bins of confidence. Coverage is how
    often the 90 % interval held the true accuracy. Width is the largest, relative to Wilson's binomial interval
    around the same estimate.
    """
    names = "MNIST Rice31 Caltech36 optdigits pendigits 3sources BBC BBCSport Wikipedia UCI cora citeseer dkpol"
    return side_by_side(_calibration, [(name,) for name in names.split()])


def _calibration(name):
    data, errors, covered, widths = dataset(name), [], [], []
    for seed in range(101, 111):
        model = AutoSpreading().fit(data.graph, reveal(data.truth, 5, seed))
        judged, shown = assess(model), model.status_ == "predicted"
        right, confidence = (model.transduction_ == data.truth)[shown], judged.confidence[shown]
        errors.append(abs(np.bincount((confidence * 10).astype(int), right - confidence)).sum() / len(right))
        covered.append(judged.interval[0] <= right.mean() <= judged.interval[1])
        share, n, z = judged.accuracy, judged.n_held_out, norm.ppf(0.95)
        wilson = 2 * z * np.sqrt(n * share * (1 - share) + z**2 / 4) / (n + z**2)
        widths.append(np.ptp(judged.interval) / wilson)
    found = {"Calibration error": f"{np.mean(errors):.3f}", "Coverage": f"{np.mean(covered):.0%}"}
    return [{"Data": name} | found | {"Width": f"{max(widths):.2f}×"}]


def nhols_settings():
    """Smoothing, tolerance and cap in NHOLS.

    Mean accuracy in percent over five label draws, at α = 0.5 and β = 0.4.
    """
    cases = (("Caltech36", 5), ("optdigits", 0.4), ("pendigits", 0.4))
    return side_by_side(_nhols_settings, [(*case, mixing) for case in cases for mixing in ("harmonic", "l2", "max")])


def _nhols_settings(name, percent, mixing):
    usual = {"mixing": mixing, "alpha": 0.5, "beta": 0.4, "max_iter": 40}
    models = {setting: NHOLS(**usual | options) for setting, options in SETTINGS.items()}
    return [{"Data": f"{name}, {percent}%", "Mixing": mixing} | _means(models, _draws(name, percent))]
