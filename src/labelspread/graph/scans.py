"""Passes over a CSR matrix that every fit makes. SciPy's general versions cost as much as a short fit itself."""

import numpy as np

from labelspread.graph.compiled import kernel


@kernel
def is_symmetric(indptr: np.ndarray, indices: np.ndarray, data: np.ndarray) -> bool:
    """With sorted indices, the mirror of each entry is the next one not yet seen in its column's row."""
    unseen = indptr[:-1].copy()
    for i in range(len(unseen)):
        for entry in range(unseen[i], indptr[i + 1]):
            j = indices[entry]
            mirror = unseen[j]
            if j < i or mirror == indptr[j + 1] or indices[mirror] != i or data[mirror] != data[entry]:
                return False
            unseen[j] += 1
    return True


@kernel
def fewest_steps(indptr: np.ndarray, indices: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """A breadth-first search from distinct sources; infinite where it does not arrive."""
    n = len(indptr) - 1
    steps, seen, queue = np.full(n, np.inf), np.zeros(n, np.bool_), np.empty(n + 1, np.int64)
    for place, node in enumerate(sources):
        queue[place], seen[node] = node, True
    first, size, level = 0, len(sources), 0
    while first < size:
        last = size
        for node in queue[first:last]:
            steps[node] = level
            for other in indices[indptr[node] : indptr[node + 1] if size < n else indptr[node]]:
                queue[size] = other  # overwritten unless it is new: no branch to mispredict
                size += not seen[other]
                seen[other] = True
        first, level = last, level + 1
    return steps
