"""The known labels, as a method sees them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

UNKNOWN = -1
ENOUGH_HELD_OUT = 1000


@dataclass(frozen=True)
class Labels:
    """Node `nodes[k]` has class `classes[k]`, a number from 0 to `n_classes` − 1. Nodes ascend."""

    nodes: np.ndarray
    classes: np.ndarray
    n_nodes: int
    n_classes: int

    @classmethod
    def from_codes(cls, codes: np.ndarray, n_classes: int) -> Labels:
        nodes = np.flatnonzero(codes != UNKNOWN)
        return cls(nodes, codes[nodes], len(codes), n_classes)

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.classes, minlength=self.n_classes)

    def of_class(self, number: int) -> np.ndarray:
        return self.nodes[self.classes == number]

    def indicator(self) -> np.ndarray:
        """Nodes × classes: 1 at each known label and 0 elsewhere."""
        matrix = np.zeros((self.n_nodes, self.n_classes))
        matrix[self.nodes, self.classes] = 1
        return matrix

    def subset(self, kept: np.ndarray) -> Labels:
        return Labels(self.nodes[kept], self.classes[kept], self.n_nodes, self.n_classes)

    def ranks(self, rng: np.random.Generator | None = None) -> np.ndarray:
        """Each label's place within its class: in node order, or in random order if `rng` is given."""
        order = np.lexsort((self.nodes if rng is None else rng.permutation(len(self.nodes)), self.classes))
        ranks = np.empty(len(order), np.int64)
        ranks[order] = np.arange(len(order)) - (np.cumsum(self.counts) - self.counts)[self.classes[order]]
        return ranks

    def halves(self, rng: np.random.Generator) -> tuple[Labels, Labels]:
        """A random split: half of each class, rounded up, to train on, and the rest to validate on."""
        training = 2 * self.ranks(rng) < self.counts[self.classes]
        return self.subset(training), self.subset(~training)

    def folds(self, count: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
        """Masks that hold each label out once, taking from every class alike. A class's only label is in none.

        With many labels, there are only as many masks as hold out ENOUGH_HELD_OUT.
        """
        fold = (self.ranks(rng) + rng.integers(count, size=self.n_classes)[self.classes]) % count
        fold[self.counts[self.classes] == 1] = count
        return (fold == number for number in np.unique(fold[fold < count])[: -(-ENOUGH_HELD_OUT * count // len(fold))])


def encode(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """The sorted class names, and each node's place among them. −1, None, NaN and blank text mean unknown."""
    values = np.array(y, dtype=object) if isinstance(y, list | tuple) else np.asarray(y)
    if values.ndim != 1:
        raise ValueError(f"y should be a 1d array with a class for each node, not of shape {values.shape}")
    if values.dtype.kind in "biuf":
        unknown = np.isnan(values) | (values.astype(np.float64) == UNKNOWN)
    else:
        unknown = np.array([_is_unknown(value) for value in values.tolist()], dtype=bool)
    known = values[~unknown]
    if known.dtype == object and not any(isinstance(value, str) for value in known):
        known = np.array(known.tolist())
    if known.dtype.kind == "f" and (~np.isfinite(known) | (known != np.round(known))).any():
        raise ValueError("Unknown label type: y holds continuous values or infinity, not classes")
    try:
        names, places = np.unique(known, return_inverse=True)
    except TypeError as error:
        raise ValueError("Unknown label type: y mixes text and numbers as class names") from error
    codes = np.full(len(values), UNKNOWN)
    codes[~unknown] = places
    return names, codes


def decode(names: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Class names, with the number −1 where the code is unknown."""
    if (codes != UNKNOWN).all():
        return names[codes]
    kind = np.result_type(names.dtype, np.int8) if names.dtype.kind in "iuf" else object
    return np.append(names.astype(kind), np.array([UNKNOWN], dtype=kind))[codes]


def _is_unknown(value: Any) -> bool:
    if isinstance(value, str):
        return value.strip() in ("", "-1")
    return value is None or str(value) in ("nan", "<NA>", "NaT", "-1", "-1.0")
