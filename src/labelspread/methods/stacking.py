"""Weighing several kinds of evidence by how well they predict held-out labels."""

import numpy as np

from labelspread.graph.compiled import kernel


def fit_weights(
    evidence: np.ndarray,
    classes: np.ndarray,
    importance: np.ndarray,
    offsets: np.ndarray,
    prior: np.ndarray,
    trust: float,
) -> np.ndarray:
    """The w ≥ 0 that minimises the cross-entropy of softmax(evidence · w + offsets), plus trust × ‖w − prior‖².

    `evidence` is labels × classes × kinds. With no label, the prior is the answer. Newton's method, projected.
    """
    from scipy.linalg import cholesky, solve_triangular
    from scipy.optimize import nnls

    def expand(weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        loss, gradient, hessian = _cross_entropy(evidence, classes, importance, offsets, weights)
        away = weights - prior
        return loss + trust * away @ away, gradient + 2 * trust * away, hessian + 2 * trust * np.eye(len(prior))

    weights, (loss, gradient, hessian) = prior, expand(prior)
    for _ in range(50):
        root = cholesky(hessian)
        step = nnls(root, solve_triangular(root, hessian @ weights - gradient, trans="T"))[0] - weights
        if gradient @ step > -1e-4:
            break
        while (reached := expand(weights + step))[0] > loss + 0.1 * gradient @ step and np.abs(step).max() > 1e-9:
            step /= 2
        weights, (loss, gradient, hessian) = weights + step, reached
    return weights


def balancing_offsets(logits: np.ndarray, shares: np.ndarray | None) -> np.ndarray:
    """Offsets (runs × classes) for logits (nodes × runs × classes), under which the classes take the given shares.

    Without shares, each class is favoured by the square root of the share that it has now.
    """
    if not len(logits):
        return np.zeros(logits.shape[1:])
    odds = np.exp(np.maximum(logits - logits.max(axis=2, keepdims=True), -30)).transpose(1, 0, 2).copy()
    factors = np.ones((len(odds), odds.shape[2], 1))
    for _ in range(1 if shares is None else 15):
        taken = odds.mT @ (1 / (odds @ factors)) / len(logits)
        factors = np.sqrt(taken + 1 / len(logits)) if shares is None else shares[:, None] / taken
    return np.log(factors[..., 0])


@kernel
def _cross_entropy(
    evidence: np.ndarray, classes: np.ndarray, importance: np.ndarray, offsets: np.ndarray, weights: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    kinds = len(weights)
    loss, gradient, hessian = 0.0, np.zeros(kinds), np.zeros((kinds, kinds))
    logits, mean = np.empty(len(offsets)), np.empty(kinds)
    for place, x in enumerate(evidence):
        top, total = -np.inf, 0.0
        for c in range(len(logits)):
            logits[c] = offsets[c]
            for k in range(kinds):
                logits[c] += x[c, k] * weights[k]
            top = max(top, logits[c])
        loss += importance[place] * (top - logits[classes[place]])
        for c in range(len(logits)):
            logits[c] = np.exp(logits[c] - top)
            total += logits[c]
        loss += importance[place] * np.log(total)
        for k in range(kinds):
            mean[k] = 0
            for c in range(len(logits)):
                mean[k] += logits[c] / total * x[c, k]
            gradient[k] += importance[place] * (mean[k] - x[classes[place], k])
        for c in range(len(logits)):
            for k in range(kinds):
                for m in range(kinds):
                    hessian[k, m] += importance[place] * logits[c] / total * (x[c, k] - mean[k]) * (x[c, m] - mean[m])
    return loss, gradient, hessian
