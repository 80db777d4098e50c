"""Estimating the true share of sarcasm among scored texts.

The share flagged misses some sarcasm and counts some sincere texts, at rates that differ tenfold between,
say, Reddit and a help desk. So a model keeps its error rates at several cuts, for each kind of text that it
was validated on. The estimate looks for the sincere kind, the sarcastic kind and the share that together
explain the scores, and the interval holds every share that explains them nearly as well.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deadpan.corpora.examples import SARCASTIC, Example

Floats = NDArray[np.float64]
CUTS = (0.2, 0.35, 0.5, 0.65, 0.8, 0.9)  # of scores; lower ones say more of the source than of sarcasm
_SHARES = np.linspace(0, 1, 201) ** 2  # finer where sarcasm is rare
_STANDARD_ERRORS = 2.0
# Sarcasm differs between sources, so its usual rates are trusted no more than if measured on so few rows.
_ROWS_OF_USUAL_SARCASM = 100
_LEAST_SEPARATION = 0.6  # recall less false alarms, at the best cut


@dataclass(frozen=True)
class Kind:
    """How a model scored the texts of one class and one source."""

    name: str
    sarcastic: bool
    rows: int
    flagged: list[int]  # at each cut
    characters: int = 0  # of the source's mean text

    @property
    def rates(self) -> Floats:
        return np.array(self.flagged, np.float64) / self.rows

    @property
    def variances(self) -> Floats:
        rates = (np.array(self.flagged, np.float64) + 1) / (self.rows + 2)  # none is known to be 0 or 1
        return rates * (1 - rates) / self.rows


@dataclass(frozen=True)
class ErrorRates:
    cuts: list[float]  # as logits before calibration, so that they hold at any base rate
    kinds: list[Kind]


class Estimate(NamedTuple):
    share: float
    low: float
    high: float


def measure_kinds(name: str, examples: Sequence[Example], logits: Floats, cuts: list[float]) -> list[Kind]:
    truth = np.array([example.label == SARCASTIC for example in examples])
    characters = round(fmean(len(example.text) for example in examples))
    classes = {sarcastic: logits[(truth == sarcastic) & ~np.isnan(logits)] for sarcastic in (False, True)}
    return [
        Kind(name, sarcastic, len(own), [int((own >= cut).sum()) for cut in cuts], characters)
        for sarcastic, own in classes.items()
        if len(own)
    ]


def estimate_share(rates: ErrorRates, rows: int, flagged: Iterable[int], characters: float) -> Estimate:
    """`flagged` counts the texts, of `rows`, that reach each of the cuts. `characters` is a mean length."""
    seen = np.array(list(flagged)) / rows
    misfits = np.array([_misfits(*pair, seen, rows) for pair in _pairs(rates.kinds, characters)])
    # Where no pair fits, the texts are of a new kind, and the interval widens in proportion.
    plausible = _SHARES[(misfits <= np.hypot(_STANDARD_ERRORS, 1.5 * misfits.min())).any(axis=0)]
    return Estimate(float(_SHARES[misfits.min(axis=0).argmin()]), float(plausible[0]), float(plausible[-1]))


def _pairs(kinds: list[Kind], characters: float) -> Iterator[tuple[Kind, Kind]]:
    """Each sincere kind with sarcasm in general, and with that of its own source."""
    sarcastic = {kind.name: kind for kind in kinds if kind.sarcastic}
    rows = sum(kind.rows for kind in sarcastic.values())
    trusted = min(rows, _ROWS_OF_USUAL_SARCASM)
    flagged = np.sum([kind.flagged for kind in sarcastic.values()], axis=0) * trusted / rows
    usual = Kind("usual", True, trusted, flagged.round().astype(int).tolist())
    for sincere in (kind for kind in kinds if not kind.sarcastic):
        yield sincere, usual
        own = sarcastic.get(sincere.name)
        # Long sarcastic reviews score like short sincere comments, so only length tells those sources apart.
        if not own or not own.characters / 2 <= characters <= own.characters * 2:
            continue
        # Sarcasm that the model can hardly tell from sincerity would explain any file at any share.
        # A small source gets the benefit of a standard error, or a row or two would decide.
        doubt = np.sqrt(own.variances + sincere.variances)
        if (own.rates - sincere.rates + doubt).max() >= _LEAST_SEPARATION:
            yield sincere, own


def _misfits(sincere: Kind, sarcastic: Kind, seen: Floats, rows: int) -> Floats:
    """For each share, how many standard errors the worst cut lies from what these kinds would give."""
    shares = _SHARES[:, None]
    expected, variance = np.zeros((len(shares), len(seen))), np.zeros((len(shares), len(seen)))
    for kind, weight in ((sincere, 1 - shares), (sarcastic, shares)):
        expected += weight * kind.rates
        variance += weight**2 * kind.variances
    variance += (expected * (1 - expected) + 1 / rows) / rows
    misfits: Floats = (np.abs(seen - expected) / np.sqrt(variance)).max(axis=1)
    return misfits
