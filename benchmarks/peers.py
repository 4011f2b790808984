"""Our time beside that of the plain mathematics, and of other libraries."""

import warnings

import graphlearning as gl
import networkx as nx
import numpy as np
import scipy.sparse as sp
import torch
from measuring import cpu_seconds, dataset, draw, figure, raw, side_by_side
from plain import multilayer, nhols
from sklearn import neighbors, semi_supervised
from sknetwork.classification import DiffusionClassifier
from sknetwork.topology import count_triangles
from torch_geometric.nn import models

from labelspread import (
    BINOM,
    GCN,
    MULTI,
    NHOLS,
    CorrectAndSmooth,
    Graph,
    GraphSAGE,
    Labels,
    LabelSpreading,
    Poisson,
    PoissonMBO,
)
from labelspread.experiments.draws import multilayer_draw
from labelspread.graph.triangles import list_triangles
from labelspread.methods.network_layers import as_tensor


def row(job, name, ours, theirs):
    """`theirs` maps each peer to its seconds."""
    peer = min(theirs, key=theirs.get)
    others = "; ".join(f"{other} {figure(theirs[other] / ours)}×" for other in theirs if other != peer)
    cells = {"Job": job, "Input": name, "Ours (s)": figure(ours), "Against": peer, "Theirs (s)": figure(theirs[peer])}
    return cells | {"Ratio": f"{figure(theirs[peer] / ours)}×"} | ({"Others": others} if others else {})


def race(job, name, ours, peers):
    with warnings.catch_warnings(action="ignore"):
        mine, *theirs = cpu_seconds(ours, *peers.values())
    return row(job, name, mine, dict(zip(peers, theirs, strict=True)))


def plain_versions():
    """Against the plain mathematics.

    CPU seconds on one thread, without compilation. NHOLS is a whole tuned fit, averaged over the five mixing functions;
    the time of plain NumPy is that of one column, times the 81 for each class that tuning needs. Plain SciPy rebuilds
    the mean graph at each evaluation and runs all five splits. Both are in `tests/plain`.
    """
    dataset("MNIST")
    cases = [(_bilevel, name, method) for name in ("cora", "3sources") for method in (BINOM, MULTI)]
    cases += [(_nhols, *case) for case in (("MNIST", 0.3), ("Rice31", 10), ("pendigits", 1.3), ("blocks-20k", 1))]
    return side_by_side(_call, cases)


def _call(measure, *arguments):
    return list(measure(*arguments))


def _nhols(name, percent):
    graph, known = dataset(name).graph, draw(dataset(name).truth, percent)
    plain = nhols.OnTriangles(graph.adjacency)
    column, ours = np.mean(
        [
            cpu_seconds(
                lambda mixing=mixing: plain.solve(known == 0, mixing, 0.5, 0.25),
                lambda mixing=mixing: NHOLS(mixing=mixing, max_iter=40).fit(graph, known),
                enough=0.01,
            )
            for mixing in nhols.MIXINGS
        ],
        axis=0,
    )
    yield row("NHOLS", name, ours, {"plain NumPy": column * 81 * (known.max() + 1)})


def _bilevel(name, method):
    layers, known = dataset(name).graph.layers, multilayer_draw(dataset(name).truth, 10, 0, 0)
    plain = {"plain SciPy": lambda: multilayer.bilevel(layers, known, method is BINOM)}
    yield race(method.__name__, name, lambda: method().fit(Graph.from_layers(layers), known), plain)


def libraries():
    """Against other libraries.

    CPU seconds on one thread, without compilation, beside the fastest peer. Ours starts from a SciPy matrix each time,
    so it includes checking and renumbering the graph. Label spreading takes 40 steps everywhere. The networks train for
    10 epochs. scikit-network only counts triangles, and we list them.
    """
    dataset("MNIST")
    cases = [(_neighbours, name) for name in ("MNIST", "digits", "blobs-20k-64d", "blobs-100k-3d")]
    cases += [(_triangles, name) for name in ("digits", "Rice31", "blocks-4k")]
    cases += [(_diffusions, *case) for case in (("optdigits", 1), ("MNIST", 0.3), ("blocks-20k", 1))]
    cases += [(_networks, *case) for case in (("digits", 2), ("Caltech36", 10), ("blobs-20k-64d", 1))]
    return sorted(side_by_side(_call, cases), key=lambda found: found["Job"])


