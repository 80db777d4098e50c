"""Scoring labelled texts and comparing."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from deadpan.corpora.datasets import load_dataset
from deadpan.corpora.examples import count_marked
from deadpan.corpora.labelled import WHOLE_FILE, FileOptions
from deadpan.detector import Detector, load
from deadpan.evaluation.metrics import Metrics, sarcasm_metrics
from deadpan.support.errors import InputError, quoted
from deadpan.support.messages import say


@dataclass(frozen=True, kw_only=True)
class Report(Metrics):
    data: str
    split: str
    unscored: int  # rows that the model gave no score; they count as not flagged
    markers_removed: int  # rows whose author's /s or #sarcasm would have given the label away

    def __str__(self) -> str:
        figures = {
            "accuracy": self.accuracy,
            "macro-F1": self.macro_f1,
            "sarcastic F1": self.sarcastic_f1,
            "precision": self.precision,
            "recall": self.recall,
            "ROC AUC": self.roc_auc,
            "share flagged": self.flagged,
        }
        lines = [f"{self.data}, {self.split}: {self.rows:,} rows"]
        lines += [f"{name:<15}{'-' if value is None else f'{value:.3f}'}" for name, value in figures.items()]
        if self.unscored:
            lines.append(f"Rows that could not be scored, counted as not flagged: {self.unscored:,}")
        if self.markers_removed:
            lines.append(f"Rows whose /s or #sarcasm was removed before scoring: {self.markers_removed:,}")
        return "\n".join(lines)


def evaluate(
    model: Detector | str | Path,
    data: str | Path,
    *,
    split: str | None = None,
    **file_options: str | None,
) -> Report:
    """Judge a model on one split of the data (`test` by default), or on every row of a file that has none.

    `file_options` are the fields of `FileOptions`, such as `text_column` and `context_column`.
    """
    detector = model if isinstance(model, Detector) else load(model)
    options = FileOptions(**file_options)
    dataset = load_dataset(data, options)
    split = split or (WHOLE_FILE if WHOLE_FILE in dataset.splits else "test")
    if not dataset.splits.get(split):
        available = quoted(name for name, rows in dataset.splits.items() if rows)
        raise InputError(f"{dataset.name} has no split {split!r}; pass one of {available} to --split.")
    if options.context_column and not detector.manifest.uses_context:
        say("This model was trained without context, so it ignores the context column")

    marked = count_marked(dataset.splits[split])
    examples = dataset.without_markers().splits[split]
    scores = detector.scores([row.text for row in examples], [row.context for row in examples])
    truth = [row.label for row in examples]
    metrics = sarcasm_metrics(truth, np.nan_to_num(scores, nan=-1.0), detector.manifest.threshold)
    return Report(
        **vars(metrics),
        data=dataset.name,
        split=split,
        unscored=int(np.isnan(scores).sum()),
        markers_removed=marked,
    )
