"""The base class of every method, built in or a user's own."""

import copy
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self, dataclass_transform

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from labelspread.graph.core import Graph
from labelspread.methods.labels import UNKNOWN, Labels, decode, encode
from labelspread.methods.points import distinct_rows, vote_of_neighbours

Setting = dict[str, Any]
Split = tuple[Labels, Labels]
N_SPLITS = 5
TIE = 1e-6  # relative; ten times the rounding of float32
STATUSES = np.array(["predicted", "given", "undecided", "unreachable"], dtype=object)


@dataclass_transform(kw_only_default=True, eq_default=False)
@dataclass(kw_only=True, eq=False, repr=False)
class Method(ClassifierMixin, BaseEstimator):
    """A scikit-learn estimator that labels the nodes of a graph.

    A subclass declares its parameters as annotated class attributes, and implements `spread`.

    Parameters
    ----------
    grid : values to choose from for some parameters, by cross-validation on the known labels.
    abstain : whether ties, and nodes that no label reaches, get −1. If not, they get the first best class.
    n_neighbors : how many other points each point is linked to, where `fit` is given points.
    random_state : the seed of every random choice.

    Attributes
    ----------
    transduction_ : a class for each node, −1 where the method cannot say. Known labels are kept.
    status_ : for each node, `given`, `predicted`, `undecided` or `unreachable`.
    label_distributions_ : nodes × classes; rows sum to 1.
    scores_ : nodes × classes, as `spread` returned them.
    disagreements_ : the labelled nodes whose scores favour another class than the given one.
    graph_, labels_ : what `spread` was given.
    best_params_ : the values that tuning chose.
    details_ : what else the method learned, as plain numbers and lists; trials store it.
    """

    grid: dict[str, Sequence[Any]] | None = None
    abstain: bool = True
    n_neighbors: int = 6
    random_state: int | None = 0

    # Tried for each parameter that is left as None; the first key varies slowest.
    default_grid: ClassVar[dict[str, Sequence[Any]]] = {}
    # With no label to validate on, the candidate nearest to this is used.
    fallback: ClassVar[Setting] = {}

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if "__init__" not in vars(cls) and cls.__annotations__:
            dataclass(kw_only=True, eq=False, repr=False)(cls)

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        """Scores of shape nodes × classes. The highest in a row is that node's class."""
        raise NotImplementedError(f"{type(self).__name__} must define spread(graph, labels)")

    def check(self) -> None:
        """Raise ValueError if a parameter is out of range."""

    def prepare(self, graph: Graph) -> None:
        """Do the work that all fits on this graph share (see `Graph.shared`), so that timings can leave it out."""

    def graph_from_points(self, points: Any) -> Graph:
        return Graph.from_points(points, min(self.n_neighbors, points.shape[0] - 1), features=points)

    def fit(self, X: Any, y: Any) -> Self:
        """`X` is a `Graph`, or points with a row each. `y` has a class for each node, and −1 where it is unknown."""
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None")
        self.check()
        self.points_ = None if isinstance(X, Graph) else self._checked_points(X, reset=True)
        self.classes_, codes = encode(column_or_1d(y, warn=True) if np.asarray(y).ndim == 2 else y)
        n_nodes = X.n_nodes if self.points_ is None else self.points_.shape[0]
        if len(codes) != n_nodes:
            raise ValueError(f"there are {n_nodes} nodes but y has {len(codes)} entries")
        if len(self.classes_) < 2:
            raise ValueError(f"at least two classes need a known label, but y has {len(self.classes_)} class(es)")
        graph, node_of, labels = self._as_graph(X if self.points_ is None else self.points_, codes)

        self.graph_, self.labels_ = graph, labels
        self.details_: dict[str, Any] = {}
        self.best_params_ = self._tune(graph, labels)
        tuned = self.with_setting(self.best_params_)
        scores = np.asarray(tuned.spread(graph, labels), dtype=np.float64)
        if scores.shape != (graph.n_nodes, labels.n_classes) or not np.isfinite(scores).all():
            raise ValueError(
                f"{type(self).__name__}.spread must return finite scores of shape {(graph.n_nodes, labels.n_classes)}; "
                f"it returned shape {scores.shape} with {np.count_nonzero(~np.isfinite(scores))} NaN or infinite"
            )
        self.__dict__.update({name: value for name, value in vars(tuned).items() if name.endswith("_")})
        self._decide(scores[node_of], self.status_codes(graph, labels, scores)[node_of], codes)
        return self

    def _as_graph(self, data: Any, codes: np.ndarray) -> tuple[Graph, Any, Labels]:
        """The graph, each row's node in it, and the labels. Copies of a point are one node, with their usual class."""
        n_classes = len(self.classes_)
        if isinstance(data, Graph):
            return data, slice(None), Labels.from_codes(codes, n_classes)
        firsts, node_of = distinct_rows(data)
        if len(firsts) < 2:
            raise ValueError("all the points are the same")
        known = codes != UNKNOWN
        votes = sp.csr_array((np.ones(known.sum()), (node_of[known], codes[known])), shape=(len(firsts), n_classes))
        usual = np.where(np.diff(votes.indptr) > 0, votes.argmax(axis=1), UNKNOWN)
        return self.graph_from_points(data[firsts]), node_of, Labels.from_codes(usual, n_classes)

    def predict_proba(self, X: Any) -> np.ndarray:
        """For new points, the distance-weighted mean distribution of their nearest fitted points."""
        return self._vote(X) @ self.label_distributions_

    def predict(self, X: Any) -> np.ndarray:
        """A class for each new point; −1 if the method could say nothing about any of its neighbours."""
        votes = self._vote(X)
        informed = votes @ np.isin(self.status_, ("given", "predicted")) > 0
        best = (votes @ self.label_distributions_).argmax(axis=1)
        return decode(self.classes_, np.where(informed | (not self.abstain), best, UNKNOWN))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy over the rows whose class `y` gives: unlabelled rows are not errors."""
        names, codes = encode(y)
        known = codes != UNKNOWN
        right = self.predict(X)[known].astype(object) == names[codes[known]].astype(object)
        return float(np.average(right, weights=None if sample_weight is None else np.asarray(sample_weight)[known]))

    def with_setting(self, setting: Setting) -> Self:
        other = copy.copy(self)
        other.__dict__.update(setting)
        return other

    def candidates(self) -> list[Setting]:
        """The settings that tuning tries, in order."""
        grid = {name: values for name, values in self.default_grid.items() if getattr(self, name) is None}
        grid |= self.grid or {}
        if unknown := grid.keys() - self.get_params(deep=False).keys():
            raise ValueError(f"the grid names {sorted(unknown)}, which {type(self).__name__} has no parameter for")
        return [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]

    def validation_scores(self, graph: Graph, splits: list[Split], settings: list[Setting]) -> Any:
        """For each setting and split, the scores at the validation nodes. Override it to solve them together."""
        return [
            [np.asarray(self.with_setting(setting).spread(graph, train))[held.nodes] for train, held in splits]
            for setting in settings
        ]

    def distributions(self, scores: np.ndarray) -> np.ndarray:
        """Scores as rows that sum to 1."""
        mass = scores - np.minimum(scores.min(axis=1, keepdims=True), 0)
        totals = mass.sum(axis=1, keepdims=True)
        return np.divide(mass, totals, out=np.full(scores.shape, 1 / scores.shape[1]), where=totals > 0)

    def reach(self) -> float:
        """The most hops that a label travelled in the last `spread`. Scores further away owe nothing to it."""
        return np.inf

    def _tune(self, graph: Graph, labels: Labels) -> Setting:
        """The first setting with the best mean accuracy over random half splits."""
        settings = self.candidates()
        if not settings:
            raise ValueError("the grid holds no valid setting")
        for setting in settings:
            self.with_setting(setting).check()
        if len(settings) == 1 or labels.counts.max() < 2:
            return min(settings, key=lambda s: sum(abs(s[k] - v) for k, v in self.fallback.items() if k in s))
        rng = np.random.default_rng(self.random_state)
        splits = [labels.halves(rng) for _ in range(N_SPLITS)]
        hits = [
            sum((scores.argmax(axis=1) == held.classes).sum() for scores, (_, held) in zip(row, splits, strict=True))
            for row in self.validation_scores(graph, splits, settings)
        ]
        return settings[int(np.argmax(hits))]

    def status_codes(self, graph: Graph, labels: Labels, scores: np.ndarray) -> np.ndarray:
        """Each node's place in STATUSES, as if none were given."""
        if not self.abstain:
            return np.zeros(graph.n_nodes, np.int8)
        best = scores.max(axis=1, keepdims=True)
        tied = (scores >= best - TIE * np.abs(best)).sum(axis=1) > 1
        hops = graph.hops_from(labels.nodes)
        return np.where(np.isfinite(hops), 2 * (tied | (hops > self.reach())), 3)

    def _decide(self, scores: np.ndarray, status: np.ndarray, codes: np.ndarray) -> None:
        given, best, silent = np.flatnonzero(codes != UNKNOWN), scores.argmax(axis=1), status > 0
        self.scores_ = scores
        self.disagreements_ = given[(best[given] != codes[given]) & ~silent[given]]
        self.label_distributions_ = self.distributions(scores)
        self.label_distributions_[silent] = 1 / scores.shape[1]
        self.label_distributions_[given] = 0
        self.label_distributions_[given, codes[given]] = 1
        best[silent] = UNKNOWN
        best[given], status[given] = codes[given], 1
        self.transduction_, self.status_ = decode(self.classes_, best), STATUSES[status]

    def _checked_points(self, X: Any, reset: bool) -> Any:
        return validate_data(self, X, accept_sparse="csr", dtype="numeric", reset=reset)

    def _vote(self, X: Any) -> sp.csr_array:
        check_is_fitted(self, "transduction_")
        if self.points_ is None or isinstance(X, Graph):
            raise ValueError("predict labels new points, after a fit on points; a graph's classes are in transduction_")
        return vote_of_neighbours(self.points_, self._checked_points(X, reset=False), self.n_neighbors)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def require(holds: Any, name: str, value: Any, expectation: str) -> None:
    if not holds:
        raise ValueError(f"{name} must be {expectation}, not {value!r}")
