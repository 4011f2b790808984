import numpy as np
import pandas as pd
import pytest
from scipy import stats

from labelspread.experiments import reproduction
from labelspread.experiments.statistics import compare, holm, leaderboard
from labelspread.pipeline.project import project_root


def trials_of(scores, study="s", percent=5.0):
    """`scores[dataset][method]` lists the trials' accuracies; None is a failure."""
    rows = [
        (study, dataset, "original", percent, trial, method, value, value, value, 1.0, "ok" if value else "failed")
        for dataset, methods in scores.items()
        for method, values in methods.items()
        for trial, value in enumerate(values)
    ]
    columns = "study dataset setting percent_labeled trial method accuracy matched_accuracy score seconds status"
    return pd.DataFrame(rows, columns=columns.split())


def test_holm_on_a_worked_example():
    np.testing.assert_allclose(holm(np.array([0.01, 0.04, 0.03, 0.005])), [0.03, 0.06, 0.06, 0.02])


def test_tests_and_intervals_are_those_of_scipy():
    rng = np.random.default_rng(1)
    scores = pd.DataFrame(rng.normal(size=(8, 1)) + rng.normal([1, 0.98, 0], 0.1, (8, 3)), columns=list("abc"))
    found, best = compare(scores), scores.mean().idxmax()
    assert found.p["c"] == pytest.approx(2 * stats.ttest_rel(scores[best], scores.c).pvalue)
    assert found.top.tolist() == [True, True, False]
    assert 2 * found.margin["a"] == pytest.approx(np.ptp(stats.ttest_1samp(scores.a, 0).confidence_interval()))


def test_the_critical_difference_is_that_of_demsars_example():
    rng = np.random.default_rng(1)
    board = leaderboard(trials_of({str(d): {m: rng.random(2) for m in "abcd"} for d in range(14)}))
    assert board.critical_difference == pytest.approx(1.25, abs=0.005)


def test_a_method_with_a_gap_has_no_mean_and_no_rank():
    trials = trials_of({"x": {"a": [0.5, 0.6], "b": [0.9, None]}, "y": {"a": [0.5, 0.6], "b": [0.9, 0.8]}})
    assert reproduction.cell_means(trials).ours.isna().tolist() == [False, True, False, False]
    assert leaderboard(trials).overall.method.tolist() == ["a"]
    assert reproduction.performance(trials).isna().all(axis=None)


def test_performance_ratio_and_rank_by_hand():
    found = reproduction.performance(
        trials_of({"x": {"a": [0.8, 0.8], "b": [0.4, 0.4]}, "y": {"a": [0.3, 0.6], "b": [0.6, 0.6]}})
    )
    assert found.APR.tolist() == pytest.approx([0.875, 0.75])
    assert found.average_rank.tolist() == [1.375, 1.625]


@pytest.mark.parametrize(
    ("mean", "spread", "verdict"),
    [
        (0.888, 0, "reproduced"),
        (0.89, 0, "higher"),
        (0.868, 0, "lower"),
        (0.868, 0.01, "reproduced"),
        (0.86, 0.01, "lower"),
    ],
)
def test_verdicts_against_a_published_87_9_with_std_0_5(mean, spread, verdict):
    trials = trials_of({"Rice31": {"nhols-arith": mean + spread * np.array([-1, -1, 0, 1, 1])}})
    folder = project_root() / "data" / "published"
    found = reproduction.reproduction(reproduction.cell_means(trials), {"s": {"published": "nhols"}}, folder)
    assert found.verdict.tolist() == [verdict]
