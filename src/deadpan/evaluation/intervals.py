"""95% intervals for one model's metrics, and for the difference between two models on the same rows.

The bootstrap is the Bayesian one, which weights the rows at random where the classical one draws them. A
metric of verdicts depends only on the total weight in each cell of the confusion matrix, and those totals
can be drawn directly, so a resample costs the same for a million rows as for ten.

The cells start with half a row each. Otherwise ten hits out of ten would give a recall of
"1 to 1"; this way precision and recall get Jeffreys's interval.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from deadpan.evaluation.metrics import Floats, placements, sarcasm_metrics, verdict_metrics

RESAMPLES = 10_000
_PRIOR_IN_A_CELL = 0.5
# For ROC AUC the prior rows of a class lie at the two extremes, where real rows seldom do, and two models'
# differences hardly ever. In simulations, more than these shares only widen the intervals.
_PRIOR_IN_AUC, _PRIOR_IN_AUC_GAIN = 0.5, 0.05


class Interval(NamedTuple):
    low: float
    high: float


class Difference(NamedTuple):
    estimate: float
    low: float
    high: float


def bootstrap_intervals(
    truth: ArrayLike, scores: ArrayLike, threshold: float, *, seed: int = 0
) -> dict[str, Interval]:
    """An interval for each metric that these rows can measure."""
    sarcastic, generator = np.asarray(truth, dtype=bool), np.random.default_rng(seed)
    metrics = vars(sarcasm_metrics(sarcastic, scores, threshold))
    resampled = verdict_metrics(_resampled_cells(generator, sarcastic, np.asarray(scores) >= threshold))
    if metrics["roc_auc"] is not None:
        places = placements(sarcastic, scores)
        resampled["roc_auc"] = _resampled_auc(generator, sarcastic, places, _PRIOR_IN_AUC)
    return {name: _interval(resampled[name], metrics[name]) for name in _measurable(sarcastic)}


def paired_differences(
    truth: ArrayLike,
    scores: ArrayLike,
    other_scores: ArrayLike,
    thresholds: tuple[float, float] = (0.5, 0.5),
    *,
    seed: int = 0,
) -> dict[str, Difference]:
    """Each metric of `scores` minus that of `other_scores`, with both judged on the same resamples."""
    sarcastic, generator = np.asarray(truth, dtype=bool), np.random.default_rng(seed)
    sides = list(zip((np.asarray(scores), np.asarray(other_scores)), thresholds, strict=True))
    first, second = (vars(sarcasm_metrics(sarcastic, *side)) for side in sides)
    cells = _resampled_cells(generator, sarcastic, *(own >= threshold for own, threshold in sides))
    ours, theirs = verdict_metrics(cells.sum(axis=3)), verdict_metrics(cells.sum(axis=2))
    resampled = {name: ours[name] - theirs[name] for name in ours}
    if first["roc_auc"] is not None:
        gains = placements(sarcastic, scores) - placements(sarcastic, other_scores)
        as_shares = _resampled_auc(generator, sarcastic, (gains + 1) / 2, _PRIOR_IN_AUC_GAIN)
        resampled["roc_auc"] = 2 * as_shares - 1
    estimates = {name: first[name] - second[name] for name in _measurable(sarcastic)}
    return {name: Difference(gain, *_interval(resampled[name], gain)) for name, gain in estimates.items()}


def _measurable(sarcastic: NDArray[np.bool_]) -> list[str]:
    if sarcastic.all():
        return ["accuracy", "recall", "flagged"]
    if not sarcastic.any():
        return ["accuracy", "flagged"]
    return ["accuracy", "macro_f1", "sarcastic_f1", "precision", "recall", "roc_auc", "flagged"]


def _resampled_cells(
    generator: np.random.Generator, sarcastic: NDArray[np.bool_], *verdicts: NDArray[np.bool_]
) -> Floats:
    """Weights by resample, true class and each model's verdict. A row's weight is exponential."""
    shape = (2,) * (1 + len(verdicts))
    cell_of_each_row = np.ravel_multi_index((sarcastic, *verdicts), shape)
    counts = np.bincount(cell_of_each_row, minlength=np.prod(shape)).reshape(2, -1)
    prior = counts.any(axis=1, keepdims=True) * _PRIOR_IN_A_CELL
    return generator.gamma((counts + prior).reshape(shape), size=(RESAMPLES, *shape))


def _resampled_auc(
    generator: np.random.Generator, sarcastic: NDArray[np.bool_], places: Floats, prior: float
) -> Floats:
    """To first order, a resample moves ROC AUC by as much as it moves each class's mean placement."""
    first, second = (_resampled_mean(generator, places[rows], prior) for rows in (sarcastic, ~sarcastic))
    return np.asarray(first + second - places[sarcastic].mean()).clip(0, 1)


def _resampled_mean(generator: np.random.Generator, shares: Floats, prior: float) -> Floats:
    """Drawn from the beta distribution that has the mean and variance of the randomly weighted mean."""
    weight, prior_ones = len(shares) + prior, prior / 2
    mean = (shares.sum() + prior_ones) / weight
    variance = ((np.square(shares).sum() + prior_ones) / weight - mean**2) / (weight + 1)
    concentration = mean * (1 - mean) / variance - 1
    return generator.beta(mean * concentration, (1 - mean) * concentration, RESAMPLES)


def _interval(resampled: Floats, estimate: float) -> Interval:
    low, high = np.quantile(resampled, [0.025, 0.975]).tolist()
    return Interval(min(low, estimate), max(high, estimate))  # the prior alone would leave out 0 and 1
