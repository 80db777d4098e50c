"""Whether one row of a table is really ahead of another."""

from collections.abc import Sequence
from math import sqrt
from statistics import mean, variance
from typing import NamedTuple

import numpy as np
from scipy import stats

from deadpan.evaluation.intervals import paired_differences
from deadpan.study.records import Record


class Gain(NamedTuple):
    """In points of macro-F1. The 95% interval is `points` ± `margin`."""

    points: float
    margin: float
    splits: int
    test_rows: int  # over all of them

    @property
    def is_more_than_noise(self) -> bool:
        return abs(self.points) > self.margin


def gain_over(records: Sequence[Record], others: Sequence[Record]) -> Gain | None:
    """On the splits that both have, with the wider of two intervals.

    A paired bootstrap of the pooled test rows sees the luck of the rows, but little of the luck of training.
    Nadeau and Bengio's corrected t interval over splits sees both, but only if the splits' gains differ.
    """
    pairs = [(a, b) for a in records for b in others if (a.split, a.labels) == (b.split, b.labels)]
    if not pairs:
        return None
    gains = [a.metrics["macro_f1"] - b.metrics["macro_f1"] for a, b in pairs]
    truth = [sarcastic for record, _ in pairs for sarcastic in record.truth]
    ours, theirs = (
        np.concatenate([np.array(record.scores) >= record.threshold for record in side]).astype(float)
        for side in zip(*pairs, strict=True)
    )
    pooled = paired_differences(truth, ours, theirs).get("macro_f1")
    if pooled is None:  # the rows are all of one class
        return None
    margin = (pooled.high - pooled.low) / 2
    if (count := len(pairs)) > 1:
        train, _, test = map(sum, zip(*pairs[0][0].sizes.values(), strict=True))
        error = sqrt(variance(gains) * (1 / count + test / train))
        margin = max(margin, stats.t.ppf(0.975, count - 1) * error)
    return Gain(100 * mean(gains), 100 * float(margin), count, len(truth))
