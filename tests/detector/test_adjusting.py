"""Thresholds, base rates, authors' markers and seen texts, through the API and the command line."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import deadpan

TEXTS = ["oh great the train is late", "sadly my phone died", "it rains again"]


def odds(share):
    return share / (1 - share)


@pytest.mark.parametrize("base_rate", [0.01, 0.3, 0.9])
def test_a_base_rate_moves_the_odds_by_bayes_rule(tiny_model, base_rate):
    plain, adjusted = deadpan.load(tiny_model), deadpan.load(tiny_model, base_rate=base_rate)
    ratio = odds(base_rate) / odds(plain.manifest.base_rate)
    assert odds(adjusted.scores(TEXTS)) == pytest.approx(ratio * odds(plain.scores(TEXTS)))
    assert adjusted.fingerprint != plain.fingerprint  # or a stopped file would go on with other scores


def test_the_first_format_keeps_its_base_rate():
    folder = Path(__file__).with_name("format-1")
    stated = json.loads((folder / "deadpan.json").read_text())["metrics"]["sarcastic_share"]
    assert deadpan.load(folder).manifest.base_rate == stated
    assert not deadpan.load(folder).has_seen(TEXTS).any()


def test_a_threshold_moves_verdicts_and_not_scores(deadpan_cli, tiny_model):
    low, high = (
        json.loads(deadpan_cli("predict", TEXTS[1], "--json", "--model", tiny_model, "--threshold", cut)[1])
        for cut in (0, 1)
    )
    assert (low["sarcasm_predicted"], high["sarcasm_predicted"]) == (True, False)
    assert low["sarcasm_score"] == high["sarcasm_score"]


@pytest.mark.parametrize(
    "option", [("--threshold", 70), ("--threshold", "nan"), ("--base-rate", 5), ("--base-rate", 0)]
)
def test_impossible_values_are_refused(deadpan_cli, option):
    status, _, message = deadpan_cli("predict", "hello", *option)
    assert status == 2
    assert "such as" in message


@pytest.mark.parametrize("text", ["sadly my phone died /s", "Ну конечно #sarcasm", "sadly " * 20_000 + "/s"])
def test_an_authors_marker_settles_it(tiny_model, text):
    [prediction] = deadpan.load(tiny_model, base_rate=0.001, threshold=0.99).predict([text])
    assert prediction == deadpan.Prediction(True, 1.0, "marked as sarcastic by its author")


def test_training_and_evaluating_remove_markers(tiny, tiny_model, labelled_rows, write_csv, tmp_path, capsys):
    marked = write_csv(
        tmp_path / "labels.csv", [(t + " /s" * label, label) for t, label in labelled_rows(200)]
    )
    trained = deadpan.train(marked, out=tmp_path / "model", **tiny)
    assert re.search(r"removed the author's marker.* 100 texts", capsys.readouterr().err)
    assert trained.scores(TEXTS).tolist() == deadpan.load(tiny_model).scores(TEXTS).tolist()

    given_away = write_csv(tmp_path / "test.csv", [("sadly sadly it rains /s", 1), ("sadly sadly", 0)])
    report = deadpan.evaluate(trained, given_away)
    assert (report.markers_removed, report.recall) == (1, 0)


def test_a_model_knows_the_texts_that_it_was_trained_on(tiny_model, labelled_rows):
    detector, texts = deadpan.load(tiny_model), [text for text, _ in labelled_rows(200)]
    assert detector.has_seen(texts).sum() == detector.manifest.stages[-1]["train_rows"] == 160
    assert np.array_equal(
        detector.has_seen(f"@me {text.upper()}!" for text in texts), detector.has_seen(texts)
    )
    assert not detector.has_seen(["something else", None]).any()


@pytest.mark.parametrize("options", [(), ("--threshold", 0.999), ("--base-rate", 0.02)])
def test_the_summary_estimates_the_true_share(deadpan_cli, tiny_model, labelled_rows, tmp_path, options):
    texts = [text for text, _ in labelled_rows(450, seed=3, sarcastic_share=1 / 9)] + ["sadly /s"] * 50
    (tmp_path / "in.txt").write_text("\n".join(texts))
    message = deadpan_cli("predict", "-i", tmp_path / "in.txt", "-o", "-", "--model", tiny_model, *options)[2]
    share, low, high = map(float, re.search(r"about (\S+)% \(interval (\S+)% to (\S+)%", message).groups())
    assert low <= 20 <= high
    assert share == pytest.approx(20, abs=3)
