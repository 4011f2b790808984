"""The library as users of scikit-learn expect it."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from cases import blocks, karate, labelled, reveal
from sklearn.datasets import load_digits
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from labelspread import NHOLS, AutoSpreading, LabelSpreading, Method, Poisson

POINTS, TRUTH = load_digits(return_X_y=True)


@parametrize_with_checks(
    [NHOLS(alpha=0.5, beta=0.4, max_iter=40), LabelSpreading(beta=0.5), Poisson(), AutoSpreading(rounds=1)],
    expected_failed_checks=lambda _: {"check_classifiers_classes": "it uses −1 as a class, which here means unknown"},
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_a_pipeline_predicts_text_classes_for_new_rows_of_a_data_frame():
    frame = pd.DataFrame(POINTS).add_prefix("pixel")
    names, known = pd.Series(TRUTH).map("digit {}".format), reveal(TRUTH[:1200], 10)
    model = make_pipeline(StandardScaler(), AutoSpreading()).fit(frame[:1200], names[:1200].where(known >= 0))
    assert (model.predict(frame[1200:]) == names[1200:]).mean() > 0.85
    assert (model.classes_[model.predict_proba(frame[1200:]).argmax(axis=1)] == model.predict(frame[1200:])).all()


def test_sparse_features_work():
    model = AutoSpreading().fit(sp.csr_array(POINTS), reveal(TRUTH, 5))
    assert (model.transduction_ == TRUTH).mean() > 0.9
    assert model.score(sp.csr_array(POINTS[:200]), TRUTH[:200]) > 0.9


class Neighbours(Method):
    sign: int = 1

    def spread(self, graph, labels):
        return self.sign * (graph.adjacency @ labels.indicator())


def test_a_users_method_is_tuned_like_ours():
    graph, truth = blocks()
    assert Neighbours(grid={"sign": [-1, 1, 2]}).fit(graph, reveal(truth, 10)).best_params_ == {"sign": 1}


@pytest.mark.parametrize(
    ("model", "y", "message"),
    [
        (NHOLS(), [0, 1], "34 nodes but y has 2"),
        (NHOLS(), labelled(34, {0: 0}), "at least two classes"),
        (NHOLS(mixing="maximum"), None, "mixing must be a number or one of"),
        (NHOLS(alpha=0.6, beta=0.4), None, "with a sum below 1"),
        (NHOLS(grid={"gamma": [1]}), None, "has no parameter"),
        (LabelSpreading(beta=1), None, "beta must be"),
        (Neighbours(sign=np.nan), None, "must return finite scores"),
    ],
)
def test_bad_arguments_are_named(model, y, message):
    with pytest.raises(ValueError, match=message):
        model.fit(karate(), labelled(34, {0: 0, 33: 1}) if y is None else y)
