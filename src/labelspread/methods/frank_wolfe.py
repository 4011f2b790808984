"""Frank-Wolfe with forward differences, for many starts in step, over θ = (β, α, λ)."""

from collections.abc import Callable

import numpy as np

LOW, HIGH = np.array([-20, 0.1]), np.array([20, 10.0])  # of α and λ; β lies on the simplex
MAX_STEPS, MAX_HALVINGS = 1000, 60


def minimise(
    loss: Callable[[np.ndarray, np.ndarray], np.ndarray], starts: np.ndarray, gap_tolerance: float, batch: int
) -> tuple[np.ndarray, list[list[float]]]:
    """The last θ of each start, and its duality gap at every step.

    `loss(thetas, problems)` evaluates each row for the start that `problems` names. Up to `batch` rows cost no more
    than one, so a line search with few problems left tries several step lengths at once.
    """
    thetas, size = starts.copy(), starts.shape[1]
    active = np.arange(len(starts))
    values = loss(thetas, active)
    gaps: list[list[float]] = [[] for _ in starts]
    for step in range(MAX_STEPS):
        if not len(active):
            break
        width = 1e-4 / 2.0**step
        probes = (thetas[active, None] + width * np.eye(size)).reshape(-1, size)
        gradients = (loss(probes, active.repeat(size)).reshape(-1, size) - values[active, None]) / width
        vertices = np.hstack(
            [np.eye(size - 2)[gradients[:, :-2].argmin(axis=1)], np.where(gradients[:, -2:] > 0, LOW, HIGH)]
        )
        directions = vertices - thetas[active]
        slopes = (gradients * directions).sum(axis=1)
        for problem, slope in zip(active, slopes, strict=True):
            gaps[problem].append(float(-slope))

        before, searching, halvings = values[active], np.flatnonzero(slopes <= -gap_tolerance), 0
        while len(searching) and halvings <= MAX_HALVINGS:
            tries = min(-(-batch // len(searching)), MAX_HALVINGS + 1 - halvings)
            lengths, problems = 0.5 ** np.arange(halvings, halvings + tries), active[searching]
            moved = thetas[problems, None] + lengths[:, None] * directions[searching, None]
            reached = loss(moved.reshape(-1, size), problems.repeat(tries)).reshape(-1, tries)
            enough = reached <= values[problems, None] + 0.1 * lengths * slopes[searching, None]
            found, first = enough.any(axis=1), enough.argmax(axis=1)
            thetas[problems[found]], values[problems[found]] = moved[found, first[found]], reached[found, first[found]]
            searching, halvings = searching[~found], halvings + tries
        active = active[before - values[active] > 1e-6]
    return thetas, gaps
