"""Running one cell, from its corpora to its record."""

from collections import Counter
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

from deadpan.baselines.vectors import RANDOM
from deadpan.corpora.catalogue import find_corpus, load_corpus
from deadpan.corpora.examples import SPLITS, Dataset
from deadpan.corpora.splits import sample
from deadpan.evaluation.metrics import sarcasm_metrics
from deadpan.study.grid import MODELS, TASKS, Cell
from deadpan.study.methods import METHODS, Outcome
from deadpan.study.profile import Profile
from deadpan.study.records import Record
from deadpan.training.hardware import describe_machine
from deadpan.training.loop import merit

_DIGITS = 5


def lacking(cell: Cell, profile: Profile) -> str:
    """What the user must provide before the cell can run, if anything."""
    for name in cell.corpora:
        if absence := find_corpus(name).source.absence(name):
            return absence
    kind = MODELS[cell.model].embeddings
    if kind not in ("elmo", "vectors") or (path := Path(profile.source_of(kind))) == RANDOM or path.exists():
        return ""
    return f"{path} does not exist; put it there, or name another with --{kind}."


class Data:
    """The corpora of a profile's cells, each read once."""

    def __init__(self, profile: Profile) -> None:
        self._most_rows = profile.most_rows
        self.whole = cache(lambda name: load_corpus(name).without_contexts())
        self._limited = cache(self._limit)

    def of(self, cell: Cell) -> list[Dataset]:
        """With the texts as published, and in the same order for every model."""
        return [self._limited(name) for name in [*cell.corpora[:-1], cell.data]]

    def _limit(self, name: str) -> Dataset:
        whole = self.whole(name)
        limited = {part: sample(whole.splits[part], most) for part, most in self._most_rows.items() if most}
        return replace(whole, splits=whole.splits | limited)


def run_cell(cell: Cell, profile: Profile, data: Data) -> Record:
    datasets = data.of(cell)
    outcome = METHODS[MODELS[cell.model].method](cell.model, datasets, profile)
    whole = data.whole(cell.data)
    counts = [Counter(row.label for row in whole.splits[part]) for part in SPLITS]
    return Record(
        **cell._asdict(),
        profile=profile.name,
        data=whole.name,
        sizes={name: [count[label] for count in counts] for label, name in enumerate(whole.labels)},
        settings=profile.settings(cell),
        reductions=profile.reductions(cell),
        fitted=outcome.fitted,
        seconds=round(outcome.seconds, 1),
        hardware=describe_machine(),
        **(_on_validation(outcome) if cell.corpus in TASKS else _on_test(outcome, datasets[-1])),
    )


def _on_validation(outcome: Outcome) -> dict[str, Any]:
    best = max(outcome.fitted["epochs"], key=merit)
    return {"metrics": {name: best[f"validation_{name}"] for name in ("macro_f1", "accuracy")}}


def _on_test(outcome: Outcome, dataset: Dataset) -> dict[str, Any]:
    """Rounded before they are judged, so that the stored scores give the stored metrics."""
    assert outcome.scores is not None
    scores, threshold = outcome.scores.round(_DIGITS), round(outcome.threshold, _DIGITS)
    truth = [row.label for row in dataset.splits["test"]]
    return {
        "metrics": asdict(sarcasm_metrics(truth, scores, threshold)),
        "threshold": threshold,
        "labels": "".join(map(str, truth)),
        "scores": tuple(scores.tolist()),
    }
