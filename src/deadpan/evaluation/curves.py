"""How the verdicts change with the threshold, and whether the scores are honest probabilities."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deadpan.evaluation.metrics import Floats, rankable

_CALIBRATION_BINS = 10


class PrecisionRecall(NamedTuple):
    """One point for each distinct score as the threshold, from the highest down."""

    recall: Floats
    precision: Floats

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall, prepend=0) @ self.precision)


class Calibration(NamedTuple):
    """One point for each tenth of the range of scores that holds a row."""

    mean_score: Floats
    sarcastic_share: Floats
    rows: NDArray[np.intp]

    @property
    def mean_gap(self) -> float:
        """The expected calibration error."""
        return float(np.average(np.abs(self.mean_score - self.sarcastic_share), weights=self.rows))


def precision_recall(sarcastic: NDArray[np.bool_], scores: Floats) -> PrecisionRecall:
    ranks = np.unique(-rankable(scores), return_inverse=True)[1]
    hits = np.bincount(ranks, weights=sarcastic).cumsum()
    return PrecisionRecall(hits / hits[-1], hits / np.bincount(ranks).cumsum())


def calibration(sarcastic: NDArray[np.bool_], scores: Floats) -> Calibration:
    scored = ~np.isnan(scores)
    bins = np.minimum(scores[scored] * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    _, places, rows = np.unique(bins, return_inverse=True, return_counts=True)
    mean_score, share = (np.bincount(places, weights=values[scored]) / rows for values in (scores, sarcastic))
    return Calibration(mean_score, share, rows)


def are_probabilities(scores: Floats) -> bool:
    return not ((scores < 0) | (scores > 1)).any()


def thresholds_to_try(scores: Floats) -> list[float]:
    tenths = np.arange(1, 10) / 10
    cuts = tenths if are_probabilities(scores) else np.nanquantile(scores, tenths)
    return [float(f"{cut:.3g}") for cut in cuts]
