"""Label spreading, NFOLS, HTV and today's baselines, against closed forms and peers."""

import graphlearning as gl
import numpy as np
import pytest
import scipy.sparse as sp
import torch
from cases import accuracy, awkward_matrix, blocks, labelled, reveal
from hypothesis import given
from hypothesis import strategies as st
from plain.nhols import OnTriangles, triangles_of
from scipy.optimize import minimize
from sklearn import semi_supervised
from sklearn.datasets import load_digits
from torch_geometric.nn import models
from torch_geometric.utils import from_scipy_sparse_matrix

from labelspread import HTV, NFOLS, CorrectAndSmooth, Graph, Labels, LabelSpreading, Poisson, PoissonMBO

KNOWN = labelled(24, {0: 0, 5: 0, 1: 1, 7: 2})
Y = Labels.from_codes(KNOWN, 3).indicator()


@given(st.integers(0, 10**6), st.floats(0.05, 0.9))
def test_label_spreading_reaches_its_closed_form(seed, beta):
    matrix = awkward_matrix(seed)
    expected = (1 - beta) * np.linalg.solve(np.eye(24) - beta * OnTriangles(matrix).s, Y)
    np.testing.assert_allclose(LabelSpreading(beta=beta).fit(Graph(matrix), KNOWN).scores_, expected, atol=1e-4)


def test_label_spreading_gives_the_distributions_of_scikit_learn():
    graph, truth = blocks()
    known, dense = reveal(truth, 3), graph.adjacency.toarray()
    peer = semi_supervised.LabelSpreading(lambda *_: dense, alpha=0.8, tol=1e-9, max_iter=999).fit(dense, known)
    ours = LabelSpreading(beta=0.8).fit(graph, known).label_distributions_
    np.testing.assert_allclose(ours[known < 0], peer.label_distributions_[known < 0], atol=1e-3)


def test_label_spreading_on_hyperedges_is_that_on_their_clique_expansion():
    graph = Graph.from_hyperedges(np.random.default_rng(1).integers(24, size=(20, 4)), 24, np.arange(1, 21))
    fits = [LabelSpreading(beta=0.7).fit(form, KNOWN).scores_ for form in (graph, Graph(graph.adjacency))]
    np.testing.assert_allclose(*fits, atol=1e-5)


@given(st.integers(0, 10**6), st.booleans())
def test_nfols_follows_equations_17_and_18(seed, clipped):
    matrix = awkward_matrix(seed)
    walk = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-99)
    f = y = 0.99 * Y + 0.01
    for _ in range(40):
        g = 0.8 * walk @ np.sqrt(f) + 0.2 * y
        f = np.minimum(g, 1) if clipped else g / g.sum(axis=0)
    found = NFOLS(beta=0.8, clipped=clipped, max_iter=40, tol=0).fit(Graph(matrix), KNOWN).scores_
    np.testing.assert_allclose(found, f, rtol=1e-4)


@pytest.mark.parametrize("beta", [0.1, 0.5, 0.9])
def test_htv_solves_its_quadratic_programme(beta):
    matrix = awkward_matrix(3)
    corners, y = triangles_of(matrix), np.where(KNOWN < 0, 0, np.where(KNOWN == 0, 1.0, -1))
    count, strength = len(corners), (1 - beta) / beta / (3 * len(corners) / 24)
    # One more variable for each triangle, which is at least every difference between its corners.
    nodes, spans = np.eye(24), np.eye(count)
    rows = np.vstack(
        [np.hstack([nodes[corners[:, a]] - nodes[corners[:, b]], spans]) for a in range(3) for b in range(3) if a != b]
    )
    curvature, target = np.r_[np.ones(24), np.full(count, 2 * strength)], np.r_[y, np.zeros(count)]
    solved = minimize(
        lambda x: (curvature @ (x - target) ** 2 / 2, curvature * (x - target)),
        0 * target,
        jac=True,
        method="SLSQP",
        constraints={"type": "ineq", "fun": rows.dot, "jac": lambda _: rows},
        options={"ftol": 1e-14, "maxiter": 500},
    )
    np.testing.assert_allclose(
        HTV(beta=beta, tol=1e-6).fit(Graph(matrix), KNOWN).scores_[:, 0], solved.x[:24], atol=1e-4
    )
    np.testing.assert_allclose(HTV(beta=beta).fit(Graph(matrix), KNOWN).scores_[:, 0], solved.x[:24], atol=1e-3)


@pytest.fixture(scope="module")
def digits():
    points, truth = load_digits(return_X_y=True)
    graph, known = Graph.from_points(points, 10), reveal(truth, 3)
    assert graph.components.max() == 0
    return graph, truth, known, np.flatnonzero(known >= 0)


def test_poisson_gives_the_scores_of_graphlearning(digits):
    graph, _, known, given = digits
    expected = gl.ssl.poisson(sp.csr_matrix(graph.adjacency), tol=1e-9).fit(given, known[given])
    np.testing.assert_allclose(Poisson(tol=1e-6).fit(graph, known).scores_, expected, atol=1e-4)


def test_poisson_mbo_gives_the_classes_of_graphlearning(digits):
    graph, truth, known, given = digits
    peer = gl.ssl.poisson_mbo(sp.csr_matrix(graph.adjacency), np.full(10, 0.1)).fit_predict(given, known[given])
    ours = PoissonMBO().fit(graph, known)
    assert (ours.transduction_ == peer).mean() > 0.99
    assert accuracy(ours, truth, known) > 0.9


def test_correct_and_smooth_gives_the_scores_of_torch_geometric(digits):
    graph, _, known, given = digits
    guesses, links = (
        np.random.default_rng(1).dirichlet(np.ones(10), len(known)),
        from_scipy_sparse_matrix(graph.adjacency)[0],
    )
    peer, rest = (
        models.CorrectAndSmooth(50, 0.8, 50, 0.8),
        (torch.tensor(known[given]), torch.tensor(known >= 0), links),
    )
    expected = peer.smooth(peer.correct(torch.tensor(guesses, dtype=torch.float32), *rest), *rest)
    np.testing.assert_allclose(
        CorrectAndSmooth().refine(graph, Labels.from_codes(known, 10), guesses), expected, atol=1e-4
    )
