import numpy as np
import pytest

import deadpan
from deadpan.detector.detector import sigmoid
from deadpan.evaluation.metrics import expected_macro_f1, sarcasm_metrics
from deadpan.training.export import finish
from deadpan.training.export.calibration import fit_calibration, macro_f1_threshold


@pytest.mark.parametrize(
    ("harmful", "kept"), [(["plain"], "int8-smoothed"), (["plain", "smoothed"], "float32")]
)
def test_higher_precision_is_kept_where_int8_costs_f1(tiny, labels_csv, tmp_path, monkeypatch, harmful, kept):
    build_graph = finish.build_graph

    def damaging(model, int8, smoothing=None):
        sign = -1 if int8 and ("smoothed" if smoothing else "plain") in harmful else 1
        model.head.weight.data *= sign
        graph = build_graph(model, int8=int8, smoothing=smoothing)
        model.head.weight.data *= sign
        return graph

    monkeypatch.setattr(finish, "build_graph", damaging)
    deadpan.train(labels_csv, out=tmp_path / "model", **tiny)
    assert deadpan.load(tmp_path / "model").manifest.precision == kept
    assert deadpan.evaluate(tmp_path / "model", labels_csv).macro_f1 > 0.95


@pytest.mark.parametrize(("doubt", "kept"), [(0.01, "int8"), (-3, "float32")], ids=["toss-ups", "luck"])
def test_rounding_is_judged_by_what_it_should_cost(tiny, labels_csv, tmp_path, monkeypatch, doubt, kept):
    """Rounding turns two verdicts: from barely right to barely wrong, or from firmly wrong to right."""
    signs = iter([1, -1, -1])

    def logits(judge, graph):
        truth = np.array([2.0 * row.label - 1 for row in judge._rows])
        sureness = np.full(len(truth), 3.0)
        sureness[[truth.argmin(), truth.argmax()]] = next(signs) * doubt
        return truth * sureness

    monkeypatch.setattr(finish.Judge, "logits", logits)
    manifest = deadpan.train(labels_csv, out=tmp_path / "model", **tiny).manifest
    assert manifest.precision == kept
    assert manifest.metrics["validation"]["macro_f1"] < 0.99


def simulated(seed):
    """Overconfident logits for rare sarcasm, with the true probabilities and labels drawn from them."""
    random = np.random.default_rng(seed)
    logits = random.normal(0, 3, 20_000)
    probabilities = sigmoid(0.5 * logits - 3)
    return logits, probabilities, random.random(len(logits)) < probabilities


@pytest.mark.parametrize("seed", range(3))
def test_calibration_recovers_the_true_probabilities(seed):
    logits, _, truth = simulated(seed)
    assert fit_calibration(logits, truth) == pytest.approx((0.5, -3), rel=0.06)


def test_calibration_stays_modest_on_a_few_separable_texts():
    slope, intercept = fit_calibration(np.array([-2.0, -2, 2, 2]), np.array([False, False, True, True]))
    assert sigmoid(np.array(2 * slope + intercept)) == pytest.approx(0.75, abs=0.01)


@pytest.mark.parametrize("seed", range(3))
def test_the_threshold_is_near_the_best_in_hindsight(seed):
    _, scores, truth = simulated(seed)
    best = max(sarcasm_metrics(truth, scores, cut).macro_f1 for cut in np.linspace(0.05, 0.6, 23))
    assert sarcasm_metrics(truth, scores, macro_f1_threshold(scores)).macro_f1 > best - 0.01


@pytest.mark.parametrize("seed", range(3))
def test_the_expected_macro_f1_is_what_many_labels_give(seed):
    _, scores, truth = simulated(seed)
    counted = sarcasm_metrics(truth, scores, 0.2).macro_f1
    assert expected_macro_f1(scores, scores >= 0.2) == pytest.approx(counted, abs=0.01)
