"""Small graphs with known answers."""

import networkx as nx
import numpy as np
import scipy.sparse as sp
import yaml

from labelspread import Graph
from labelspread.datasets.generators import Draw, block_model
from labelspread.experiments.config import MethodEntry
from labelspread.experiments.estimators import make_estimator
from labelspread.pipeline.project import project_root

SHIPPED = yaml.safe_load((project_root() / "config.yaml").read_bytes())
# The other single layers differ only in their number.
METHODS = [name for name, entry in SHIPPED["methods"].items() if entry.get("params", {}).get("layer", 1) == 1]


def registered(name):
    """A method of config.yaml, with the library's defaults in place of the papers' protocol."""
    entry = MethodEntry(**SHIPPED["methods"][name])
    return make_estimator(entry.class_, entry.arguments())


def from_edges(edges, n=None):
    rows, columns, *weights = np.array(edges).T
    n = n or int(max(rows.max(), columns.max())) + 1
    one_way = sp.coo_array(
        (weights[0] if weights else np.ones(len(rows)), (rows.astype(int), columns.astype(int))), (n, n)
    )
    return Graph(one_way.maximum(one_way.T))


def path_edges(n):
    return [(k, k + 1) for k in range(n - 1)]


def clique_edges(nodes):
    return [(a, b) for a in nodes for b in nodes if a < b]


def karate():
    return Graph.from_networkx(nx.karate_club_graph(), weight=None)


def blocks(sizes=(40, 40, 40), p_in=0.4, ratio=15, seed=1):
    """A block model in random node order, and its classes."""
    draw = Draw(seed, 0, np.random.default_rng(seed))
    dataset = block_model(draw, sizes, p_in, ratio).interleaved(draw.rng)
    return dataset.graph, dataset.truth


def awkward_matrix(seed, n=24, weighted=True):
    """Random, with self-loops, two nodes in no triangle, and one with no edge."""
    rng = np.random.default_rng(seed)
    upper = np.triu((rng.random((n, n)) < 0.3) * (rng.uniform(0.2, 3, (n, n)) if weighted else 1.0))
    upper[:, -3:] = 0
    upper[0, -3] = upper[1, -2] = upper[-2, -2] = 1
    return np.maximum(upper, upper.T)


def reveal(truth, counts, seed=1):
    """`counts` labels of each class, and −1 elsewhere."""
    rng, known = np.random.default_rng(seed), np.full(len(truth), -1)
    for number, count in enumerate(np.broadcast_to(counts, truth.max() + 1)):
        members = np.flatnonzero(truth == number)
        known[rng.choice(members, min(count, len(members)), replace=False)] = number
    return known


def labelled(n, classes):
    known = np.full(n, -1)
    known[list(classes)] = list(classes.values())
    return known


def accuracy(model, truth, known):
    return (model.transduction_ == truth)[known < 0].mean()
