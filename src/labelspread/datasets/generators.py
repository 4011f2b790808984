"""Generated graphs: block models, the multilayer paper's three cases, and noise layers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
import scipy.sparse as sp

from labelspread.datasets.dataset import Dataset
from labelspread.graph.core import Graph
from labelspread.graph.neighbours import nearest_neighbours, neighbour_matrix

BLOB_CLASSES = BLOB_LAYERS = 3


@dataclass(frozen=True)
class Draw:
    """Which instance to generate. At seed 0, the blobs are those of the multilayer paper."""

    seed: int
    number: int
    rng: np.random.Generator

    def blob_seed(self, published: int) -> int:
        return (published + 1_000_003 * self.seed) % 2**32


def block_model(draw: Draw, sizes: Sequence[int], p_in: float, ratio: float) -> Dataset:
    """Each pair is linked with probability `p_in` within a class, and `p_in / ratio` between classes."""
    firsts, ends = np.cumsum([0, *sizes]), []
    for a, b in combinations_with_replacement(range(len(sizes)), 2):
        cells = sizes[a] * sizes[b]
        count = draw.rng.binomial(cells, min(1, p_in if a == b else p_in / ratio))
        rows, columns = np.divmod(draw.rng.choice(cells, count, replace=False, shuffle=False), sizes[b])
        ends.append(np.array([rows + firsts[a], columns + firsts[b]]))
    rows, columns = np.hstack(ends)
    upper = sp.csr_array(sp.triu(sp.coo_array((np.ones(len(rows)), (rows, columns)), shape=(firsts[-1],) * 2), 1))
    return Dataset(Graph(upper + upper.T), np.repeat(np.arange(len(sizes)), sizes))


def growing_block_model(draw: Draw, n: int, ratio: float) -> Dataset:
    """Three equal classes, with p_in = log(n)²/n."""
    return block_model(draw, [len(part) for part in np.array_split(np.arange(n), 3)], np.log(n) ** 2 / n, ratio)


def informative(draw: Draw, n: int, std: float) -> Dataset:
    """Every layer shows the classes."""
    first, truth = _blob_graph(n, BLOB_CLASSES, std, draw.blob_seed(draw.number), 5)
    others = [
        _blob_graph(n, BLOB_CLASSES, std, draw.blob_seed(2 * draw.number + k), 5)[0] for k in range(1, BLOB_LAYERS)
    ]
    return Dataset(Graph.from_layers([layer / layer.max() for layer in (first, *others)]), truth)


def noisy(draw: Draw, n: int, std: float) -> Dataset:
    """Only the first layer shows the classes."""
    clean = informative(draw, n, std)
    first, *others = clean.graph.layers
    return Dataset(Graph.from_layers([first, *(_shuffled(layer, draw.rng) for layer in others)]), clean.truth)


def complementary(draw: Draw, n: int, std: float) -> Dataset:
    """Layer k shows class k alone."""
    first, truth = _blob_graph(n, BLOB_CLASSES, std, draw.blob_seed(draw.number), 5)
    layers = []
    for k in range(BLOB_LAYERS):
        noise = _shuffled(_blob_graph(n, BLOB_CLASSES, std, draw.blob_seed(2 * draw.number + k + 1), 1)[0], draw.rng)
        inside = sp.diags_array((truth == k).astype(float))
        layers.append(noise - inside @ noise @ inside + inside @ first @ inside)
    return Dataset(Graph.from_layers([layer / layer.max() for layer in layers]), truth)


def with_noise_layers(dataset: Dataset, count: int, draw: Draw) -> Dataset:
    """Adds unweighted neighbour graphs of shuffled blobs."""
    layers = list(dataset.graph.layers)
    for _ in range(count):
        seed = draw.blob_seed(draw.number + len(layers))
        layers.append(
            _shuffled(_blob_graph(len(dataset.truth), dataset.truth.max() + 1, 8, seed, 5)[0], draw.rng).sign()
        )
    return Dataset(Graph.from_layers(layers, dataset.graph.features), dataset.truth)


def _blob_graph(n: int, n_classes: int, std: float, seed: int, neighbours: int) -> tuple[sp.csr_array, np.ndarray]:
    """Nodes sorted by blob, each linked to its nearest others with their *distance* as the weight, as published."""
    from sklearn.datasets import make_blobs

    points, truth = make_blobs(n, n_features=5, centers=int(n_classes), cluster_std=std, random_state=seed)
    order = np.argsort(truth, kind="stable")
    directed = neighbour_matrix(*nearest_neighbours(points[order], min(neighbours, n - 1)))
    return (directed + directed.T) / 2, truth[order]


def _shuffled(layer: sp.csr_array, rng: np.random.Generator) -> sp.csr_array:
    order = rng.permutation(layer.shape[0])
    return layer[order][:, order]
