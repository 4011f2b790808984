"""Random streams, and the labels that a trial reveals."""

import hashlib
import math
from fractions import Fraction
from typing import Any

import numpy as np


def stream(seed: int, *coordinates: Any) -> np.random.Generator:
    """A stream that depends on the seed and the coordinates alone, not on what else runs, or in what order."""
    return np.random.default_rng([seed, int.from_bytes(hashlib.sha256(repr(coordinates).encode()).digest()[:16])])


def nhols_draw(truth: np.ndarray, percent: float, rng: np.random.Generator) -> np.ndarray:
    """⌈percent of each class⌉ labels, and −1 elsewhere. The count is exact: 0.1 % of 6,000 is 6."""
    known = np.full(len(truth), -1)
    for number in range(truth.max() + 1):
        members = np.flatnonzero(truth == number)
        known[rng.choice(members, math.ceil(Fraction(str(percent)) * len(members) / 100), replace=False)] = number
    return known


def multilayer_draw(truth: np.ndarray, percent: float, seed: int, draw: int) -> np.ndarray:
    """The rounded percent of each class, and at least two. Seed 0 gives the authors' own draws."""
    known, state = np.full(len(truth), -1), np.random.RandomState([seed, draw] if seed else draw)
    for number in range(truth.max() + 1):
        members = np.flatnonzero(truth == number)
        count = min(len(members), max(2, round(len(members) * (percent / 100))))
        known[state.choice(members, count, replace=False)] = number
    return known
