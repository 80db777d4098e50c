"""Classification metrics in NumPy, so that the base install can evaluate.

A score of NaN means that the row was not scored: it is never flagged, and it ranks below every score.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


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
    return float(_f1_scores(counts)[1])


def expected_macro_f1(chances: Floats, flagged: NDArray[np.bool_]) -> float:
    """With each row's chance of being sarcastic in place of its label."""
    counts = np.stack([1 - chances, chances]) @ np.column_stack([~flagged, flagged])
    return float(_f1_scores(counts)[1])


def verdict_metrics(counts: NDArray[Any]) -> dict[str, Floats]:
    """Every metric but ROC AUC, of one 2 × 2 confusion matrix or of a stack of them."""
    rows, hits, flagged = counts.sum(axis=(-2, -1)), counts[..., 1, 1], counts[..., 1].sum(axis=-1)
    f1_of_each, mean_f1 = _f1_scores(counts)
    return {
        "accuracy": _ratio(counts[..., 0, 0] + hits, rows),
        "macro_f1": mean_f1,
        "sarcastic_f1": f1_of_each[..., 1],
        "precision": _ratio(hits, flagged),
        "recall": _ratio(hits, counts[..., 1, :].sum(axis=-1)),
        "flagged": _ratio(flagged, rows),
    }


def roc_auc(truth: ArrayLike, scores: ArrayLike) -> float | None:
    """The chance that a sarcastic text outscores a sincere one, a tie counting half."""
    sarcastic = np.asarray(truth, dtype=bool)
    if sarcastic.all() or not sarcastic.any():
        return None
    return float(placements(sarcastic, scores)[sarcastic].mean())


def placements(sarcastic: NDArray[np.bool_], scores: ArrayLike) -> Floats:
    """For each row, the share of the other class that it is rightly ranked against.

    Their mean over either class is the ROC AUC.
    """
    ranks = np.unique(rankable(scores), return_inverse=True)[1]

    def share_below(rows: NDArray[np.bool_]) -> Floats:
        ties = np.bincount(ranks[rows], minlength=ranks.max() + 1)
        return _ratio(ties.cumsum() - ties / 2, rows.sum())[ranks]

    return np.where(sarcastic, share_below(~sarcastic), 1 - share_below(sarcastic))


def rankable(scores: ArrayLike) -> Floats:
    numbers = np.asarray(scores, dtype=float)
    return np.where(np.isnan(numbers), -np.inf, numbers)


def sarcasm_metrics(truth: ArrayLike, scores: ArrayLike, threshold: float) -> Metrics:
    counts = confusion(truth, np.asarray(scores) >= threshold)
    figures = {name: float(value) for name, value in verdict_metrics(counts).items()}
    return Metrics(rows=int(counts.sum()), roc_auc=roc_auc(truth, scores), **figures)


def _f1_scores(counts: NDArray[Any]) -> tuple[Floats, Floats]:
    """Each class's, and their mean."""
    mentions = counts.sum(axis=-2) + counts.sum(axis=-1)
    of_each = _ratio(2 * counts.diagonal(axis1=-2, axis2=-1), mentions)
    return of_each, _ratio(of_each.sum(axis=-1), (mentions > 0).sum(axis=-1))


def _ratio(part: ArrayLike, whole: ArrayLike) -> Floats:
    """0 where the whole is, as its part then is too."""
    return np.asarray(np.divide(part, np.where(np.asarray(whole) == 0, 1, whole)))
