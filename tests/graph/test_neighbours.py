import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA

from labelspread import Graph
from labelspread.graph import neighbours
from labelspread.graph.neighbours import nearest_neighbours, principal_components


def brute_force(points, count):
    squares = cdist(points, points, "sqeuclidean")
    np.fill_diagonal(squares, np.inf)
    return np.argsort(squares, axis=1, kind="stable")[:, :count]


@given(st.integers(0, 10**6), st.sampled_from([1, 3, 20, 150]), st.sampled_from([2, 256, 10**4]))
def test_whole_numbers_are_exact_with_ties_to_the_lowest_index(seed, features, values):
    points = np.random.default_rng(seed).integers(values, size=(600, features))
    np.testing.assert_array_equal(nearest_neighbours(points, 6)[0], brute_force(points, 6))


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-20, 0), (1e20, 0), (1e-3, 1e6)])
def test_real_numbers_are_exact_at_any_scale(scale, offset):
    rng = np.random.default_rng(1)
    points = offset + scale * (rng.normal(size=(900, 140)) + 1000 * rng.integers(2, size=(900, 1)))
    np.testing.assert_array_equal(nearest_neighbours(points, 5)[0], brute_force(points, 5))


def test_the_papers_graph_is_the_union_of_six_others_and_a_loop():
    points = load_digits().data
    expected = np.eye(len(points))
    np.put_along_axis(expected, brute_force(points, 6), 1, axis=1)
    np.testing.assert_array_equal(Graph.from_points(points).adjacency.toarray(), np.maximum(expected, expected.T))


def test_sparse_points_have_the_neighbours_of_dense_ones():
    points = sp.random_array((200, 30), density=0.4, rng=1, format="csr")
    np.testing.assert_array_equal(nearest_neighbours(points, 4)[0], brute_force(points.toarray(), 4))


@given(st.integers(0, 10**6), st.sampled_from([0.003, 0.03, 0.5]))
def test_sparse_whole_numbers_are_exact_with_empty_rows_negative_values_and_ties(seed, density):
    rng = np.random.default_rng(seed)
    points = rng.integers(-2, 3, (300, 60)) * (rng.random((300, 60)) < density)
    np.testing.assert_array_equal(nearest_neighbours(sp.csr_array(points), 6)[0], brute_force(points, 6))


def test_above_the_stated_size_nearly_all_neighbours_are_found(monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", 1000)
    points = load_digits().data + np.random.default_rng(1).normal(0, 0.01, (1797, 64))
    assert (nearest_neighbours(points, 6)[0] == brute_force(points, 6)).mean() > 0.98


def test_principal_components_are_those_of_scikit_learn():
    points = load_digits().data
    np.testing.assert_allclose(abs(principal_components(points, 10)), abs(PCA(10).fit_transform(points)), atol=1e-6)
