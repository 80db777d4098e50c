"""Predictions that were made elsewhere, and stand in a column beside the labels."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from deadpan.corpora.labels import canonical, sarcasm_classes
from deadpan.evaluation.metrics import Floats
from deadpan.support.errors import InputError, quoted


def parse_scores(cells: Sequence[str], column: str, sarcastic_label: str | None) -> Floats:
    """Numbers stay as they are, verdicts such as "true" become 1 and 0, and a missing value becomes NaN."""
    values = {cell: _number(cell) for cell in dict.fromkeys(cells)}
    words = {cell: canonical(cell) for cell, value in values.items() if value is None}
    if words:
        found = [label for label in dict.fromkeys(map(canonical, values)) if label]
        classes = _verdicts(found, column, sarcastic_label)
        if classes is None:
            raise InputError(
                f"Column {column!r} holds {quoted(words, 3)}; give it numbers that rise with sarcasm, "
                "or verdicts such as true and false."
            )
        values = {cell: classes.get(canonical(cell), math.nan) for cell in values}
    scores = np.array([values[cell] for cell in cells], dtype=float)
    if np.isnan(scores).all():
        raise InputError(f"Column {column!r} is empty in every labelled row; name the one with the scores.")
    return scores


def _number(cell: str) -> float | None:
    with suppress(ValueError):
        number = float(cell.replace(",", "."))  # as spreadsheets write it in much of the world
        return None if math.isinf(number) else number
    return None if canonical(cell) else math.nan


def _verdicts(found: list[str], column: str, sarcastic_label: str | None) -> dict[str, int] | None:
    """In the usual words, or else in those of the labels."""
    for named in (None, sarcastic_label):
        with suppress(InputError):
            return sarcasm_classes(found, column, named)
    return None
