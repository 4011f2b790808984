"""BINOM and MULTI: learning the mean of the layers (Venturini, Cristofari, Rinaldi and Tudisco, ICML 2023)."""

import random
from typing import Any, ClassVar

import numpy as np

from labelspread.graph.core import Graph
from labelspread.methods import frank_wolfe
from labelspread.methods.base import require
from labelspread.methods.labels import Labels
from labelspread.methods.lanes import LANES
from labelspread.methods.matching import greedy_matches
from labelspread.methods.mean_graph import MeanGraph
from labelspread.methods.mean_propagation import LayerMethod, sources_of

SCORES_AT_ONCE = 4_000_000
FLOOR = 1e-15


def _log(values: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(values, FLOOR))


class Bilevel(LayerMethod):
    """Learns θ = (β, α, λ) so that propagating a fifth of the labels on (Σ βₖAₖ^α)^(1/α) predicts the rest.

    The starts are the authors', and do not depend on `random_state`. See `LayerMethod` for more parameters.

    Parameters
    ----------
    n_splits, n_starts : how many splits of the labels are tried, and how many starts of Frank-Wolfe in each.

    Attributes
    ----------
    beta_, alpha_, lambda_ : the layer weights, the exponent and the strength; BINOM has a row for each class.
    duality_gaps_ : for each row, the Frank-Wolfe gap at every step.
    """

    n_splits: int = 5
    n_starts: int = 10

    gap_tolerance: ClassVar[float]

    def groups(self, n_classes: int) -> np.ndarray:
        """A row for each θ, listing the classes that it serves."""
        raise NotImplementedError

    def losses(self, scores: np.ndarray, targets: np.ndarray, classes: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """The loss of each θ. `scores` is θs × classes × nodes; `targets[classes]` is zero outside `nodes`."""
        raise NotImplementedError

    def check(self) -> None:
        super().check()
        require(min(self.n_splits, self.n_starts) >= 1, "n_splits and n_starts", self.n_starts, "at least 1")

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        best = -1
        for split in range(self.n_splits):
            train_sizes = (labels.counts - np.round(0.8 * labels.counts))[labels.classes]
            place = labels.ranks() - split * (train_sizes // 10)
            training = (place >= 0) & (place < train_sizes)
            held = labels.subset(~training)
            scores, thetas, gaps = self._learn(graph, labels, labels.subset(training), held, split)
            agreeing = greedy_matches(held.classes, scores[held.nodes].argmax(axis=1), labels.n_classes)[0]
            if agreeing > best:
                best, best_scores, self.duality_gaps_ = agreeing, scores, gaps
                self.beta_, self.alpha_, self.lambda_ = thetas[:, :-2], thetas[:, -2], thetas[:, -1]
            if best == len(held.nodes):  # no later split can do better
                break
        learned = {"layer_weights": self.beta_, "alpha": self.alpha_, "lambda": self.lambda_}
        self.details_ = {name: value.tolist() for name, value in learned.items()} | {"duality_gaps": self.duality_gaps_}
        return best_scores

    def _learn(self, graph: Graph, labels: Labels, train: Labels, held: Labels, split: int) -> tuple[Any, ...]:
        """The scores, θs and gaps of the start that fits all the labels best."""
        means, groups = graph.shared(MeanGraph), self.groups(labels.n_classes)
        starts = self._starts(len(graph.layers), split).repeat(len(groups), axis=0)
        classes = np.tile(groups, (self.n_starts, 1))

        def objective(sources: np.ndarray, targets: np.ndarray, nodes: np.ndarray) -> Any:
            chunk = max(LANES, SCORES_AT_ONCE // max(groups.shape[1] * graph.n_nodes, means.profiles.shape[1]))

            def loss(thetas: np.ndarray, problems: np.ndarray) -> np.ndarray:
                parts = [
                    (thetas[at : at + chunk], classes[problems[at : at + chunk]]) for at in range(0, len(thetas), chunk)
                ]
                totals = [
                    self.losses(self._propagate(means, *part, sources), targets, part[1], nodes) for part in parts
                ]
                return np.concatenate(totals) / graph.n_nodes

            return loss

        validation = objective(sources_of(train, 1), sources_of(held, 1), held.nodes)
        thetas, gaps = frank_wolfe.minimise(validation, starts, self.gap_tolerance, max(1, LANES // groups.shape[1]))
        everything = sources_of(labels, 0.5)
        final = objective(everything, everything, labels.nodes)(thetas, np.arange(len(thetas)))
        first = len(groups) * int(final.reshape(self.n_starts, -1).sum(axis=1).argmin())
        chosen = slice(first, first + len(groups))
        scores = self._propagate(means, thetas[chosen], groups, everything)
        return scores.reshape(labels.n_classes, -1).T, thetas[chosen], gaps[chosen]

    def _starts(self, n_layers: int, split: int) -> np.ndarray:
        shares, uniform = (
            np.random.RandomState(split).dirichlet(np.ones(n_layers), self.n_starts),
            random.Random(split).uniform,
        )
        ranges = list(zip(frank_wolfe.LOW, frank_wolfe.HIGH, strict=True))
        starts = np.hstack([shares, [[uniform(*bounds) for bounds in ranges] for _ in shares]])
        for start, exponent in zip(starts, (1, -1), strict=False):
            start[:] = [*np.full(n_layers, 1 / n_layers), exponent, 1]
        return starts

    def _propagate(self, means: MeanGraph, thetas: np.ndarray, classes: np.ndarray, sources: np.ndarray) -> np.ndarray:
        weights = means.weights(thetas[:, -2], thetas[:, :-2], self.absent == "skip")
        columns = np.column_stack([np.arange(len(thetas)).repeat(classes.shape[1]), classes.ravel()])
        return means.propagate(weights, thetas[:, -1].copy(), sources, columns, self.steps).reshape(*classes.shape, -1)


class MULTI(Bilevel):
    """One θ for all classes, by multinomial cross-entropy. See `Bilevel`."""

    gap_tolerance = 1e-8

    def groups(self, n_classes: int) -> np.ndarray:
        return np.arange(n_classes)[None]

    def losses(self, scores: np.ndarray, targets: np.ndarray, classes: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        scores = scores.take(nodes, axis=2)
        totals = scores.sum(axis=1, keepdims=True)
        return (
            -(targets[:, nodes] * _log(scores / np.where(totals > 0, totals, 1))).reshape(len(scores), -1).sum(axis=1)
        )


class BINOM(Bilevel):
    """A θ for each class, by binomial cross-entropy over all nodes. See `Bilevel`."""

    gap_tolerance = 1e-4

    def groups(self, n_classes: int) -> np.ndarray:
        return np.arange(n_classes)[:, None]

    def losses(self, scores: np.ndarray, targets: np.ndarray, classes: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        scores, chosen = scores[:, 0], scores[:, 0].take(nodes, axis=1)
        # Scores sum to 1, so the product cannot underflow, and one logarithm serves every node.
        against = np.log(np.maximum(1 - scores, FLOOR).prod(axis=1))
        odds = _log(chosen) - _log(1 - chosen)
        return -against - (targets.take(nodes, axis=1)[classes[:, 0]] * odds).sum(axis=1)
