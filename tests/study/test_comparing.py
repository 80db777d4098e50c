import numpy as np
import pytest

from deadpan.evaluation.metrics import sarcasm_metrics
from deadpan.study.comparing import gain_over
from deadpan.study.records import Record


def runs(accuracies, chance, rows=100):
    """A record for each split, whose verdicts are right at the given rate."""
    truth, records = np.arange(rows) % 2 == 0, []
    for split, accuracy in enumerate(accuracies):
        scores = (truth == (chance.random(rows) < accuracy)).astype(float)
        blank = {name: {} for name in ("settings", "reductions", "fitted", "hardware")}
        records.append(
            Record(
                **blank,
                **dict.fromkeys(("corpus", "model", "profile", "data"), ""),
                split=split,
                sizes={"sincere": [360, 90, 50], "sarcastic": [360, 90, 50]},
                seconds=0,
                metrics=vars(sarcasm_metrics(truth, scores, 0.5)),
                threshold=0.5,
                labels="".join(str(int(label)) for label in truth),
                scores=tuple(scores),
            )
        )
    return records


@pytest.mark.parametrize("splits", [1, 5])
def test_equal_models_are_seldom_told_apart(splits):
    chance = np.random.default_rng(0)
    gains = [gain_over(runs([0.8] * splits, chance), runs([0.8] * splits, chance)) for _ in range(60)]
    assert sum(gain.is_more_than_noise for gain in gains) <= 6


def test_a_real_gain_is_found():
    chance = np.random.default_rng(0)
    gain = gain_over(runs([0.95] * 5, chance), runs([0.7] * 5, chance))
    assert gain.is_more_than_noise and gain.points == pytest.approx(25, abs=gain.margin)


def test_one_lucky_run_among_five_is_noise_however_many_rows_show_it():
    chance = np.random.default_rng(0)
    gain = gain_over(runs([0.8] * 4 + [0.95], chance, 5000), runs([0.8] * 5, chance, 5000))
    assert gain.points > 2 and not gain.is_more_than_noise


def test_only_splits_with_the_same_rows_are_paired():
    chance = np.random.default_rng(0)
    assert gain_over(runs([0.8] * 5, chance), runs([0.8] * 2, chance)).test_rows == 200
    assert gain_over(runs([0.8], chance), runs([0.8], chance, rows=50)) is None
