"""How far a fit can be trusted, judged by refitting with some labels held out."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, ndtri

from labelspread.methods.base import Method
from labelspread.methods.stacking import fit_weights

LEVEL = 0.9
FEW_LABELS = 200  # below this, ten folds: a fit with a fifth of so few labels gone would be much worse
WIDENING = 1.35  # of the binomial interval: folds share most labels, so their errors are not independent


@dataclass(frozen=True)
class Assessment:
    """`confidence` is each node's chance of being right: 1 if given, NaN if it has no class.

    `accuracy` and its 90 % `interval` are for the predicted nodes, and `chance` is what always naming the commonest
    class would score. With one label a class nothing can be held out, and all of these are NaN.
    """

    confidence: np.ndarray
    accuracy: float
    interval: tuple[float, float]
    chance: float
    n_held_out: int


def assess(model: Method) -> Assessment:
    """Assess a fitted model. Labels are hidden fold by fold; their nodes stay in the graph."""
    graph, labels = model.graph_, model.labels_
    refit = model.with_setting(model.best_params_)
    folds = []
    for held in labels.folds(10 if len(labels.nodes) < FEW_LABELS else 5, np.random.default_rng(model.random_state)):
        seen, nodes = labels.subset(~held), labels.nodes[held]
        scores = np.asarray(refit.spread(graph, seen), dtype=np.float64)
        decided = refit.status_codes(graph, seen, scores)[nodes] == 0
        scores, classes = scores[nodes[decided]], labels.classes[held][decided]
        folds.append((_margins(refit.distributions(scores)), scores.argmax(axis=1) == classes, classes))

    predicted = model.status_ == "predicted"
    confidence = np.where(model.status_ == "given", 1.0, np.nan)
    if not sum(len(fold[0]) for fold in folds):
        return Assessment(confidence, np.nan, (np.nan, np.nan), np.nan, 0)
    margins, hits, classes = map(np.concatenate, zip(*folds, strict=True))

    # Labels need not be in proportion to their classes, so each counts for its class's predicted size.
    sized = predicted if predicted.any() else model.status_ == "given"
    sizes = np.bincount(model.label_distributions_[sized].argmax(axis=1), minlength=labels.n_classes) / sized.sum()
    counts = np.bincount(classes, minlength=labels.n_classes)
    importance = ((sizes + 1 / len(classes)) / np.maximum(counts, 1))[classes]
    importance /= importance.mean()
    accuracy = float(np.average(hits, weights=importance))
    widening = max(WIDENING, np.sqrt((importance**2).mean()))
    low, high = np.clip(accuracy + widening * (_wilson(accuracy, len(hits)) - accuracy), 0, 1).tolist()

    # A logistic curve in the rank of the margin, which means the same for every method and number of labels.
    own = _margins(model.label_distributions_[predicted])
    ranks, held_ranks = _centred_ranks(own), _centred_ranks(margins)
    features = np.zeros((len(hits), 2, 3))
    features[:, 1, 0], features[:, 1, 1], features[:, 0, 2] = held_ranks, 1, 1  # the intercept may take either sign
    slope, up, down = fit_weights(features, hits.astype(np.int64), importance, np.zeros(2), np.array([3.0, 0, 0]), 0.05)
    confidence[predicted] = expit(slope * ranks + up - down)
    chance = (np.bincount(classes, importance) / len(hits)).max()
    return Assessment(confidence, accuracy, (low, high), float(chance), len(hits))


def _margins(distributions: np.ndarray) -> np.ndarray:
    """The log ratio of the two likeliest classes."""
    top = np.log(np.partition(distributions, -2, axis=1)[:, -2:] + 1e-12)
    return top[:, 1] - top[:, 0]


def _centred_ranks(values: np.ndarray) -> np.ndarray:
    """From −½ to ½; equal values share a rank."""
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")) / (
        2 * len(values)
    ) - 0.5


def _wilson(share: float, count: int) -> np.ndarray:
    z = ndtri((1 + LEVEL) / 2)
    centre, half = share + z**2 / (2 * count), z * np.sqrt(share * (1 - share) / count + z**2 / (4 * count**2))
    return np.array([centre - half, centre + half]) / (1 + z**2 / count)
