"""Linear SVMs on counts of words, or on the mean of their vectors."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from deadpan.baselines.vectors import read_vectors
from deadpan.baselines.words import WORD
from deadpan.evaluation.metrics import confusion, macro_f1

COSTS = (0.003, 0.03, 0.3, 3, 30)  # of a text on the wrong side of the margin
_PAST_THE_PEAK = 0.01  # of macro-F1
_PLAIN_WORD = r"\w+(?:'\w+)*"
_COUNTED: dict[str, dict[str, Any]] = {
    "svm-ngrams": {"token_pattern": WORD, "ngram_range": (1, 3), "binary": True},
    "bag-of-words": {"token_pattern": _PLAIN_WORD},
    "bag-of-bigrams": {"token_pattern": _PLAIN_WORD, "ngram_range": (1, 2)},
}
Parts = Sequence[Sequence[str]]  # the texts to train on, then any others


def counted_features(model: str, parts: Parts) -> list[Any]:
    counter = CountVectorizer(**_COUNTED[model])
    counts = [counter.fit_transform(parts[0]), *map(counter.transform, parts[1:])]
    return list(map(normalize, counts)) if counter.binary else counts


def vector_features(file: str, parts: Parts) -> list[Any]:
    counter = CountVectorizer(token_pattern=WORD, lowercase=False).fit(t for part in parts for t in part)
    vectors = read_vectors(Path(file), list(counter.get_feature_names_out()))
    return [normalize(counter.transform(part) @ vectors) for part in parts]


def fit_svm(train: Any, labels: Sequence[int], validation: Any, truth: Sequence[int]) -> Any:
    """The best on validation data. The search stops once past the peak, as higher costs are slower to fit."""
    best, best_f1 = None, -1.0
    for cost in COSTS:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # validation judges it
            svm = LinearSVC(C=cost, random_state=0).fit(train, labels)
        f1 = macro_f1(confusion(truth, svm.predict(validation)))
        if f1 > best_f1:
            best, best_f1 = svm, f1
        elif f1 < best_f1 - _PAST_THE_PEAK:
            break
    return best
