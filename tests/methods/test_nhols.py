import numpy as np
import pytest
from cases import awkward_matrix, blocks, from_edges, karate, labelled, path_edges, reveal
from hypothesis import given
from hypothesis import strategies as st
from plain.nhols import MIXINGS, OnHyperedges, OnTriangles
from scipy.optimize import minimize

from labelspread import NHOLS, Graph
from labelspread.methods.labels import Labels

seeds = st.integers(0, 10**6)
mixings = st.sampled_from([*MIXINGS, -3.0, 0.5, 4.0])
KNOWN = labelled(24, {0: 0, 5: 0, 1: 1, 7: 2})
# From the authors' program: nodes 0, 2, 9, 11 and 33 of the karate club, after 40 iterations from node 0.
REFERENCE = {
    "arithmetic": [0.471774, 0.282167, 0.099599, 0.110215, 0.234636],
    "harmonic": [0.993803, 0.213824, 0.049222, 0.169286, 0.089439],
    "l2": [0.443136, 0.281565, 0.104559, 0.104811, 0.256566],
    "geometric": [0.647694, 0.260608, 0.069589, 0.134425, 0.132686],
    "max": [0.403061, 0.273191, 0.106904, 0.093547, 0.271693],
}


def scores(graph, known, mixing, **options):
    return NHOLS(**{"mixing": mixing, "alpha": 0.5, "beta": 0.4} | options).fit(graph, known).scores_


@pytest.mark.parametrize("mixing", REFERENCE)
def test_scores_are_those_of_the_authors_program(mixing):
    found = scores(karate(), labelled(34, {0: 0, 33: 1}), mixing, max_iter=40)
    np.testing.assert_allclose(found[[0, 2, 9, 11, 33], 0], REFERENCE[mixing], atol=1e-5)


@given(seeds, mixings, st.booleans(), st.sampled_from([(0.5, 0.4), (0.8, 0.1), (0.0, 0.6), (0.7, 0.0)]))
def test_scores_are_those_of_algorithm_1(seed, mixing, weighted, weights):
    matrix = awkward_matrix(seed, weighted=weighted)
    matrix /= matrix.max()
    found = scores(Graph(matrix), KNOWN, mixing, alpha=weights[0], beta=weights[1], max_iter=40)
    np.testing.assert_allclose(found, OnTriangles(matrix).scores(KNOWN, mixing, *weights), rtol=1e-4)


@pytest.mark.parametrize("mixing", MIXINGS)
def test_a_graph_of_many_tiles_and_one_of_no_triangle_agree_with_algorithm_1(mixing):
    for graph in (blocks()[0], from_edges(path_edges(120))):
        known = labelled(120, {0: 0, 119: 1})
        expected = OnTriangles(graph.adjacency).scores(known, mixing, 0.5, 0.4)
        np.testing.assert_allclose(scores(graph, known, mixing, max_iter=40), expected, rtol=1e-4)


@pytest.mark.parametrize("mixing", [*MIXINGS, -3.0, 4.0])
def test_hyperedges_of_any_size_and_weight(mixing):
    rng = np.random.default_rng(1)
    hyperedges = [rng.integers(23, size=size).tolist() for size in (1, 2, 2, 3, 3, 4, 5, 9, 30)]
    weights = np.r_[rng.uniform(0.1, 1, 8), 1]
    found = scores(Graph.from_hyperedges(hyperedges, 24, weights), KNOWN, mixing, max_iter=6)
    expected = OnHyperedges(hyperedges, weights, 24).scores(KNOWN, mixing, 0.5, 0.4, steps=6)
    np.testing.assert_allclose(found, expected, rtol=1e-4)


@given(seeds, mixings)
def test_every_positive_start_has_the_same_limit_with_phi_one(seed, mixing):
    graph = Graph(awkward_matrix(seed, weighted=False))
    plain, limit = OnTriangles(graph.adjacency), scores(graph, KNOWN, mixing, tol=0, max_iter=1500)[:, 0]
    start = np.random.default_rng(seed).lognormal(0, 2, 24)
    np.testing.assert_allclose(limit, plain.solve(KNOWN == 0, mixing, 0.5, 0.4, 5000, 1e-10, start), rtol=1e-4)
    assert plain.phi(limit, mixing) == pytest.approx(1, abs=1e-5)


