import numpy as np
import pytest
import scipy.sparse as sp
from cases import accuracy, awkward_matrix, labelled, reveal
from hypothesis import given
from hypothesis import strategies as st
from plain import multilayer as plain
from plain.nhols import OnTriangles
from scipy.spatial.distance import cdist

from labelspread import AGML, BINOM, GMM, MULTI, SGMI, SMACD, AutoSpreading, Graph, Labels, MeanPropagation
from labelspread.datasets.generators import Draw, informative, noisy
from labelspread.methods.matching import greedy_matches

KNOWN = labelled(24, {0: 0, 5: 0, 1: 1, 7: 2})
Y = Labels.from_codes(KNOWN, 3).indicator()


def three_layers(seed):
    return np.array([awkward_matrix(seed + k) for k in range(3)])


def generated(case, n, std):
    dataset = case(Draw(1, 0, rng := np.random.default_rng(1)), n, std).interleaved(rng)
    return dataset.graph, dataset.truth


def laplacian(matrix, diagonal=1):
    return np.eye(len(matrix)) * diagonal - OnTriangles(matrix).s


MEANS = {
    "AGGR": ({}, lambda a: a.mean(axis=0)),
    "UNION": ({"mean": "max"}, lambda a: a.max(axis=0)),
    "MIN": ({"mean": "min", "absent": "zero"}, lambda a: a.min(axis=0)),
    "GEOM": ({"mean": "geometric"}, lambda a: np.cbrt(a.prod(axis=0))),
    "HARM as run": ({"mean": "harmonic"}, lambda a: np.nan_to_num(3 / np.where(a > 0, 1 / a, 0).sum(axis=0), posinf=0)),
    "HARM as defined": ({"mean": "harmonic", "absent": "zero"}, lambda a: 3 / (1 / a).sum(axis=0)),
    "cubic": ({"mean": 3}, lambda a: np.cbrt((a**3).mean(axis=0))),
    "one layer": ({"layer": 2}, lambda a: a[1]),
}


@pytest.mark.parametrize("name", MEANS)
@given(seed=st.integers(0, 10**6))
def test_fixed_means_propagate_on_their_dense_formula(name, seed):
    layers, (options, mean) = three_layers(seed), MEANS[name]
    with np.errstate(divide="ignore"):
        expected = plain.propagate(mean(layers), Y / np.sqrt(Y.sum(axis=0)))
    np.testing.assert_allclose(
        MeanPropagation(**options).fit(Graph.from_layers(layers), KNOWN).scores_, expected, rtol=1e-9
    )


@pytest.mark.parametrize("method", [MULTI, BINOM])
def test_bilevel_methods_agree_with_plain_frank_wolfe(method):
    graph, truth = generated(noisy, 90, 3)
    graph, known = Graph.from_layers([layer.sign() for layer in graph.layers]), reveal(truth, 10)
    expected = plain.bilevel(graph.layers, known, method is BINOM, n_splits=1, n_starts=3)
    np.testing.assert_allclose(method(n_splits=1, n_starts=3).fit(graph, known).scores_, expected, atol=1e-4)


@pytest.mark.parametrize("method", [MULTI, BINOM, SGMI, AutoSpreading])
def test_the_weight_goes_to_the_layer_that_is_not_noise(method):
    graph, truth = generated(noisy, 600, 2)
    known = reveal(truth, 40)
    model = method().fit(Graph.from_layers([graph.layers[k] for k in (1, 0, 2)]), known)
    assert np.mean(model.details_["layer_weights"], axis=0)[1] > 0.75
    assert accuracy(model, truth, known) > 0.95 > 0.8 > accuracy(MeanPropagation().fit(graph, known), truth, known)


def test_what_was_learned_is_exposed_and_feasible():
    graph, truth = generated(noisy, 300, 3)
    model = BINOM().fit(graph, reveal(truth, 20))
    np.testing.assert_allclose(model.beta_.sum(axis=1), np.ones(3))
    assert (model.beta_ >= 0).all() and (abs(model.alpha_) <= 20).all() and (model.lambda_ >= 0.1 - 1e-12).all()
    assert len(model.duality_gaps_) == 3 and min(map(min, model.duality_gaps_)) >= -1e-12


def test_gmm_has_its_closed_form():
    layers = three_layers(1)
    inverses = [np.linalg.inv(laplacian(a, a.any(axis=1)) + (np.log10(2) + 1e-6) * np.eye(24)) for a in layers]
    expected = np.linalg.solve(np.eye(24) + np.linalg.inv(np.mean(inverses, axis=0)), Y)
    np.testing.assert_allclose(GMM().fit(Graph.from_layers(layers), KNOWN).scores_, expected, atol=1e-7)


def test_sgmi_ends_on_the_smoothest_layer_with_its_closed_form():
    layers = three_layers(1)
    model = SGMI().fit(Graph.from_layers(layers), KNOWN)
    laplacians = [(full := laplacian(a - np.diag(np.diag(a)))) / np.linalg.norm(full) for a in layers]
    weights, f = model.details_["layer_weights"][0], model.scores_
    np.testing.assert_allclose(f, np.linalg.solve(np.eye(24) + np.tensordot(weights, laplacians, 1), Y), atol=1e-8)
    assert weights[np.argmin([np.trace(f.T @ part @ f) for part in laplacians])] == pytest.approx(1)


def test_agml_agrees_with_its_dense_iteration():
    graph, truth = generated(informative, 90, 4)
    known, laplacians = reveal(truth, 6), []
    for layer in graph.layers:
        squares, links = cdist(layer.toarray(), layer.toarray(), "sqeuclidean"), np.zeros((90, 90))
        for i, row in enumerate(squares):
            near = np.argsort(row, kind="stable")[1:7]
            links[i, near] = (row[near[-1]] - row[near]) / (5 * row[near[-1]] - row[near[:5]].sum())
        laplacians.append(laplacian((links + links.T) / 2))
    f, free, weights = Labels.from_codes(known, 3).indicator(), known < 0, np.ones(3)
    for _ in range(100):
        mixed = np.tensordot(weights, laplacians, 1)[free]
        f[free] = np.linalg.solve(mixed[:, free], -0.5 * mixed[:, ~free] @ f[~free])
        weights = [0.5 / np.sqrt(np.trace(f.T @ part @ f)) for part in laplacians]
    np.testing.assert_allclose(AGML().fit(graph, known).scores_, f, atol=1e-4)


def test_smacd_recovers_the_factors_of_a_tensor_of_exact_rank():
    truth = np.arange(60) % 3
    same = sp.csr_array(np.equal.outer(truth, truth).astype(float))
    assert SMACD().fit(Graph.from_layers([same, same]), reveal(truth, 4)).transduction_.tolist() == truth.tolist()


@given(st.integers(0, 10**6))
def test_matching_takes_the_largest_counts_first(seed):
    truth, predicted = np.random.default_rng(seed).integers(4, size=(2, 30))
    assert greedy_matches(truth, predicted, 4)[0] / 30 == plain.matched(truth, predicted, 4)
