import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import deadpan
from deadpan.detector.manifest import SEEN_FILE
from deadpan.detector.seen import digest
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
    report = deadpan.evaluate(
        deadpan.load(tiny_model), write_csv(tmp_path / "held_out.csv", rows), keep_seen=True
    )
    assert (report.rows, report.unscored, report.recall, report.precision) == (3, 1, 0.5, 1.0)


def test_one_class_has_no_auc(tiny_model, write_csv, tmp_path):
    report = deadpan.evaluate(
        tiny_model, write_csv(tmp_path / "plain.csv", [("sadly my phone died", 0)]), keep_seen=True
    )
    assert (report.roc_auc, report.flagged) == (None, 0)
    assert list(report.intervals) == ["accuracy", "flagged"] and "Every row is sincere" in str(report)


def test_a_file_has_no_splits(tiny_model, labels_csv):
    with pytest.raises(deadpan.InputError, match="no split 'test'"):
        deadpan.evaluate(tiny_model, labels_csv, split="test")


def test_rows_that_either_model_has_seen_are_left_out(tiny_model, labelled_rows, write_csv, tmp_path):
    rows = labelled_rows(40, seed=5)
    path, first, second = write_csv(tmp_path / "rows.csv", rows), tmp_path / "first", tmp_path / "second"
    for folder, seen in ((first, rows[:10]), (second, rows[5:25])):
        shutil.copytree(tiny_model, folder)
        (folder / SEEN_FILE).write_bytes(digest(f"{text.upper()}!" for text, _ in seen))

    def counts(**options):
        report = deadpan.evaluate(first, path, **options)
        return report.rows, report.seen_left_out, report.seen_kept

    assert counts() == (30, 10, 0)
    assert counts(compare=second) == (15, 25, 0)
    assert counts(compare=second, keep_seen=True) == (40, 0, 25)
    assert "seen in training, and left out: 10" in str(deadpan.evaluate(first, path))
    with pytest.raises(deadpan.InputError, match="--keep-seen"):
        deadpan.evaluate(first, write_csv(tmp_path / "seen.csv", rows[:10]))

    scored = write_csv(tmp_path / "scored.csv", [(*row, row[1]) for row in rows], ("text", "label", "p"))
    report = deadpan.evaluate(None, scored, scores_column="p", compare=first)
    assert (report.rows, report.accuracy) == (30, 1)


def test_a_scored_file_gets_the_figures_of_its_model(deadpan_cli, tiny_model, labels_csv, tmp_path):
    scored = tmp_path / "scored.csv"
    assert deadpan_cli("predict", "-i", labels_csv, "-o", scored, "--model", tiny_model)[0] == 0
    options = ("--scores-column", "sarcasm_predicted", "--compare", tiny_model, "--keep-seen", "--json")
    report = json.loads(deadpan_cli("evaluate", scored, *options)[1])
    assert report["confusion"] == report["comparison"]["confusion"]
    gain, low, high = report["comparison"]["differences"]["macro_f1"]
    assert low < gain == 0 < high


def test_each_side_has_its_own_threshold(deadpan_cli, tiny_model, labels_csv):
    options = ("--model", tiny_model, "--compare", tiny_model, "--keep-seen", "--threshold", 0)
    report = json.loads(deadpan_cli("evaluate", labels_csv, *options, "--json")[1])
    assert report["flagged"] == 1 > report["comparison"]["flagged"]
    assert (
        f"{tiny_model} (A) is worse than {tiny_model} (B)" in deadpan_cli("evaluate", labels_csv, *options)[1]
    )


def test_a_base_rate_corrects_both_models(tiny_model, labels_csv):
    report = deadpan.evaluate(tiny_model, labels_csv, compare=tiny_model, base_rate=1e-12, keep_seen=True)
    assert report.flagged == report.comparison.flagged == 0


def test_markers_are_hidden_from_a_model_but_not_from_a_column(tiny_model, write_csv, tmp_path):
    rows = [("sadly my phone died /s", 1, 1), ("sadly it rains again", 0, 0)]
    path = write_csv(tmp_path / "marked.csv", rows, ("text", "label", "p"))
    model = deadpan.evaluate(tiny_model, path, keep_seen=True)
    column = deadpan.evaluate(None, path, scores_column="p")
    assert (model.recall, model.markers_removed, model.markers_kept) == (0, 1, 0)
    assert (column.recall, column.markers_removed, column.markers_kept) == (1, 0, 1)
