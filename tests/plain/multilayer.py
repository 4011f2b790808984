"""The multilayer paper's methods in SciPy. The mean graph is rebuilt at each evaluation, and every split is run."""

import random

import numpy as np
import scipy.sparse as sp

BOUNDS = np.array([[-20, 20], [0.1, 10]])


def propagate(w, y, strength=1.0):
    x, divisor = np.zeros(y.shape), 1 + strength * w.sum(axis=1)[:, None]
    for _ in range(20):
        x = strength * (w @ x + y) / divisor
    return x / np.where(x.sum(axis=0) < 2.2e-15, 1, x.sum(axis=0))


def mean_graph(layers, alpha, beta):
    alpha = -0.01 if -0.01 < alpha < 0 else alpha
    powers = [
        sp.csr_array((b * a.data**alpha, a.indices, a.indptr), a.shape) for a, b in zip(layers, beta, strict=True)
    ]
    total = sum(powers[1:], powers[0].copy())
    total.eliminate_zeros()
    with np.errstate(over="ignore"):
        total.data = np.minimum(total.data ** (1 / alpha if alpha else np.inf), 1e300)
    return total


def indicator(known, nodes, power):
    y = np.zeros((len(known), known.max() + 1))
    y[nodes, known[nodes]] = 1
    return y / np.maximum(y.sum(axis=0), 1) ** power


def log(x):
    return np.log(np.maximum(x, 1e-15))


def multinomial(x, target):
    totals = x.sum(axis=1, keepdims=True)
    return -(target * log(x / np.where(totals > 0, totals, 1))).sum() / len(x)


def binomial(x, target):
    return -(target * log(x) + (1 - target) * log(1 - x)).sum() / len(x)


def frank_wolfe(f, theta, tolerance):
    value = f(theta)
    for n in range(1000):
        h = 1e-4 / 2**n
        g = np.array([(f(theta + h * unit) - value) / h for unit in np.eye(len(theta))])
        d = np.r_[np.eye(len(theta) - 2)[g[:-2].argmin()], np.where(g[-2:] > 0, *BOUNDS.T)] - theta
        if g @ d > -tolerance:
            break
        for eta in 0.5 ** np.arange(61):
            if (reached := f(theta + eta * d)) <= value + 0.1 * eta * (g @ d):
                break
        else:
            break
        theta, gain, value = theta + eta * d, value - reached, reached
        if gain <= 1e-6:
            break
    return theta


def matched(truth, predicted, n_classes):
    table, total = np.zeros((n_classes, n_classes)), 0
    np.add.at(table, (truth, predicted), 1)
    while table.size:
        row, column = np.unravel_index(table.argmax(), table.shape)
        total, table = total + table[row, column], np.delete(np.delete(table, row, 0), column, 1)
    return total / len(truth)


def bilevel(layers, known, per_class, n_splits=5, n_starts=10):
    """BINOM's scores if `per_class`, and otherwise MULTI's."""
    k, classes, given = len(layers), range(known.max() + 1), np.flatnonzero(known >= 0)
    loss, tolerance = (binomial, 1e-4) if per_class else (multinomial, 1e-8)
    groups, y = [[c] for c in classes] if per_class else [list(classes)], indicator(known, given, 0.5)

    def scores(theta, sources):
        return propagate(mean_graph(layers, theta[-2], theta[:-2]), sources, theta[-1])

    def learn(start, sources, target, group):
        theta = frank_wolfe(lambda t: loss(scores(t, sources[:, group]), target[:, group]), start, tolerance)
        return scores(theta, y[:, group])

    results = []
    for split in range(n_splits):
        members = [np.flatnonzero(known == c) for c in classes]
        sizes = [len(nodes) - round(0.8 * len(nodes)) for nodes in members]
        train = np.concatenate([nodes[split * (t // 10) :][:t] for nodes, t in zip(members, sizes, strict=True)])
        held, draw = np.setdiff1d(given, train), random.Random(split)
        shares = np.random.RandomState(split).dirichlet(np.ones(k), n_starts)
        starts = [np.r_[beta, draw.uniform(*BOUNDS[0]), draw.uniform(*BOUNDS[1])] for beta in shares]
        starts[:2] = [np.r_[np.full(k, 1 / k), alpha, 1] for alpha in (1, -1)][:n_starts]
        sources, target = indicator(known, train, 1), indicator(known, held, 1)
        fits = [np.hstack([learn(start, sources, target, group) for group in groups]) for start in starts]
        best = min(fits, key=lambda x: loss(x, y))
        results.append((matched(known[held], best[held].argmax(axis=1), len(classes)), best))
    return max(results, key=lambda result: result[0])[1]
