"""Estimating the true share of sarcasm among scored texts.

The share flagged misses some sarcasm and counts some sincere texts, at rates that differ tenfold between,
say, Reddit and a help desk. So a model keeps its error rates at several cuts, for each kind of text that it
was validated on. The estimate looks for the sincere kind, the sarcastic kind and the share that together
explain the scores, and the interval holds every share that explains them nearly as well.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
CUTS = (0.03, 0.06, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8)  # of calibrated scores
_SHARES = np.linspace(0, 1, 201) ** 2  # finer where sarcasm is rare
_STANDARD_ERRORS = 2.0


@dataclass(frozen=True)
class Kind:
    """How a model scored the texts of one class and one source."""

    name: str
    sarcastic: bool
    rows: int
    flagged: list[int]  # at each cut


@dataclass(frozen=True)
class ErrorRates:
    cuts: list[float]  # as logits before calibration, so that they hold at any base rate
    kinds: list[Kind]


class Estimate(NamedTuple):
    share: float
    low: float
    high: float


def measure_kinds(name: str, logits: Floats, truth: NDArray[np.bool_], cuts: Iterable[float]) -> list[Kind]:
    classes = {sarcastic: logits[(truth == sarcastic) & ~np.isnan(logits)] for sarcastic in (False, True)}
    return [
        Kind(name, sarcastic, len(own), [int((own >= cut).sum()) for cut in cuts])
        for sarcastic, own in classes.items()
        if len(own)
    ]


def estimate_share(rates: ErrorRates, rows: int, flagged: Iterable[int]) -> Estimate:
    """`flagged` counts the texts, of `rows`, that reach each of the cuts."""
    seen = np.array(list(flagged)) / rows
    pairs = [(a, b) for a in rates.kinds for b in rates.kinds if b.sarcastic and not a.sarcastic]
    misfits = np.array([_misfits(*pair, seen, rows) for pair in pairs])
    # Where no pair fits, the texts are of a new kind, and the interval widens in proportion.
    plausible = _SHARES[(misfits <= np.hypot(_STANDARD_ERRORS, 1.5 * misfits.min())).any(axis=0)]
    weights = np.exp(-0.5 * (misfits**2 - misfits.min() ** 2))
    best_of_each = _SHARES[misfits.argmin(axis=1)]
    share = np.average(best_of_each, weights=weights.max(axis=1))
    return Estimate(float(share.clip(plausible[0], plausible[-1])), float(plausible[0]), float(plausible[-1]))


def _misfits(sincere: Kind, sarcastic: Kind, seen: Floats, rows: int) -> Floats:
    """For each share, how many standard errors the worst cut lies from what these kinds would give."""
    shares = _SHARES[:, None]
    expected, variance = np.zeros((len(shares), len(seen))), np.zeros((len(shares), len(seen)))
    for kind, weight in ((sincere, 1 - shares), (sarcastic, shares)):
        expected += weight * np.array(kind.flagged) / kind.rows
        rate = (np.array(kind.flagged) + 1) / (kind.rows + 2)  # no rate is known to be exactly 0 or 1
        variance += weight**2 * rate * (1 - rate) / kind.rows
    variance += (expected * (1 - expected) + 1 / rows) / rows
    misfits: Floats = (np.abs(seen - expected) / np.sqrt(variance)).max(axis=1)
    return misfits
