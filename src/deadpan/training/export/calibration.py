"""Turning logits into probabilities, and placing the threshold, on validation data."""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from deadpan.detector.detector import sigmoid
from deadpan.training.recipe import ThresholdRule

Floats = NDArray[np.float64]


def fit_calibration(logits: Floats, truth: NDArray[np.bool_]) -> tuple[float, float]:
    """Platt's slope and intercept. His softened targets keep them finite when the classes separate."""
    sarcastic, sincere = int(truth.sum()), int((~truth).sum())
    return fit_to_scores(logits, np.where(truth, (sarcastic + 1) / (sarcastic + 2), 1 / (sincere + 2)))


def fit_to_scores(logits: Floats, targets: Floats) -> tuple[float, float]:
    # scikit-learn takes no soft targets, so each text appears once for each class, with a weight.
    regression = LogisticRegression(alpha=1e-6, tol=1e-8).fit(
        np.tile(logits, 2)[:, None], np.repeat([1, 0], len(logits)), np.concatenate([targets, 1 - targets])
    )
    return float(regression.coef_[0, 0]), float(regression.intercept_[0])


def place_threshold(rule: ThresholdRule, logits: Floats, slope: float, intercept: float) -> float:
    if rule == "argmax":
        return float(sigmoid(np.array(intercept)))  # where the uncalibrated softmax changes its mind
    return 0.5 if rule == "half" else macro_f1_threshold(sigmoid(slope * logits + intercept))


def macro_f1_threshold(scores: Floats) -> float:
    """The cut with the best macro-F1 that calibrated scores lead one to expect.

    Counting the actual hits instead would chase the noise in a small validation set.
    """
    ranked = np.sort(scores)[::-1]
    flagged = np.arange(1, len(ranked))
    hits, sarcastic = np.cumsum(ranked)[:-1], ranked.sum()
    passed, sincere = len(ranked) - flagged, len(ranked) - sarcastic
    best = np.argmax(hits / (flagged + sarcastic) + (passed - (sarcastic - hits)) / (passed + sincere))
    return float(ranked[best : best + 2].mean())
