"""Power means on lanes: of a pair, and of the other members of a hyperedge."""

import math
from typing import Any

import numpy as np

from labelspread.graph.compiled import kernel
from labelspread.methods.lanes import LANES, exp, load, log, maximum, minimum, splat, sqrt, store

EXPONENTS = {"arithmetic": 1.0, "harmonic": -1.0, "l2": 2.0, "geometric": 0.0, "max": math.inf}


@kernel
def _log_sum(a: Any, b: Any) -> Any:
    """log(exp a + exp b), which cannot overflow."""
    high = maximum(a, b)
    return high + log(1 + exp(minimum(a, b) - high))


@kernel
def _lift(z: Any, p: float) -> Any:
    if p == 1 or math.isinf(p):
        return z
    if p == 2:
        return z * z
    if p == -1:
        return 1 / z
    return log(z) if p == 0 else p * log(z)


@kernel
def _join(a: Any, b: Any, p: float) -> Any:
    if p == 1 or p == 2 or p == -1 or p == 0:
        return a + b
    if math.isinf(p):
        return maximum(a, b) if p > 0 else minimum(a, b)
    return _log_sum(a, b)


@kernel
def _lower(total: Any, count: int, p: float) -> Any:
    if math.isinf(p):
        return total
    if p == 1:
        return total * (1 / count)
    if p == 2:
        return sqrt(total * (1 / count))
    if p == -1:
        return count / total
    return exp(total * (1 / count)) if p == 0 else exp((total - math.log(count)) * (1 / p))


@kernel
def pair_mean(a: Any, b: Any, p: float) -> Any:
    if p == 0:
        return sqrt(a * b)
    return 2 * a * b / (a + b) if p == -1 else _lower(_join(_lift(a, p), _lift(b, p), p), 2, p)


@kernel
def add_hyperedge_means(
    starts: np.ndarray,
    members: np.ndarray,
    weights: np.ndarray,
    p: float,
    z: np.ndarray,
    z_scale: np.ndarray,
    out: np.ndarray,
    out_scale: np.ndarray,
    lane_scale: np.ndarray,
) -> np.ndarray:
    """Add weight × (the mean of the other members' z) to each member of each hyperedge; return Σ weight × mean².

    The others' total joins what comes before a member with what comes after. Subtracting the member from the whole
    would cancel when it dominates, and could not give a maximum.
    """
    largest = (starts[1:] - starts[:-1]).max() if len(weights) else 0
    lifted, before = np.empty((largest, LANES), np.float32), np.empty((largest, LANES), np.float32)
    energy, part = np.zeros(LANES), np.zeros((1, LANES), np.float32)
    for e in range(len(weights)):
        nodes = members[starts[e] : starts[e + 1]]
        last = len(nodes) - 1
        running = splat(0)
        for place, node in enumerate(nodes):
            store(before, place, running)
            store(lifted, place, _lift(load(z, node) * z_scale[node], p))
            running = _join(running, load(lifted, place), p) if place else load(lifted, 0)
        after, squares = load(lifted, last), splat(0)
        for place in range(last, -1, -1):
            others = after if place == 0 else load(before, place)
            if 0 < place < last:
                others, after = _join(others, after, p), _join(after, load(lifted, place), p)
            mean, node = _lower(others, last, p), nodes[place]
            squares += mean * mean
            store(out, node, load(out, node) + mean * load(lane_scale, 0) * (weights[e] * out_scale[node]))
        store(part, 0, squares * weights[e])
        for lane in range(LANES):
            energy[lane] += part[0, lane]
    return energy
