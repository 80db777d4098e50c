"""The figures of a trial."""

import json
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from deadpan.corpora.examples import SARCASM_LABELS
from deadpan.evaluation.intervals import Difference, Interval, bootstrap_intervals, paired_differences
from deadpan.evaluation.metrics import Metrics, confusion, sarcasm_metrics
from deadpan.evaluation.trial import Scores, Trial
from deadpan.evaluation.wording import as_text


@dataclass(frozen=True, kw_only=True)
class Result(Metrics):
    model: str
    threshold: float
    unscored: int  # rows that got no score; they count as not flagged
    confusion: list[list[int]]
    intervals: dict[str, Interval]


@dataclass(frozen=True, kw_only=True)
class Comparison(Result):
    """The other model's own result, and how far the model on trial is above it."""

    differences: dict[str, Difference]


@dataclass(frozen=True, kw_only=True)
class Majority(Metrics):
    """What giving every row the commoner label would reach."""

    label: str
    accuracy_difference: Difference  # how far the model on trial is above it


@dataclass(frozen=True, kw_only=True)
class Report(Result):
    data: str
    split: str
    sarcastic_rows: int
    # Rows whose author's /s or #sarcasm would give the label away. A column was scored out of our reach.
    markers_removed: int
    markers_kept: int
    # Rows that a model was trained on.
    seen_left_out: int
    seen_kept: int
    majority: Majority
    comparison: Comparison | None

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    def __str__(self) -> str:
        return as_text(self)


def make_report(trial: Trial) -> Report:
    own, *others = trial.contenders
    are_models = [scores.manifest is not None for scores in trial.contenders]
    return Report(
        **_result(trial, own),
        data=trial.data,
        split=trial.split,
        sarcastic_rows=int(trial.sarcastic.sum()),
        markers_removed=trial.marked if any(are_models) else 0,
        markers_kept=0 if all(are_models) else trial.marked,
        seen_left_out=0 if trial.keeps_seen else trial.seen,
        seen_kept=trial.seen if trial.keeps_seen else 0,
        majority=_majority(trial, own),
        comparison=_comparison(trial, own, others[0]) if others else None,
    )


def _result(trial: Trial, scores: Scores) -> dict[str, Any]:
    truth, values, threshold = trial.sarcastic, scores.values, scores.threshold
    result = Result(
        **vars(sarcasm_metrics(truth, values, threshold)),
        model=scores.name,
        threshold=threshold,
        unscored=int(np.isnan(values).sum()),
        confusion=confusion(truth, values >= threshold).tolist(),
        intervals=bootstrap_intervals(truth, values, threshold),
    )
    return vars(result)


def _comparison(trial: Trial, own: Scores, other: Scores) -> Comparison:
    return Comparison(**_result(trial, other), differences=_differences(trial, own, other))


def _majority(trial: Trial, own: Scores) -> Majority:
    label = int(trial.sarcastic.mean() > 0.5)
    always = Scores(SARCASM_LABELS[label], np.full(len(trial.sarcastic), float(label)), threshold=0.5)
    metrics = sarcasm_metrics(trial.sarcastic, always.values, always.threshold)
    difference = _differences(trial, own, always)["accuracy"]
    return Majority(**vars(metrics), label=always.name, accuracy_difference=difference)


def _differences(trial: Trial, own: Scores, other: Scores) -> dict[str, Difference]:
    return paired_differences(trial.sarcastic, own.values, other.values, (own.threshold, other.threshold))
