"""The rows to judge, and each contender's scores for them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from deadpan.corpora.datasets import load_dataset
from deadpan.corpora.examples import Dataset, Example, count_marked
from deadpan.corpora.labelled import WHOLE_FILE, FileOptions, names_a_file, read_with_scores
from deadpan.detector import Detector
from deadpan.detector.detector import calibrate
from deadpan.detector.manifest import Manifest
from deadpan.evaluation.columns import parse_scores
from deadpan.evaluation.curves import are_probabilities
from deadpan.evaluation.metrics import Floats
from deadpan.support.errors import InputError, quoted
from deadpan.support.messages import say
from deadpan.text.markers import remove_markers


@dataclass(frozen=True)
class Model:
    name: str
    detector: Detector
    manifest: Manifest  # the detector's, with the user's threshold and base rate


@dataclass(frozen=True)
class Column:
    name: str
    threshold: float | None
    # The command line's words for those two, for messages.
    option: str
    threshold_option: str


@dataclass(frozen=True)
class Scores:
    name: str
    values: Floats
    threshold: float
    manifest: Manifest | None = None  # None for a column


@dataclass(frozen=True, kw_only=True)
class Trial:
    data: str
    split: str
    examples: list[Example]  # without their authors' markers
    sarcastic: NDArray[np.bool_]
    contenders: list[Scores]  # the one on trial, then any that it is compared with
    marked: int
    seen: int  # rows that a model was trained on, whether left out or kept
    keeps_seen: bool


def run_trial(
    contenders: Sequence[Model | Column],
    data: str | Path,
    options: FileOptions,
    *,
    split: str | None,
    keep_seen: bool,
) -> Trial:
    models = [contender for contender in contenders if isinstance(contender, Model)]
    columns = [contender for contender in contenders if isinstance(contender, Column)]
    dataset, cells = _read(data, options, columns, needs_text=bool(models))
    split = _choose_split(dataset, split)
    rows = dataset.splits[split]

    seen = np.zeros(len(rows), dtype=bool)
    for model in models:
        seen |= model.detector.has_seen(row.text for row in rows)
    if seen.all() and not keep_seen:
        raise InputError(
            f"Every row of {dataset.name} ({split}) was seen in training, which would flatter the model; "
            "evaluate on other texts, or pass --keep-seen."
        )
    kept = ~seen | keep_seen
    rows = list(compress(rows, kept))
    examples = [row._replace(text=remove_markers(row.text)) for row in rows]

    # Columns first, so that a fault in one is found before the slow work.
    scores: dict[Column, Scores] = {}
    for place, column in enumerate(columns):
        own = [row[place] for row in compress(cells[split], kept)]
        scores[column] = _from_column(column, parse_scores(own, column.name, options.sarcastic_label))
    return Trial(
        data=dataset.name,
        split=split,
        examples=examples,
        sarcastic=np.array([row.label for row in examples], dtype=bool),
        contenders=[
            scores[contender] if isinstance(contender, Column) else _from_model(contender, examples, options)
            for contender in contenders
        ],
        marked=count_marked(rows),
        seen=int(seen.sum()),
        keeps_seen=keep_seen,
    )


def _read(
    data: str | Path, options: FileOptions, columns: list[Column], *, needs_text: bool
) -> tuple[Dataset, dict[str, list[tuple[str, ...]]]]:
    if not columns:
        return load_dataset(data, options), {}
    if not names_a_file(data):
        raise InputError(
            f"{columns[0].option} needs a file that holds labels and scores, which {data} is not; "
            "`deadpan data export` writes a corpus as files."
        )
    named = {column.option: column.name for column in columns}
    return read_with_scores(Path(data).expanduser(), options, named, needs_text=needs_text)


def _choose_split(dataset: Dataset, split: str | None) -> str:
    split = split or (WHOLE_FILE if WHOLE_FILE in dataset.splits else "test")
    if not dataset.splits.get(split):
        available = quoted(name for name, rows in dataset.splits.items() if rows)
        raise InputError(f"{dataset.name} has no split {split!r}; pass one of {available} to --split.")
    return split


def _from_column(column: Column, values: Floats) -> Scores:
    if column.threshold is None and not are_probabilities(values):
        raise InputError(
            f"The scores in column {column.name!r} run from {np.nanmin(values):g} to {np.nanmax(values):g}, "
            f"not 0 to 1; say from which to flag a text with {column.threshold_option}."
        )
    threshold = 0.5 if column.threshold is None else column.threshold
    if not math.isfinite(threshold):
        raise InputError(f"{column.threshold_option} is {threshold}; give a score, such as 0.7.")
    return Scores(f"column {column.name}", values, threshold)


def _from_model(model: Model, examples: list[Example], options: FileOptions) -> Scores:
    if options.context_column and not model.manifest.uses_context:
        say(f"{model.name} was trained without context, so it ignores the context column")
    logits, _ = model.detector.logits([row.text for row in examples], [row.context for row in examples])
    return Scores(model.name, calibrate(model.manifest, logits), model.manifest.threshold, model.manifest)
