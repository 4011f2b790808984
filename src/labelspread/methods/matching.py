"""The multilayer paper's way of pairing predicted classes with true ones."""

import numpy as np


def greedy_matches(truth: np.ndarray, predicted: np.ndarray, n_classes: int) -> tuple[int, np.ndarray]:
    """How many nodes agree once classes are paired, largest count first, and the true class paired with each predicted.

    A prediction of −1 agrees with nothing.
    """
    counts = np.bincount((truth * n_classes + predicted)[predicted >= 0], minlength=n_classes**2).reshape(n_classes, -1)
    agreeing, partner = 0, np.empty(n_classes, np.int64)
    for _ in range(n_classes):
        row, column = divmod(int(counts.argmax()), n_classes)
        agreeing, partner[column] = agreeing + int(counts[row, column]), row
        counts[row], counts[:, column] = -1, -1
    return agreeing, partner
