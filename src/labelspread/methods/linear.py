"""Sparse linear algebra that several methods share."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from labelspread.graph.compiled import kernel
from labelspread.methods.layout import inverse_power


def normalised(matrix: sp.csr_array) -> sp.csr_array:
    """D^−½ A D^−½."""
    scale = sp.diags_array(inverse_power(matrix.sum(axis=1), 0.5))
    return sp.csr_array(scale @ matrix @ scale)


def conjugate_gradients(
    multiply: Callable[[np.ndarray], np.ndarray], right: np.ndarray, tol: float, start: np.ndarray | None = None
) -> np.ndarray:
    """Solve M X = right for a positive semidefinite M, until each column's relative residual is below `tol`."""
    x = np.zeros(right.shape, right.dtype) if start is None else start.copy()
    residual = right.copy() if start is None else right - multiply(x)
    direction, size, enough = residual.copy(), _dots(residual, residual), tol**2 * _dots(right, right)
    for _ in range(10 * len(right)):
        if not (running := size > enough).any():
            break
        image = multiply(direction)
        curvature = _dots(direction, image)
        length = np.divide(size, curvature, out=np.zeros(len(size)), where=running & (curvature > 0))
        size = _advance(x, residual, direction, image, length.astype(x.dtype), size) * (length > 0)
    return x


@kernel
def _dots(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    totals = np.zeros(a.shape[1])
    for i in range(len(a)):
        for k in range(a.shape[1]):
            totals[k] += a[i, k] * b[i, k]
    return totals


@kernel
def _advance(
    x: np.ndarray, residual: np.ndarray, direction: np.ndarray, image: np.ndarray, length: np.ndarray, size: np.ndarray
) -> np.ndarray:
    for i in range(len(x)):
        for k in range(x.shape[1]):
            x[i, k] += length[k] * direction[i, k]
            residual[i, k] -= length[k] * image[i, k]
    new_size = _dots(residual, residual)
    turn = (new_size / np.maximum(size, 1e-300) * (length > 0)).astype(x.dtype)
    for i in range(len(x)):
        for k in range(x.shape[1]):
            direction[i, k] = residual[i, k] + turn[k] * direction[i, k]
    return new_size
