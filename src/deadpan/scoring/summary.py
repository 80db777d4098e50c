"""What a job found: counts, the true share of sarcasm, and the share flagged in each group."""

import math
from bisect import bisect_right
from dataclasses import dataclass, field

import numpy as np

from deadpan.detector.detector import MARKED, Prediction, calibrate
from deadpan.detector.manifest import Manifest
from deadpan.detector.prevalence import Estimate, estimate_share
from deadpan.scoring.language import LanguageCheck
from deadpan.scoring.pipeline import ScoredBatch
from deadpan.tables import cell_text
from deadpan.text.characters import printable

MAX_GROUPS = 10_000
MAX_GROUP_NAME = 500
OTHER_GROUPS = f"(all groups after the first {MAX_GROUPS:,})"
_LONG_TEXT = 5000  # so that one huge cell does not pass a file of tweets off as reviews
Z_95 = 1.959964


@dataclass(slots=True)
class Tally:
    rows: int = 0
    scored: int = 0
    flagged: int = 0

    def add(self, sarcastic: bool | None) -> None:
        self.rows += 1
        self.scored += sarcastic is not None
        self.flagged += bool(sarcastic)

    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the share flagged, which holds up in small groups and near 0 and 1."""
        centre = self.flagged + Z_95**2 / 2
        spread = Z_95 * math.sqrt(self.flagged * (self.scored - self.flagged) / self.scored + Z_95**2 / 4)
        total = self.scored + Z_95**2
        return max(0, (centre - spread) / total), min(1, (centre + spread) / total)

    def shown(self) -> tuple[str, str]:
        if not self.scored:
            return "", ""
        low, high = self.interval()
        return f"{self.flagged / self.scored:.1%}", f"{low:.1%} to {high:.1%}"


class TrueShare:
    """Counts scores at the cuts for which the model knows its error rates."""

    def __init__(self, manifest: Manifest) -> None:
        self._rates = manifest.error_rates
        self._cuts = calibrate(manifest, np.array(self._rates.cuts)).tolist() if self._rates else []
        self._between_cuts = [0] * (len(self._cuts) + 1)
        self._marked = self._characters = 0

    def add(self, text: str, prediction: Prediction) -> None:
        if prediction.note == MARKED:
            self._marked += 1
        elif prediction.score is not None:
            self._between_cuts[bisect_right(self._cuts, prediction.score)] += 1
            self._characters += min(len(text), _LONG_TEXT)

    def estimate(self) -> Estimate | None:
        rows, *flagged = np.cumsum(self._between_cuts[::-1])[::-1].tolist()
        if self._rates is None or not rows:
            return None
        shares = estimate_share(self._rates, rows, flagged, self._characters / rows)
        return Estimate(*((self._marked + share * rows) / (self._marked + rows) for share in shares))


@dataclass
class Summary:
    true_share: TrueShare
    sampled: bool = False
    printed_rows: bool = False  # standard output is taken
    total: Tally = field(default_factory=Tally)
    groups: dict[str, Tally] = field(default_factory=dict)
    noted: int = 0  # rows with both a score and a note
    language: LanguageCheck = field(default_factory=LanguageCheck)

    def add(self, scored: ScoredBatch) -> None:
        batch = scored.batch
        for row, (text, _), prediction in zip(batch.rows, batch.pairs, scored.predictions, strict=True):
            self.total.add(prediction.sarcastic)
            self.true_share.add(text, prediction)
            self.noted += prediction.score is not None and bool(prediction.note)
            self.language.add(text)
            if batch.part.group is not None:
                self._group(row.cells[batch.part.group]).add(prediction.sarcastic)

    def _group(self, cell: object) -> Tally:
        name = cell_text(cell).strip()[:MAX_GROUP_NAME] or "(empty)"
        if name not in self.groups and len(self.groups) >= MAX_GROUPS:
            name = OTHER_GROUPS
        return self.groups.setdefault(name, Tally())

    def lines(self) -> list[str]:
        total, (share, interval) = self.total, self.total.shown()
        if self.sampled and share:
            share += f", 95% interval {interval}"
        rows = f"{total.rows:,} {'sampled ' * self.sampled}row{'s' * (total.rows != 1)}"
        flagged = f"{total.flagged:,} flagged as sarcastic" + (f" ({share})" if share else "")
        noted = f", {self.noted:,} scored with a note" if self.noted else ""
        lines = [f"{rows}: {flagged}, {total.rows - total.scored:,} skipped{noted}."]
        if estimate := self.true_share.estimate():
            lines.append(
                f"Corrected for the model's error rates, the true share is about {estimate.share:.1%} "
                f"(interval {estimate.low:.1%} to {estimate.high:.1%})."
            )
        if self.language.looks_foreign:
            lines.append(
                "The text does not look English; scores mean little in a language that the model never saw."
            )
        return lines

    def group_lines(self) -> list[str]:
        """A table of the groups, largest first."""
        if not self.groups:
            return []
        line = "{:>9}  {:>9}  {:>9}  {:>6}  {:>16}  {}".format
        return [line("rows", "scored", "flagged", "share", "95% interval", "group")] + [
            line(
                f"{tally.rows:,}", f"{tally.scored:,}", f"{tally.flagged:,}", *tally.shown(), printable(name)
            )
            for name, tally in sorted(self.groups.items(), key=lambda item: (-item[1].rows, item[0]))
        ]
