"""Algorithm 1 of the NHOLS paper, one class at a time, on a list of the tensor's entries."""

from itertools import permutations

import numpy as np
import scipy.sparse as sp

MIXINGS = {
    "arithmetic": lambda a, b: a + b,
    "harmonic": lambda a, b: 4 / (1 / a + 1 / b),
    "l2": lambda a, b: np.sqrt(2 * (a * a + b * b)),
    "geometric": lambda a, b: 2 * np.sqrt(a * b),
    "max": lambda a, b: 2 * np.maximum(a, b),
}


def mixing_function(mixing):
    return MIXINGS.get(mixing) or (lambda a, b: 2 * ((a**mixing + b**mixing) / 2) ** (1 / mixing))


def inverse_root(values):
    return np.divide(1, np.sqrt(values), out=np.zeros(len(values)), where=values > 0)


def triangles_of(matrix):
    upper = sp.triu(sp.csr_array(matrix), 1, "csr")
    above = [set(row.tolist()) for row in np.split(upper.indices, upper.indptr[1:-1])]
    found = [(i, j, k) for i, around in enumerate(above) for j in around for k in around & above[j]]
    return np.array(found, np.int64).reshape(-1, 3)


class Spreading:
    """The iteration, given `tensor(f, mixing)`, `phi(f, mixing)` and the matrix `s`."""

    def anchor(self, seeds, mixing, epsilon=0.01):
        y = (1 - epsilon) * seeds + epsilon
        return y / self.phi(y, mixing)

    def step(self, f, y, mixing, alpha, beta):
        return alpha * self.tensor(f, mixing) + beta * (self.s @ f) + (1 - alpha - beta) * y

    def solve(self, seeds, mixing, alpha, beta, steps=40, tol=1e-5, start=None):
        y = self.anchor(seeds, mixing)
        f = y if start is None else start
        for _ in range(steps):
            g = self.step(f, y, mixing, alpha, beta)
            f, before = g / self.phi(g, mixing), f
            if np.linalg.norm(f - before) < tol * np.linalg.norm(f):
                break
        return f

    def scores(self, known, *arguments, **options):
        return np.column_stack([self.solve(known == k, *arguments, **options) for k in range(known.max() + 1)])


class OnTriangles(Spreading):
    def __init__(self, matrix):
        self.a = a = sp.csr_array(matrix)
        scale = sp.diags_array(inverse_root(a.sum(axis=1)))
        self.s, corners = scale @ a @ scale, triangles_of(a)
        i, j, k = corners.T
        weights = np.cbrt(a[i, j] * a[j, k] * a[i, k]) if len(i) else np.zeros(0)
        edges = a.tocoo()
        free = ~np.isin(edges.row, corners)
        u, v, w = edges.row[free], edges.col[free], edges.data[free]
        self.i, self.j, self.k = np.hstack([*map(np.array, permutations((i, j, k))), [u, v, u], [u, u, v]])
        self.w = np.r_[np.tile(weights, 6), w, w]
        self.scale = inverse_root(np.bincount(self.i, self.w, a.shape[0]))

    def mixed(self, f, mixing):
        z = f * self.scale
        return mixing_function(mixing)(z[self.j], z[self.k])

    def tensor(self, f, mixing):
        return self.scale * np.bincount(self.i, self.w * self.mixed(f, mixing), len(f))

    def phi(self, f, mixing):
        return 0.5 * np.sqrt(self.w @ self.mixed(f, mixing) ** 2)

    def objective(self, f, y, mixing, edge_weight, tensor_weight):
        """Equation 13, with λ and μ."""
        edges, x = self.a.tocoo(), f * inverse_root(self.a.sum(axis=1))
        on_edges = edges.data @ (x[edges.row] - x[edges.col]) ** 2
        on_triangles = self.w @ ((f * self.scale)[self.i] - self.mixed(f, mixing) / 2) ** 2
        return (((f - y) ** 2).sum() + edge_weight * on_edges + tensor_weight * on_triangles) / 2


class OnHyperedges(Spreading):
    def __init__(self, hyperedges, weights, n):
        self.entries = [(i, sorted(set(e) - {i}), w) for e, w in zip(hyperedges, weights, strict=True) for i in set(e)]
        self.entries = [entry for entry in self.entries if entry[1]]
        self.a = np.zeros((n, n))
        for i, others, w in self.entries:
            self.a[i, others] += w / len(others)
        self.i, self.w = np.array([i for i, _, _ in self.entries]), np.array([2 * w for _, _, w in self.entries])
        self.scale, scale = inverse_root(np.bincount(self.i, self.w, n)), inverse_root(self.a.sum(axis=1))
        self.s = scale[:, None] * self.a * scale

    def mixed(self, f, mixing):
        from scipy.stats import pmean

        z, p = f * self.scale, {"arithmetic": 1, "harmonic": -1, "l2": 2, "geometric": 0}.get(mixing, mixing)
        return 2 * np.array([z[others].max() if p == "max" else pmean(z[others], p) for _, others, _ in self.entries])

    tensor, phi = OnTriangles.tensor, OnTriangles.phi
