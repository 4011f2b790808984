"""What every method of config.yaml promises."""

import pickle

import numpy as np
import pytest
import scipy.sparse as sp
from cases import METHODS, SHIPPED, accuracy, blocks, registered, reveal
from sklearn.base import clone

from labelspread import Graph
from labelspread.datasets.dataset import Dataset
from labelspread.experiments import trials
from labelspread.experiments.config import parse_config
from labelspread.experiments.plan import Plan
from labelspread.pipeline.project import project_root

pytestmark = pytest.mark.parametrize("name", METHODS)
GRAPH, TRUTH = blocks()
KNOWN = reveal(TRUTH, 8)


def test_it_is_accurate_deterministic_cloneable_and_picklable(name):
    model = registered(name).fit(GRAPH, KNOWN)
    assert accuracy(model, TRUTH, KNOWN) > 0.6
    assert model.transduction_[KNOWN >= 0].tolist() == KNOWN[KNOWN >= 0].tolist()
    np.testing.assert_allclose(model.label_distributions_.sum(axis=1), 1)
    assert model.label_distributions_.min() >= 0
    # A fresh graph, and one on which other labels have been fitted, give the same scores.
    used = Graph(GRAPH.adjacency)
    registered(name).fit(used, reveal(TRUTH[::-1], 2))
    np.testing.assert_array_equal(clone(model).fit(used, KNOWN).scores_, model.scores_)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).transduction_, model.transduction_)


def test_no_class_goes_to_a_node_that_no_label_reaches(name):
    graph = Graph(sp.block_diag([GRAPH.adjacency, np.ones((4, 4)), np.zeros((1, 1))]))
    names = np.array(["x", "10", "Z z", None])
    model = registered(name).fit(graph, names[np.r_[KNOWN, [-1] * 5]])
    assert model.transduction_[120:].tolist() == [-1] * 5
    assert set(model.status_[120:]) == {"unreachable"}
    assert (model.transduction_[:120] == names[TRUTH]).mean() > 0.4


def test_layers_hyperedges_and_points_are_accepted(name):
    rng = np.random.default_rng(1)
    hyperedges = [rng.choice(np.flatnonzero(k % 3 == TRUTH), 4) for k in range(300)]
    hyperedges.append([np.argmax(k == TRUTH) for k in range(3)])
    layers = Graph.from_layers([GRAPH.adjacency, GRAPH.adjacency * 2])
    for data in (layers, Graph.from_hyperedges(hyperedges, 120), 6 * np.eye(3)[TRUTH] + rng.normal(size=(120, 3))):
        assert accuracy(registered(name).fit(data, KNOWN), TRUTH, KNOWN) > 0.4


def test_a_trial_is_unaffected_by_the_hidden_labels(name, monkeypatch):
    """The same known labels with other hidden ones: the accuracy changes, and the scores do not."""
    study = {"datasets": ["digits"], "methods": [name], "percent_labeled": [10]}
    plan = Plan(parse_config(SHIPPED | {"run": [], "studies": {"s": study}}), project_root())
    fits, accuracies, make = [], [], trials.make_estimator
    monkeypatch.setattr(trials, "nhols_draw", lambda *_: KNOWN)
    monkeypatch.setattr(trials, "make_estimator", lambda *a, **k: fits.append(make(*a, **k)) or fits[-1])
    for truth in (TRUTH, np.where(KNOWN < 0, (TRUTH + 1) % 3, TRUTH)):
        monkeypatch.setattr(trials.Runner, "dataset", lambda *_, truth=truth: Dataset(GRAPH, truth))
        accuracies.append(trials.Runner(plan.jobs("s")[0]).run("original", 10.0, 0)["accuracy"])
    np.testing.assert_array_equal(fits[0].scores_, fits[1].scores_)
    assert accuracies[0] > 1 / 3 > accuracies[1]
