import numpy as np
import pytest
from cases import accuracy, blocks, reveal
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from scipy.stats import binomtest
from sklearn.datasets import load_digits

from labelspread import NHOLS, AutoSpreading, Graph, LabelSpreading, Poisson, assess
from labelspread.methods.stacking import balancing_offsets, fit_weights

POINTS, TRUTH = load_digits(return_X_y=True)
DIGITS = Graph.from_points(POINTS)


def mean_accuracy(method, draws):
    return np.mean([accuracy(method.fit(data, known), truth, known) for data, truth, known in draws])


@pytest.mark.parametrize(
    "draws",
    [
        lambda: [
            (*(case := blocks((100, 200, 400), 0.1, 3, seed)), reveal(case[1], 20, seed)) for seed in (11, 12, 13)
        ],
        lambda: [(DIGITS, TRUTH, reveal(TRUTH, [30, 3] * 5, seed)) for seed in (11, 12, 13)],
    ],
    ids=["equal labels of unequal classes", "unequal labels of equal classes"],
)
def test_labels_need_not_be_in_proportion(draws):
    draws, rivals = draws(), [NHOLS(mixing="max"), NHOLS(mixing="l2"), LabelSpreading(), Poisson()]
    assert mean_accuracy(AutoSpreading(), draws) >= max(mean_accuracy(rival, draws) for rival in rivals) - 0.01


def test_nodes_get_a_class_even_where_the_graph_contradicts_the_held_out_labels():
    graph, truth = blocks((150, 150), p_in=0.05, ratio=0.7)
    for seed in range(5):
        assert (AutoSpreading().fit(graph, reveal(truth, 60, seed)).transduction_ >= 0).mean() > 0.99


def test_it_makes_fewer_errors_than_nhols_from_few_labels():
    draws = [(DIGITS, TRUTH, reveal(TRUTH, 3, seed)) for seed in range(11, 16)]
    assert 1 - mean_accuracy(AutoSpreading(), draws) < 0.8 * (1 - mean_accuracy(NHOLS(mixing="l2"), draws))


@pytest.mark.parametrize("scale", [1e-9, 1e9, 10.0 ** (np.arange(64) % 8)], ids=["tiny", "huge", "mixed units"])
def test_the_scale_of_the_features_does_not_matter(scale):
    assert mean_accuracy(AutoSpreading(), [(POINTS * scale, TRUTH, reveal(TRUTH, 5))]) > 0.9


@given(st.integers(0, 10**6))
def test_the_learned_weights_minimise_their_loss(seed):
    rng = np.random.default_rng(seed)
    classes, prior = rng.integers(3, size=40), np.array([1.0, 0, 2])
    evidence = rng.normal(size=(40, 3, 3)) + np.eye(3)[classes, :, None] * [1, -1, 0.3]

    def loss(weights):
        return (
            -log_softmax(evidence @ weights, axis=1)[np.arange(40), classes].sum()
            + 0.5 * ((weights - prior) ** 2).sum()
        )

    found = fit_weights(evidence, classes, np.ones(40), np.zeros(3), prior, 0.5)
    assert found.min() >= 0
    assert loss(found) <= minimize(loss, prior, bounds=[(0, None)] * 3).fun + 1e-3


def test_balancing_gives_the_classes_their_shares():
    logits, shares = np.random.default_rng(1).normal(size=(500, 2, 3)), np.array([0.7, 0.2, 0.1])
    balanced = softmax(logits + balancing_offsets(logits, shares), axis=2)
    np.testing.assert_allclose(balanced.mean(axis=0), [shares] * 2, atol=1e-4)


@pytest.mark.parametrize("method", [AutoSpreading(), LabelSpreading(beta=0.9)], ids=["auto", "ls"])
def test_confidence_is_calibrated_and_the_interval_covers(method):
    errors, covered = [], []
    for seed in range(11, 21):
        known = reveal(TRUTH, 5, seed)
        judged, shown = assess(method.fit(DIGITS, known)), method.status_ == "predicted"
        right, confidence = (method.transduction_ == TRUTH)[shown], judged.confidence[shown]
        errors.append(abs(np.bincount((confidence * 10).astype(int), right - confidence)).sum() / len(right))
        covered.append(judged.interval[0] <= right.mean() <= judged.interval[1])
        binomial = binomtest(round(50 * judged.accuracy), 50).proportion_ci(0.9, "wilson")
        assert np.ptp(judged.interval) <= 1.5 * np.ptp(binomial)
    assert np.mean(errors) <= 0.1
    assert np.mean(covered) >= 0.8


def test_with_one_label_a_class_no_accuracy_is_claimed():
    judged = assess(AutoSpreading().fit(DIGITS, reveal(TRUTH, 1)))
    assert judged.n_held_out == 0 and np.isnan(judged.accuracy)
