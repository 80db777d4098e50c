"""Classification metrics in NumPy, so that the base install can evaluate."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, kw_only=True)
class Metrics:
    rows: int
    accuracy: float
    macro_f1: float
    # These three are the sarcastic class's, and 0 where they would divide by zero.
    sarcastic_f1: float
    precision: float
    recall: float
    roc_auc: float | None  # None unless both classes occur
    flagged: float  # the share of rows called sarcastic


def confusion(truth: ArrayLike, predicted: ArrayLike, classes: int = 2) -> NDArray[np.intp]:
    """Counts with the true class in rows and the predicted one in columns."""
    cells = np.asarray(truth, dtype=int) * classes + np.asarray(predicted, dtype=int)
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def macro_f1(counts: NDArray[np.intp]) -> float:
    """The mean F1 of the classes that occur, in the truth or in the predictions."""
    mentions = counts.sum(axis=0) + counts.sum(axis=1)
    return float(np.mean(2 * counts.diagonal()[mentions > 0] / mentions[mentions > 0]))


def roc_auc(truth: ArrayLike, scores: ArrayLike) -> float | None:
    """The chance that a sarcastic text outscores a sincere one, a tie counting half."""
    sarcastic, scores = np.asarray(truth, dtype=bool), np.asarray(scores)
    positives, negatives = scores[sarcastic], np.sort(scores[~sarcastic])
    if not len(positives) or not len(negatives):
        return None
    outscored = np.searchsorted(negatives, positives, "left") + np.searchsorted(negatives, positives, "right")
    return float(outscored.mean() / 2 / len(negatives))


def sarcasm_metrics(truth: ArrayLike, scores: ArrayLike, threshold: float) -> Metrics:
    counts = confusion(truth, np.asarray(scores) >= threshold)
    (_, false_alarms), (misses, hits) = counts.tolist()
    rows = int(counts.sum())
    return Metrics(
        rows=rows,
        accuracy=1 - (false_alarms + misses) / rows,
        macro_f1=macro_f1(counts),
        sarcastic_f1=2 * hits / max(1, 2 * hits + false_alarms + misses),
        precision=hits / max(1, hits + false_alarms),
        recall=hits / max(1, hits + misses),
        roc_auc=roc_auc(truth, scores),
        flagged=(hits + false_alarms) / rows,
    )
