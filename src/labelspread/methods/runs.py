"""Several runs of one method side by side: the first sees every label, and each other one holds a fold out.

A table has a column for each (run, class), packed into blocks of lanes: its shape is (blocks, nodes, LANES).
"""

from dataclasses import dataclass

import numpy as np

from labelspread.graph.compiled import kernel
from labelspread.methods.labels import Labels
from labelspread.methods.lanes import LANES, load, maximum, new_block, splat, store

FOLDS = 5


@dataclass(frozen=True)
class Evidence:
    """The values `table × scale + shift`, where the last two have shape (runs, classes)."""

    table: np.ndarray
    scale: np.ndarray
    shift: np.ndarray


class Runs:
    def __init__(self, labels: Labels, rng: np.random.Generator) -> None:
        self.labels = labels
        held = np.column_stack([np.zeros(len(labels.nodes), bool), *labels.folds(FOLDS, rng)])
        self.shape = (held.shape[1], labels.n_classes)
        self.width = held.shape[1] * labels.n_classes
        place, self.held_runs = np.nonzero(held)
        self.held_nodes, self.held_classes = labels.nodes[place], labels.classes[place]
        place, runs = np.nonzero(~held)
        self._seen = labels.nodes[place], runs * labels.n_classes, labels.classes[place]

    def new_table(self) -> np.ndarray:
        blocks = -(-self.width // LANES)
        return new_block(blocks * self.labels.n_nodes).reshape(blocks, -1, LANES)

    def packed(self, values: np.ndarray) -> np.ndarray:
        """A value for each (run, class), as a row of lanes for each block."""
        flat = np.broadcast_to(values, self.shape).ravel()
        return np.pad(flat, (0, -self.width % LANES)).astype(np.float32).reshape(-1, LANES)

    def at(self, evidence: Evidence, nodes: np.ndarray) -> np.ndarray:
        """Nodes × runs × classes."""
        rows = (
            evidence.table.take(nodes, axis=1).transpose(1, 0, 2).reshape(len(nodes), evidence.table.shape[0] * LANES)
        )
        return rows[:, : self.width].reshape(-1, *self.shape) * evidence.scale + evidence.shift

    def held_out(self, evidence: Evidence) -> np.ndarray:
        """Held-out labels × classes: the evidence at each, in the run that did not see it."""
        return self.at(evidence, self.held_nodes)[np.arange(len(self.held_runs)), self.held_runs]

    def first_run(self, table: np.ndarray) -> np.ndarray:
        """Nodes × classes."""
        return np.hstack(list(table[: -(-self.shape[1] // LANES)]))[:, : self.shape[1]]

    def clamp(self, table: np.ndarray) -> np.ndarray:
        """Write each run's own labels into the table."""
        _clamp(table, *self._seen, self.shape[1])
        return table

    def moments(self, table: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The weighted means of each column and of its square."""
        sums = np.array([_moments(block, weights) for block in table]) / (weights.sum() or 1)
        mean, square = sums.transpose(1, 0, 2).reshape(2, -1)[:, : self.width].reshape(2, *self.shape)
        return mean, square

    def standardised(self, table: np.ndarray, degrees: np.ndarray) -> Evidence:
        """Each class less its level at equilibrium, so that no class wins by size; each run at unit size."""
        level, (mean, square) = self.moments(table, degrees)[0], self.moments(table, np.sign(degrees))
        variance = (square - 2 * level * mean + level**2).sum(axis=1, keepdims=True)
        scale = np.maximum(variance, 1e-6 * square.sum(axis=1, keepdims=True) + 1e-30) ** -0.5
        return Evidence(table, scale + 0 * level, -scale * level)

    def softmax(
        self, evidence: list[Evidence], weights: np.ndarray, offsets: np.ndarray, out: np.ndarray
    ) -> np.ndarray:
        """The class probabilities of Σ weight × evidence + offsets, in each run."""
        out[:] = self.packed(offsets + sum(w * part.shift for w, part in zip(weights, evidence, strict=True)))[:, None]
        for weight, part in zip(weights, evidence, strict=True):
            if weight:
                add_scaled(out, part.table, self.packed(weight * part.scale))
        _softmax(out, *self.shape)
        return out


@kernel
def add_scaled(out: np.ndarray, table: np.ndarray, scale: np.ndarray) -> None:
    for number in range(len(out)):
        target, source, factor = out[number], table[number], load(scale, number)
        for row in range(len(target)):
            store(target, row, load(target, row) + load(source, row) * factor)


@kernel
def _clamp(table: np.ndarray, nodes: np.ndarray, firsts: np.ndarray, classes: np.ndarray, n_classes: int) -> None:
    for place in range(len(nodes)):
        for number in range(n_classes):
            column = firsts[place] + number
            table[column // LANES, nodes[place], column % LANES] = number == classes[place]


@kernel
def _moments(block: np.ndarray, weights: np.ndarray) -> np.ndarray:
    sums, part = np.zeros((2, LANES)), np.empty((2, LANES), np.float32)
    for first in range(0, len(block), 64):
        total = squares = splat(0)
        for row in range(first, min(first + 64, len(block))):
            weighted = load(block, row) * weights[row]
            total, squares = total + weighted, squares + weighted * load(block, row)
        store(part, 0, total)
        store(part, 1, squares)
        for lane in range(LANES):
            sums[0, lane] += part[0, lane]
            sums[1, lane] += part[1, lane]
    return sums


@kernel
def _softmax(table: np.ndarray, n_runs: int, n_classes: int) -> None:
    """Sixteen nodes at a time are turned on their side, so that every step works on whole vectors."""
    turned, n = np.zeros((len(table) * LANES, LANES), np.float32), table.shape[1]
    for first in range(0, n, LANES):
        for number in range(len(table)):
            for place in range(min(LANES, n - first)):
                for lane in range(LANES):
                    turned[number * LANES + lane, place] = table[number, first + place, lane]
        for start in range(0, n_runs * n_classes, n_classes):
            top, total = load(turned, start), splat(0)
            for column in range(start, start + n_classes):
                top = maximum(top, load(turned, column))
            for column in range(start, start + n_classes):
                # exp x as (exp x/256)^256: LLVM has no vector exponential to call.
                x = maximum(load(turned, column) - top, -30) * (1 / 256)
                power = 1 + x * (1 + x * (0.5 + x * (1 / 6)))
                for _ in range(8):
                    power *= power
                total += power
                store(turned, column, power)
            for column in range(start, start + n_classes):
                store(turned, column, load(turned, column) / total)
        for number in range(len(table)):
            for place in range(min(LANES, n - first)):
                for lane in range(LANES):
                    table[number, first + place, lane] = turned[number * LANES + lane, place]
