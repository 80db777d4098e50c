"""Scoring the corpora with one shipped model, each split once."""

from functools import cache

import numpy as np

from deadpan import Detector
from deadpan.corpora.catalogue import load_corpus
from deadpan.corpora.examples import Example
from deadpan.corpora.splits import sample
from deadpan.detector.detector import calibrate

# Tests use every row, but for these, which would take `accurate` as long as all the rest together.
MOST_TEST_ROWS = {"imdb-praise-whole": 600, "ptacek": 2000, "imdb-complaints": 1000}
MOST_VALIDATION_ROWS = {"sarc": 3000, "imdb-praise-whole": 150}


@cache
def rows_of(corpus: str, split: str) -> list[Example]:
    most = MOST_TEST_ROWS.get(corpus) if split == "test" else MOST_VALIDATION_ROWS.get(corpus, 1200)
    return sample(load_corpus(corpus).without_markers().splits[split], most)


def truth_of(corpus: str, split: str = "test") -> np.ndarray:
    return np.array([row.label for row in rows_of(corpus, split)], dtype=bool)


class Trial:
    def __init__(self, detector: Detector) -> None:
        self.detector, self.threshold = detector, detector.manifest.threshold
        self._logits = {}

    def logits(self, corpus: str, split: str = "test", parent: bool = False) -> np.ndarray:
        if (corpus, split, parent) not in self._logits:
            rows = rows_of(corpus, split)
            parents = [row.context if parent else "" for row in rows]
            self._logits[corpus, split, parent] = self.detector.logits([row.text for row in rows], parents)[0]
        return self._logits[corpus, split, parent]

    def scores(self, corpus: str, split: str = "test", parent: bool = False) -> np.ndarray:
        """A text with no score gets zero, and so counts as not flagged."""
        return np.nan_to_num(calibrate(self.detector.manifest, self.logits(corpus, split, parent)))

    def flags(self, corpus: str) -> np.ndarray:
        return self.scores(corpus) >= self.threshold
