"""Judging a model, or predictions made elsewhere, against labelled texts."""

from pathlib import Path

from deadpan.corpora.labelled import FileOptions
from deadpan.detector import Detector, load
from deadpan.evaluation.page import refuse_to_replace, write_page
from deadpan.evaluation.results import Report, make_report
from deadpan.evaluation.trial import Column, Model, run_trial
from deadpan.support.errors import InputError
from deadpan.support.messages import say

__all__ = ["Report", "evaluate"]


def evaluate(
    model: Detector | str | Path | None,
    data: str | Path,
    *,
    split: str | None = None,
    scores_column: str | None = None,
    threshold: float | None = None,
    compare: Detector | str | Path | None = None,
    compare_column: str | None = None,
    compare_threshold: float | None = None,
    base_rate: float | None = None,
    keep_seen: bool = False,
    report: str | Path | None = None,
    overwrite: bool = False,
    **file_options: str | None,
) -> Report:
    """Judge a model on one split of the data (`test` by default), or on every row of a file that has none.

    With None for the model, `scores_column` names predictions in the file. `compare` or `compare_column`
    names a rival to judge on the same rows. Rows that a model was trained on are left out unless
    `keep_seen`. `report` is the path of an HTML page to write. `file_options` are the fields of
    `FileOptions`, such as `text_column` and `context_column`.
    """
    if (model is None) == (scores_column is None):
        raise InputError(
            "Give either --model or --scores-column; to judge both, name the model with --compare."
        )
    if compare is not None and compare_column is not None:
        raise InputError("There can be only one rival; give either --compare or --compare-column.")
    if compare_threshold is not None and compare is None and compare_column is None:
        raise InputError("--compare-threshold is the rival's; name one with --compare or --compare-column.")
    if base_rate is not None and model is None and compare is None:
        raise InputError("--base-rate corrects a model's scores, not a column's; leave it out.")
    page = None if report is None else Path(report).expanduser()
    if page:
        refuse_to_replace(page, overwrite=overwrite)

    contenders: list[Model | Column] = []
    if model is not None:
        contenders.append(_model(model, "the model", threshold, base_rate))
    if scores_column is not None:
        contenders.append(Column(scores_column, threshold, "--scores-column", "--threshold"))
    if compare is not None:
        contenders.append(_model(compare, "the other model", compare_threshold, base_rate))
    if compare_column is not None:
        contenders.append(
            Column(compare_column, compare_threshold, "--compare-column", "--compare-threshold")
        )

    trial = run_trial(contenders, data, FileOptions(**file_options), split=split, keep_seen=keep_seen)
    result = make_report(trial)
    if page:
        write_page(page, result, trial, overwrite=overwrite)
        say(f"Wrote the report to {page}")
    return result


def _model(
    model: Detector | str | Path, unnamed: str, threshold: float | None, base_rate: float | None
) -> Model:
    name, detector = (unnamed, model) if isinstance(model, Detector) else (str(model), load(model))
    return Model(name, detector, detector.manifest.adjusted(threshold=threshold, base_rate=base_rate))
