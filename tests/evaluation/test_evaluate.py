import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import deadpan
from deadpan.evaluation.metrics import confusion, macro_f1, sarcasm_metrics


@given(st.lists(st.tuples(st.integers(0, 1), st.sampled_from([0.1, 0.4, 0.5, 0.9])), max_size=30))
def test_metrics_agree_with_scikit_learn(rows):
    truth, scores = zip(*rows, (0, 0.2), (1, 0.2), strict=True)
    predicted = [int(score >= 0.5) for score in scores]
    ours = sarcasm_metrics(truth, scores, 0.5)
    theirs = metrics.precision_recall_fscore_support(truth, predicted, average="binary", zero_division=0)
    assert (ours.precision, ours.recall, ours.sarcastic_f1) == pytest.approx(theirs[:3])
    assert ours.accuracy == pytest.approx(metrics.accuracy_score(truth, predicted))
    assert ours.roc_auc == pytest.approx(metrics.roc_auc_score(truth, scores))


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=30))
def test_macro_f1_of_many_classes(rows):
    truth, predicted = zip(*rows, strict=True)
    expected = metrics.f1_score(truth, predicted, average="macro", zero_division=0)
    assert macro_f1(confusion(truth, predicted, 5)) == pytest.approx(expected)


def test_a_row_that_cannot_be_scored_counts_as_a_miss(tiny_model, write_csv, tmp_path):
    rows = [("oh great my phone died", 1), ("http://example.com", 1), ("sadly my phone died", 0)]
    report = deadpan.evaluate(deadpan.load(tiny_model), write_csv(tmp_path / "held_out.csv", rows))
    assert (report.rows, report.unscored, report.recall, report.precision) == (3, 1, 0.5, 1.0)


def test_one_class_has_no_auc(tiny_model, write_csv, tmp_path):
    report = deadpan.evaluate(tiny_model, write_csv(tmp_path / "plain.csv", [("sadly my phone died", 0)]))
    assert (report.roc_auc, report.flagged) == (None, 0)


def test_a_file_has_no_splits(tiny_model, labels_csv):
    with pytest.raises(deadpan.InputError, match="no split 'test'"):
        deadpan.evaluate(tiny_model, labels_csv, split="test")