@given(seeds, mixings)
def test_node_order_is_of_no_consequence(seed, mixing):
    matrix, order = awkward_matrix(seed), np.random.default_rng(seed).permutation(24)
    shuffled = scores(Graph(matrix[order][:, order]), KNOWN[order], mixing, max_iter=40)
    np.testing.assert_allclose(shuffled, scores(Graph(matrix), KNOWN, mixing, max_iter=40)[order], rtol=1e-4)


def test_the_grid_has_the_papers_sixteen_points_with_beta_outermost():
    settings = NHOLS().candidates()
    assert len(settings) == 16
    assert settings[:2] == [{"beta": 0.1, "alpha": 0.3}, {"beta": 0.1, "alpha": 0.4}]


def test_tuning_picks_what_plain_cross_validation_picks():
    graph, truth = blocks(p_in=0.15, ratio=3)
    known, plain = reveal(truth, 5), OnTriangles(graph.adjacency)
    rng, labels = np.random.default_rng(0), Labels.from_codes(known, 3)
    splits = [labels.halves(rng) for _ in range(5)]

    def hits(setting):
        for train, held in splits:
            seen = labelled(120, dict(zip(train.nodes, train.classes, strict=True)))
            yield (plain.scores(seen, "max", **setting)[held.nodes].argmax(axis=1) == held.classes).sum()

    totals = [sum(hits(setting)) for setting in NHOLS().candidates()]
    assert len(set(totals)) > 1
    assert NHOLS(mixing="max", max_iter=40).fit(graph, known).best_params_ == NHOLS().candidates()[np.argmax(totals)]


def test_with_one_label_a_class_the_stated_setting_is_used():
    assert NHOLS().fit(karate(), labelled(34, {0: 0, 33: 1})).best_params_ == {"alpha": 0.5, "beta": 0.4}


class TestTheorem33:
    """The theorem says that the limit minimises objective 13 where φ = 1, for μ = α/γ = 5 and λ = β/γ = 4."""

    graph, truth = blocks((10, 10), p_in=0.8, ratio=4)
    known, plain = reveal(truth, 1), OnTriangles(graph.adjacency)

    def limit(self, mixing):
        found = scores(self.graph, self.known, mixing, tol=0, max_iter=500)[:, 0]
        return found, self.plain.anchor(self.known == 0, mixing)

    @pytest.mark.parametrize("mixing", MIXINGS)
    def test_the_limit_is_an_eigenvector_and_not_a_fixed_point_of_the_step(self, mixing):
        f, y = self.limit(mixing)
        g = self.plain.step(f, y, mixing, 0.5, 0.4)
        np.testing.assert_allclose(g, self.plain.phi(g, mixing) * f, rtol=1e-4)
        assert self.plain.phi(g, mixing) > 1.3

    @pytest.mark.parametrize("edge_weight", [4, 2], ids=["as printed", "each edge once"])
    @pytest.mark.parametrize("mixing", ["arithmetic", "harmonic", "l2", "geometric"])
    def test_another_point_with_phi_one_has_a_lower_objective(self, mixing, edge_weight):
        f, y = self.limit(mixing)

        def on_slice(logs):
            x = np.exp(logs)
            return self.plain.objective(x / self.plain.phi(x, mixing), y, mixing, edge_weight, 5)

        assert minimize(on_slice, np.log(f)).fun < (1 - 1e-4) * on_slice(np.log(f))

    def test_the_arithmetic_limit_minimises_the_modified_objective_on_its_sphere(self):
        f, y = self.limit("arithmetic")

        def on_sphere(x):
            x = x * np.linalg.norm(f) / np.linalg.norm(x)
            return self.plain.objective(x, y, "arithmetic", 2, 5) - 5 / 2 * self.plain.phi(x, "arithmetic") ** 2

        best = minimize(on_sphere, y).x
        np.testing.assert_allclose(best * np.linalg.norm(f) / np.linalg.norm(best), f, atol=1e-4)