def _neighbours(name):
    points = raw(name)[0]
    floats = points.astype(np.float32) if points.dtype == np.uint8 else points
    peers = {"scikit-learn": lambda: neighbors.kneighbors_graph(floats, 6)}
    if points.shape[1] <= 5:
        peers["graphlearning"] = lambda: gl.weightmatrix.knn(points, 6, kernel="uniform")
    yield race("kNN graph", name, lambda: Graph.from_points(points), peers)


def _triangles(name):
    matrix = dataset(name).graph.adjacency
    network, old_style = nx.from_scipy_sparse_array(matrix), sp.csr_matrix(matrix)
    peers = {"networkx": lambda: nx.triangles(network), "scikit-network": lambda: count_triangles(old_style)}
    yield race("triangles", name, lambda: list_triangles(matrix), peers)


def _diffusions(name, percent):
    matrix, known = sp.csr_matrix(dataset(name).graph.adjacency), draw(dataset(name).truth, percent)
    given, labels = np.flatnonzero(known >= 0), Labels.from_codes(known, known.max() + 1)
    links, y, mask = as_tensor(matrix, "cpu"), torch.tensor(np.maximum(known, 0)), torch.tensor(known >= 0)
    ends = torch.tensor(np.array(matrix.nonzero()), dtype=torch.int64)
    spreading = semi_supervised.LabelSpreading(lambda *_: matrix, alpha=0.9, max_iter=40, tol=0)
    peers = {
        "scikit-learn": lambda: spreading.fit(known[:, None], known),
        "torch-geometric, CSR": lambda: models.LabelPropagation(40, 0.9)(y, links, mask),
        "torch-geometric, edge_index": lambda: models.LabelPropagation(40, 0.9)(y, ends, mask),
        "scikit-network": lambda: DiffusionClassifier(40).fit(matrix, known),
    }
    ours, graph = LabelSpreading(beta=0.9, max_iter=40, tol=0), Graph(matrix)
    yield race("label spreading", name, lambda: ours.fit(Graph(matrix), known), peers)
    yield race("label spreading, graph reused", name, lambda: ours.fit(graph, known), peers)

    peer = {"graphlearning": lambda: gl.ssl.poisson(matrix).fit_predict(given, known[given])}
    yield race("Poisson", name, lambda: Poisson().fit(Graph(matrix), known), peer)
    shares = labels.counts / len(given)
    peer = {"graphlearning": lambda: gl.ssl.poisson_mbo(matrix, shares).fit_predict(given, known[given])}
    yield race("PoissonMBO", name, lambda: PoissonMBO().fit(Graph(matrix), known), peer)

    guesses = np.random.default_rng(7).dirichlet(np.ones(labels.n_classes), len(known))
    stages, rest = models.CorrectAndSmooth(50, 0.8, 50, 0.8), (y[mask], mask, links)
    peer = {"torch-geometric": lambda: stages.smooth(stages.correct(torch.tensor(guesses).float(), *rest), *rest)}
    yield race("Correct & Smooth", name, lambda: CorrectAndSmooth().refine(Graph(matrix), labels, guesses), peer)


def _networks(name, percent):
    matrix, known = dataset(name).graph.adjacency, draw(dataset(name).truth, percent)
    features = None if isinstance(raw(name)[0], Graph) else raw(name)[0]
    for network in (GCN, GraphSAGE):

        def fit(shortcut, network=network):
            return lambda: network(epochs=10, shortcut=shortcut).fit(Graph(matrix, features), known)

        network(epochs=1).fit(Graph(np.ones((2, 2))), [0, 1])  # torch loads much on its first step
        yield race(network.__name__, name, fit(True), {"torch-geometric's layers": fit(False)})
