"""Ordinary inputs on which other tools are silently wrong. `cli/test_predict.py` has those that need a file."""

import numpy as np
import pytest
import scipy.sparse as sp
from cases import accuracy, blocks, clique_edges, from_edges, labelled, path_edges, reveal
from scipy.linalg import block_diag
from sklearn.datasets import load_digits, make_blobs
from sklearn.model_selection import GridSearchCV

from labelspread import NHOLS, AutoSpreading, Graph, LabelSpreading, Poisson, assess

GRAPH, TRUTH = blocks()
KNOWN = reveal(TRUTH, 5)


@pytest.fixture(params=[AutoSpreading, NHOLS, LabelSpreading, Poisson])
def method(request):
    return request.param()


def test_an_isolated_node_leaves_the_others_unaffected(method):
    alone = method.fit(GRAPH, KNOWN).transduction_.tolist()
    with_one = method.fit(Graph(sp.block_diag([GRAPH.adjacency, [[0]]])), [*KNOWN, -1])
    assert with_one.transduction_.tolist() == [*alone, -1]


def test_two_triangles_keep_their_own_classes(method):
    graph = from_edges(clique_edges([0, 1, 2]) + clique_edges([3, 4, 5]))
    assert method.fit(graph, labelled(6, {0: 1, 3: 0})).transduction_.tolist() == [1, 1, 1, 0, 0, 0]


@pytest.mark.parametrize("n", [200, 2000])
def test_on_a_long_path_no_node_gets_the_further_end(method, n):
    found = method.fit(from_edges(path_edges(n)), labelled(n, {0: 0, n - 1: 1})).transduction_
    assert not (found == (np.arange(n) < n / 2)).any()
    assert set(method.status_[found < 0]) <= {"undecided"}
    if isinstance(method, AutoSpreading):
        assert (found >= 0).all()


@pytest.mark.parametrize("weight", [np.nan, -1, np.inf])
def test_a_bad_weight_is_an_error_that_names_its_row(weight):
    with pytest.raises(ValueError, match="row 1, column 2"):
        Graph([[0, 1, 0], [1, 0, weight], [0, weight, 0]])


def test_a_zero_weight_reaches_nothing(method):
    matrix = sp.csr_array(([1.0, 1, 0, 0], ([0, 1, 1, 2], [1, 0, 2, 1])))
    assert matrix.nnz == 4
    assert method.fit(Graph(matrix), [0, 1, -1]).status_[2] == "unreachable"


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_the_scale_of_the_weights_is_ignored(method, scale):
    expected = method.fit(GRAPH, KNOWN).scores_
    np.testing.assert_allclose(method.fit(Graph(GRAPH.adjacency * scale), KNOWN).scores_, expected, atol=1e-4)


def test_edges_listed_one_way_are_made_symmetric_with_a_warning():
    with pytest.warns(UserWarning, match="not symmetric"):
        assert not (Graph(sp.triu(GRAPH.adjacency)).adjacency != GRAPH.adjacency).nnz


@pytest.mark.parametrize("unknown", [-1, "-1", "", " ", None, np.nan])
def test_text_classes_with_any_mark_for_unknown(method, unknown):
    found = method.fit(from_edges(path_edges(4)), ["NA", unknown, unknown, "b"])
    assert found.transduction_.tolist() == ["NA", "NA", "b", "b"]


@pytest.mark.parametrize(("a", "b"), [(1, 2), (20, 10), (-7, 0)])
def test_classes_may_be_any_numbers(method, a, b):
    assert method.fit(from_edges(path_edges(4)), [a, -1, -1, b]).transduction_.tolist() == [a, a, b, b]


def test_copies_of_a_point_share_its_class(method):
    points, truth = make_blobs(60, centers=[[0, 0], [9, 9]], random_state=1)
    known = np.r_[reveal(truth, 3), 1, [-1] * 29]
    assert method.fit(np.vstack([points, [[1, 1]] * 30]), known).transduction_[60:].tolist() == [1] * 30


