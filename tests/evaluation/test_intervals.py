from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import calibration as reference_calibration
from sklearn import metrics

from deadpan.evaluation import intervals
from deadpan.evaluation.curves import calibration, precision_recall
from deadpan.evaluation.intervals import bootstrap_intervals, paired_differences
from deadpan.evaluation.metrics import sarcasm_metrics

SCORES = st.sampled_from([0.0, 0.1, 0.5, 0.9, 1.0, float("nan")])
ROWS = st.lists(st.tuples(st.booleans(), SCORES, SCORES), min_size=1, max_size=12)


@pytest.fixture
def few_resamples(monkeypatch):
    monkeypatch.setattr(intervals, "RESAMPLES", 500)


def two_models(rows, seed):
    """Labels, and the scores of two models that share most of their mistakes. The first is the better."""
    generator = np.random.default_rng(seed)
    truth, shared, own = generator.random(rows) < 0.35, *generator.normal(size=(2, rows))
    return truth, 1.4 * truth + shared, 1.1 * truth + 0.9 * shared + 0.44 * own


def test_intervals_hold_the_true_values_95_times_in_100(few_resamples):
    truth, first, second = two_models(300_000, seed=0)
    ours, theirs = (vars(sarcasm_metrics(truth, scores, 0.5)) for scores in (first, second))
    held, trials = Counter(), 300
    for seed in range(1, trials + 1):
        truth, first, second = two_models(100, seed)
        for name, (low, high) in bootstrap_intervals(truth, first, 0.5).items():
            held[name] += low <= ours[name] <= high
        for name, (_, low, high) in paired_differences(truth, first, second).items():
            held[f"difference in {name}"] += low <= ours[name] - theirs[name] <= high
    assert len(held) == 14
    assert {name: count for name, count in held.items() if not 0.91 <= count / trials <= 0.99} == {}


def test_intervals_agree_with_resampling_the_rows():
    truth, first, second = two_models(400, seed=1)

    def figures(truth, first, second):
        ours, theirs = (vars(sarcasm_metrics(truth, scores, 0.5)) for scores in (first, second))
        return [value for name in names for value in (ours[name], ours[name] - theirs[name])]

    alone, paired = bootstrap_intervals(truth, first, 0.5), paired_differences(truth, first, second)
    names = list(alone)
    expected = stats.bootstrap(
        (truth, first, second), figures, paired=True, n_resamples=1000, method="percentile", rng=0
    ).confidence_interval
    found = np.array([ends for name in names for ends in (alone[name], paired[name][1:])])
    assert (np.abs(found.T - expected) < 0.1 * (expected.high - expected.low)).all()


def test_ten_hits_of_ten_leave_doubt():
    truth = np.arange(20) < 10
    found = bootstrap_intervals(truth, truth, 0.5)
    assert found["recall"] == pytest.approx((stats.beta.ppf(0.025, 10.5, 0.5), 1), abs=0.01)
    assert found["roc_auc"].low < 0.95


def test_pairing_sees_a_gain_that_two_intervals_hide():
    truth, first, second = two_models(600, seed=2)
    ours, theirs = (bootstrap_intervals(truth, scores, 0.5)["roc_auc"] for scores in (first, second))
    assert ours.low < theirs.high
    assert paired_differences(truth, first, second)["roc_auc"].low > 0


def test_the_seed_alone_decides_the_resamples():
    truth, first, second = two_models(50, seed=3)
    assert paired_differences(truth, first, second) == paired_differences(truth, first, second)
    assert bootstrap_intervals(truth, first, 0.5) == bootstrap_intervals(truth, first, 0.5)
    assert bootstrap_intervals(truth, first, 0.5) != bootstrap_intervals(truth, first, 0.5, seed=1)


@given(ROWS)
def test_any_rows_get_intervals_around_their_figures(rows):
    truth, first, second = zip(*rows, strict=True)
    ours, theirs = (vars(sarcasm_metrics(truth, scores, 0.5)) for scores in (first, second))
    for name, (low, high) in bootstrap_intervals(truth, first, 0.5).items():
        assert 0 <= low <= ours[name] <= high <= 1
    for name, (gain, low, high) in paired_differences(truth, first, second).items():
        assert -1 <= low <= gain == ours[name] - theirs[name] <= high <= 1


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0, 0.05, 0.33, 0.38, 0.77, 1])), max_size=30))
def test_curves_agree_with_scikit_learn(rows):
    truth, scores = map(np.array, zip(*rows, (True, 0.25), (False, 0.25), strict=True))
    expected = metrics.average_precision_score(truth, scores)
    assert precision_recall(truth, scores).average_precision == pytest.approx(expected)
    shares, mean_scores = reference_calibration.calibration_curve(
        truth, scores, n_bins=10, strategy="uniform"
    )
    found = calibration(truth, scores)
    assert (found.sarcastic_share, found.mean_score) == (pytest.approx(shares), pytest.approx(mean_scores))
