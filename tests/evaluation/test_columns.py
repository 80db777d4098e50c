import json
import random

import pytest

import deadpan

LABELS = ["snark", "snark", "snark", "fine", "fine"]


@pytest.mark.parametrize(
    ("cells", "threshold"),
    [
        (["0.9", "0.5", "", "0.7", "1e-3"], None),
        (["0,9", "0,5", "NA", "0,7", "0"], None),
        (["TRUE", "yes", "null", "1", "false"], None),
        (["snark", "Snark", "", "snark", "fine"], None),
        (["3.2", "0", "nan", "0.4", "-8"], 0),
    ],
)
def test_predictions_in_any_spelling_need_no_text(write_csv, tmp_path, cells, threshold):
    path = write_csv(tmp_path / "p.csv", zip(LABELS, cells, strict=True), ("label", "p"))
    report = deadpan.evaluate(None, path, scores_column="p", threshold=threshold, sarcastic_label="snark")
    assert (report.confusion, report.unscored) == ([[1, 1], [1, 2]], 1)
    assert (report.majority.label, report.majority.accuracy, report.majority.macro_f1) == (
        "sarcastic",
        0.6,
        0.375,
    )


def test_scores_stay_with_their_rows(write_csv, tmp_path):
    rows = [
        ("a train row", 1, 0, "train"),
        ("no label", "", 1, "test"),
        ("", 1, 0.9, "test"),
        ("a plain row", 0, 0.2, "test"),
    ]
    path = write_csv(tmp_path / "p.csv", rows, ("text", "label", "p", "split"))
    assert deadpan.evaluate(None, path, scores_column="p").confusion == [[1, 0], [0, 1]]
    assert deadpan.evaluate(None, path, scores_column="p", split="train").confusion == [[0, 0], [1, 0]]


def test_two_columns_are_compared(deadpan_cli, write_csv, tmp_path):
    rows = [(i % 4 == 0, i % 4 == 0 and i > 0, 5 if i % 8 < 2 else -5) for i in range(200)]
    path = write_csv(tmp_path / "p.csv", rows, ("label", "new", "old"))
    options = ("--scores-column", "new", "--compare-column", "old", "--compare-threshold", 0)
    report = json.loads(deadpan_cli("evaluate", path, *options, "--json")[1])
    assert report["comparison"]["differences"]["recall"][0] == pytest.approx(49 / 50 - 25 / 50)
    assert report["majority"]["accuracy"] == 0.75
    text = deadpan_cli("evaluate", path, *options)[1]
    assert "new is better than column old" in text and "new is better than always answering sincere" in text


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (["--scores-column", "absent"], "choose among 'text', 'label'"),
        (["--scores-column", "text"], "numbers that rise with sarcasm"),
        (["--scores-column", "label"], "different columns"),
        (["--scores-column", "blank"], "empty in every labelled row"),
        (["--scores-column", "margin"], "with --threshold"),
        (["--scores-column", "p", "--compare-column", "margin"], "with --compare-threshold"),
        (["--scores-column", "p", "--threshold", "nan"], "such as 0.7"),
        (["--scores-column", "p", "--model", "fast"], "with --compare"),
        (["--scores-column", "p", "--base-rate", "0.1"], "leave it out"),
        (["--compare", "fast", "--compare-column", "p"], "only one rival"),
        (["--compare-threshold", "0.3"], "name one with --compare"),
    ],
)
def test_a_mistake_names_its_remedy(deadpan_cli, write_csv, tmp_path, options, remedy):
    rows = [("oh what a lovely day", 1, 0.9, 2.5, ""), ("the shop is closed", 0, 0.2, -1, "")]
    path = write_csv(tmp_path / "p.csv", rows, ("text", "label", "p", "margin", "blank"))
    status, output, messages = deadpan_cli("evaluate", path, *options)
    assert (status, output) == (2, "") and remedy in messages.splitlines()[-1]


def test_a_coin_is_not_praised(write_csv, tmp_path):
    chance = random.Random(0)
    path = write_csv(
        tmp_path / "p.csv", [(i % 3 == 0, chance.random()) for i in range(600)], ("label", "coin")
    )
    report = deadpan.evaluate(None, path, scores_column="coin")
    assert report.intervals["macro_f1"].low > report.majority.macro_f1
    assert "can't tell column coin from guessing" in str(report) and "better" not in str(report)


def test_a_corpus_has_no_scores():
    with pytest.raises(deadpan.InputError, match="deadpan data export"):
        deadpan.evaluate(None, "sarc", scores_column="p")