def test_ten_thousand_embeddings_need_only_thirty_labels():
    points, truth = make_blobs(10_000, 128, centers=10, cluster_std=15, random_state=1)
    known = reveal(truth, 3)
    ours, poisson = (accuracy(method.fit(points, known), truth, known) for method in (AutoSpreading(), Poisson()))
    assert ours >= poisson > 0.9


def test_one_label_a_class_does_not_collapse():
    points, truth = load_digits(return_X_y=True)
    known = reveal(truth, 1)
    assert accuracy(AutoSpreading().fit(points, known), truth, known) > 0.85


def test_twenty_labels_against_two_do_not_swamp_the_second_class():
    graph, truth = blocks((150, 150), 0.1, 8)
    known = reveal(truth, [20, 2])
    assert accuracy(AutoSpreading().fit(graph, known), truth, known) >= 0.98


@pytest.mark.parametrize("method", [AutoSpreading(), LabelSpreading(beta=0.9)], ids=["auto", "ls"])
def test_a_hub_follows_the_majority_of_its_leaves_which_keep_their_labels(method):
    known = [-1, *[1] * 60, *[0] * 20]
    assert method.fit(from_edges([(0, leaf) for leaf in range(1, 81)]), known).transduction_.tolist() == [1, *known[1:]]


def test_a_label_that_the_graph_contradicts_is_kept_and_reported():
    known = reveal(TRUTH, 12)
    wrong = np.flatnonzero(known == 0)[0]
    known[wrong] = 1
    model = AutoSpreading().fit(GRAPH, known)
    assert model.disagreements_.tolist() == [wrong] and model.transduction_[wrong] == 1


def test_an_exact_tie_is_flagged(method):
    model = method.fit(from_edges(path_edges(5)), [0, -1, -1, -1, 1])
    assert model.transduction_.tolist() == [0, 0, -1, 1, 1] and model.status_[2] == "undecided"


def test_a_graph_with_no_structure_is_judged_at_chance_level():
    graph, truth = blocks((300, 300), 0.02, 1)
    model = AutoSpreading().fit(graph, reveal(truth, 50))
    judged = assess(model)
    assert judged.interval[0] <= judged.chance < 0.65
    assert judged.confidence[model.status_ == "predicted"].mean() == pytest.approx(0.5, abs=0.1)


def test_one_good_layer_is_not_lost_among_two_noisy_ones():
    layers = [blocks(ratio=1, seed=2)[0].adjacency, GRAPH.adjacency, blocks(ratio=1, seed=3)[0].adjacency]
    assert accuracy(AutoSpreading().fit(Graph.from_layers(layers), KNOWN), TRUTH, KNOWN) > 0.98


def test_a_few_huge_hyperedges_do_not_drown_the_small_ones(method):
    rng = np.random.default_rng(1)
    small = [rng.choice(np.flatnonzero(k % 3 == TRUTH), 3, replace=False) for k in range(400)]
    graph = Graph.from_hyperedges(small + [rng.permutation(120)[:100] for _ in range(4)])
    assert accuracy(method.fit(graph, KNOWN), TRUTH, KNOWN) > 0.95


def test_a_600_clique_is_refused_by_nhols_and_not_by_auto():
    graph, known = Graph(block_diag(np.ones((600, 600)), np.ones((3, 3)))), labelled(603, {0: 0, 602: 1})
    with pytest.raises(ValueError, match="more than 20,000,000 triangles"):
        NHOLS().fit(graph, known)
    assert AutoSpreading().fit(graph, known).transduction_.tolist() == [0] * 600 + [1] * 3


def test_a_grid_search_does_not_count_unlabelled_rows_as_errors():
    points, truth = load_digits(return_X_y=True)
    search = GridSearchCV(LabelSpreading(), {"beta": [0.5, 0.9]}, cv=3).fit(points, reveal(truth, 10))
    assert search.best_score_ > 0.8
