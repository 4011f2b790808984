"""Transductive Planetoid (Yang, Cohen and Salakhutdinov, ICML 2016), with an embedding that needs no labels."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.special import expit

from labelspread.graph.compiled import kernel
from labelspread.graph.core import Graph
from labelspread.methods.base import Method, require
from labelspread.methods.labels import Labels

WALKS, WALK_LENGTH, WINDOW, NEGATIVES = 1000, 10, 3, 10
BATCH = 200


class Planetoid(Method):
    """A classifier on each node's features (or identity) and on its random-walk embedding.

    The embedding is trained once for a graph, from a fixed seed, and serves every fit. Edge weights are not used.

    Parameters
    ----------
    dimensions, embedding_steps : the size of the embedding, and the steps of Adam that train it.
    steps, learning_rate : of the stochastic gradient descent that trains the classifier.
    """

    dimensions: int = 50
    embedding_steps: int = 100
    steps: int = 1000
    learning_rate: float = 0.1

    def check(self) -> None:
        require(
            min(self.dimensions, self.steps) >= 1, "dimensions and steps", (self.dimensions, self.steps), "positive"
        )

    def prepare(self, graph: Graph) -> None:
        graph.shared(_embed, self.dimensions, self.embedding_steps)

    def spread(self, graph: Graph, labels: Labels) -> np.ndarray:
        rng = np.random.default_rng(self.random_state)
        embedding = graph.shared(_embed, self.dimensions, self.embedding_steps)
        model = Classifier(graph.features, embedding.astype(np.float64), labels.n_classes, rng)
        batches: list[np.ndarray] = []
        for _ in range(self.steps):
            batches = batches or np.split(rng.permutation(len(labels.nodes)), range(BATCH, len(labels.nodes), BATCH))
            batch = batches.pop(0)
            model.descend(labels.nodes[batch], labels.classes[batch], self.learning_rate)
        return model.forward(np.arange(graph.n_nodes))[2]


class Classifier:
    """softmax([u, v]W₃ + b₃) with u = softmax(xW₁ + b₁) and v = softmax(eW₂ + b₂). Its loss sums all three."""

    def __init__(self, features: Any, embedding: np.ndarray, n_classes: int, rng: np.random.Generator) -> None:
        self.features, self.embedding = features, embedding
        n_inputs = len(embedding) if features is None else features.shape[1]
        self.weights = [_glorot(rows, n_classes, rng) for rows in (n_inputs, embedding.shape[1], 2 * n_classes)]
        self.biases = np.zeros((3, n_classes))

    def forward(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        own = self.weights[0][nodes] if self.features is None else self.features[nodes] @ self.weights[0]
        u, v = _softmax(own, self.biases[0]), _softmax(self.embedding[nodes] @ self.weights[1], self.biases[1])
        return u, v, _softmax(np.hstack([u, v]) @ self.weights[2], self.biases[2])

    def descend(self, nodes: np.ndarray, classes: np.ndarray, rate: float) -> None:
        u, v, output = self.forward(nodes)
        truth, step = np.eye(u.shape[1])[classes], rate / len(nodes)
        top = step * (output - truth)
        back = top @ self.weights[2].T
        left, right = (
            step * (p - truth) + p * (g - np.einsum("ij,ij->i", p, g)[:, None])
            for p, g in ((u, back[:, : u.shape[1]]), (v, back[:, u.shape[1] :]))
        )
        if self.features is None:
            self.weights[0][nodes] -= left
        else:
            self.weights[0] -= self.features[nodes].T @ left
        embedded = self.embedding[nodes]
        self.embedding[nodes] = embedded - right @ self.weights[1].T
        self.weights[1] -= embedded.T @ right
        self.weights[2] -= np.hstack([u, v]).T @ top
        self.biases -= np.ones(len(nodes)) @ np.array([left, right, top])


@kernel
def _softmax(logits: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """In place, and compiled: on a few short rows, NumPy's calls cost more than the arithmetic."""
    for row in logits:
        high, total = -np.inf, 0.0
        for k in range(len(row)):
            high = max(high, row[k] + bias[k])
        for k in range(len(row)):
            row[k] = np.exp(row[k] + bias[k] - high)
            total += row[k]
        for k in range(len(row)):
            row[k] /= total
    return logits


def _glorot(rows: int, columns: int, rng: np.random.Generator) -> np.ndarray:
    return rng.uniform(-1, 1, (rows, columns)) * np.sqrt(6 / (rows + columns))


def _embed(graph: Graph, dimensions: int, steps: int) -> np.ndarray:
    """Skip-gram with negative sampling on uniform random walks."""
    rng, n = np.random.default_rng(0), graph.n_nodes
    links = sp.csr_array(graph.adjacency + sp.diags_array((graph.degrees == 0).astype(float)))
    degrees = np.diff(links.indptr)
    near = (abs(np.arange(WALK_LENGTH)[:, None] - np.arange(WALK_LENGTH)) <= WINDOW).astype(np.float32)
    repulsion = near.sum(axis=1, keepdims=True) / NEGATIVES
    tables = [table.astype(np.float32) for table in (rng.normal(0, 0.01, (n, dimensions)), _glorot(n, dimensions, rng))]
    moments = np.zeros((2, 3, n, dimensions), np.float32)
    for step in range(1, steps + 1):
        places = [rng.integers(n, size=WALKS)]
        for _ in range(WALK_LENGTH - 1):
            places.append(links.indices[links.indptr[places[-1]] + rng.integers(degrees[places[-1]])])
        walks = np.column_stack(places)
        others = np.hstack([walks, rng.integers(n, size=(WALKS, NEGATIVES))])
        centres, contexts = tables[0].take(walks, axis=0), tables[1].take(others, axis=0)
        slopes = expit(centres @ contexts.mT)
        slopes[..., :WALK_LENGTH] = (slopes[..., :WALK_LENGTH] - 1) * near
        slopes[..., WALK_LENGTH:] *= repulsion
        _adam(tables[0], walks.ravel(), (slopes @ contexts).reshape(-1, dimensions), moments[0], step)
        _adam(tables[1], others.ravel(), (slopes.mT @ centres).reshape(-1, dimensions), moments[1], step)
    return tables[0]


@kernel
def _adam(table: np.ndarray, rows: np.ndarray, slopes: np.ndarray, moments: np.ndarray, step: int) -> None:
    """One step at rate 0.05. `moments` holds room for the gradient, its running mean, and its running square."""
    gradient, mean, square = moments[0], moments[1], moments[2]
    for place, row in enumerate(rows):
        for k in range(table.shape[1]):
            gradient[row, k] += slopes[place, k]
    rate, correction = 0.05 / (1 - 0.9**step), 1 / (1 - 0.999**step)
    for row in range(len(table)):
        for k in range(table.shape[1]):
            mean[row, k] += 0.1 * (gradient[row, k] - mean[row, k])
            square[row, k] += 0.001 * (gradient[row, k] ** 2 - square[row, k])
            table[row, k] -= rate * mean[row, k] / (np.sqrt(square[row, k] * correction) + 1e-8)
            gradient[row, k] = 0
