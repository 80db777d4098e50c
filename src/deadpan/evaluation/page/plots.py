"""The page's plots: precision against recall, calibration, and learning curves."""

from typing import Any

import numpy as np

from deadpan.evaluation.curves import are_probabilities, calibration, precision_recall
from deadpan.evaluation.page.charts import Axis, Dot, Series, chart
from deadpan.evaluation.page.markup import NOTHING, Markup, row, section, table, tag
from deadpan.evaluation.results import Report
from deadpan.evaluation.trial import Trial
from deadpan.evaluation.wording import contenders, names

_STYLES = ("first", "second")
_MOST_POINTS = 400  # about one a pixel, so that the page's size does not follow the data's
_EPOCH_FIGURES = {
    "loss": "training loss",
    "validation_loss": "validation loss",
    "validation_macro_f1": "validation macro-F1",
}


def score_plots(report: Report, trial: Trial) -> Markup:
    if report.roc_auc is None:
        return NOTHING
    plots = _precision_recall_chart(report, trial), _calibration_chart(report, trial)
    about = "How well the scores rank the texts, and whether they can be read as probabilities."
    return section("Scores", about, tag("div", *plots, class_="pair"))


def learning_curves(report: Report, trial: Trial) -> Markup:
    parts = []
    for name, scores in zip(names(report), trial.contenders, strict=True):
        stages = scores.manifest.stages if scores.manifest else []
        for number, stage in enumerate(stages, 1):
            if stage.get("epochs"):
                title = tag(
                    "h3", f"{name}, stage {number} of {len(stages)}: {stage.get('data', '')}", class_="stage"
                )
                parts += [title, _stage_curves(stage["epochs"])]
    about = "From the record of training, on each stage's own data. A stage keeps its best epoch."
    return section("Learning curves", about, *parts) if parts else NOTHING


def _precision_recall_chart(report: Report, trial: Trial) -> Markup:
    series = []
    for name, result, scores, style in zip(
        names(report), contenders(report), trial.contenders, _STYLES, strict=False
    ):
        curve = precision_recall(trial.sarcastic, scores.values)
        # The first threshold to reach each recall, which is also the most precise one.
        shown = np.unique(np.searchsorted(curve.recall, np.linspace(0, 1, _MOST_POINTS + 1)[1:]))
        recall, precision = curve.recall[shown].tolist(), curve.precision[shown].tolist()
        # Steps, because no threshold gives the points on a slope between two others.
        steps = [(x, y) for *ends, y in zip([0, *recall], recall, precision, strict=False) for x in ends]
        tip = (
            f"threshold {result.threshold:.3g}: precision {result.precision:.3f}, recall {result.recall:.3f}"
        )
        dots = [Dot((result.recall, result.precision), tip, 5)] if result.flagged else []
        series.append(Series(f"{name}: average precision {curve.average_precision:.3f}", style, steps, dots))
    share = report.sarcastic_rows / report.rows
    series.append(Series(f"guessing: {share:.3f}", "guide", [(0, share), (1, share)]))
    caption = "Lowering the threshold moves along a curve to the right. A dot marks the threshold in use."
    return chart(
        "Precision and recall", Axis("sarcastic recall"), Axis("sarcastic precision"), series, caption
    )


def _calibration_chart(report: Report, trial: Trial) -> Markup:
    series = []
    for name, scores, style in zip(names(report), trial.contenders, _STYLES, strict=False):
        if are_probabilities(scores.values) and not np.isnan(scores.values).all():
            bins = calibration(trial.sarcastic, scores.values)
            dots = [
                Dot(
                    (score, share),
                    f"{rows:,} rows: mean score {score:.2f}, {share:.0%} sarcastic",
                    round(2 + 6 * (rows / bins.rows.max()) ** 0.5, 1),
                )
                for score, share, rows in zip(*bins, strict=True)
            ]
            line = [dot.point for dot in dots]
            series.append(Series(f"{name}: off by {bins.mean_gap:.3f} on average", style, line, dots))
    if not series:
        reason = tag("p", "These scores are not probabilities from 0 to 1.", class_="about")
        return tag("figure", tag("h3", "Calibration"), reason)
    series.append(Series("perfect calibration", "guide", [(0, 0), (1, 1)]))
    caption = "Below the diagonal, scores run too high for these texts. Larger dots hold more rows."
    return chart("Calibration", Axis("mean score"), Axis("share that is sarcastic"), series, caption)


def _stage_curves(epochs: list[dict[str, Any]]) -> Markup:
    if len(epochs) == 1:  # one point makes no curve
        figures = {name: f"{epochs[0][key]:.3f}" for key, name in _EPOCH_FIGURES.items() if key in epochs[0]}
        return table(["epoch", *figures], [row("1 of 1", figures.values())])
    charts = (
        _epoch_chart("Loss", epochs, {"loss": "second", "validation_loss": "first"}),
        _epoch_chart("Macro-F1", epochs, {"validation_macro_f1": "first"}),
    )
    return tag("div", *charts, class_="pair")


def _epoch_chart(title: str, epochs: list[dict[str, Any]], styles: dict[str, str]) -> Markup:
    series = []
    for key, style in styles.items():
        points = [(n, epoch[key]) for n, epoch in enumerate(epochs, 1) if np.isfinite(epoch.get(key, np.nan))]
        dots = [Dot((number, value), f"epoch {number}: {value:.3f}", 3) for number, value in points]
        series.append(Series(_EPOCH_FIGURES[key], style, points, dots))
    values = [value for one in series for _, value in one.line]
    if not values:
        return NOTHING
    return chart(
        title,
        Axis.around("epoch", [1, len(epochs)], 1),
        Axis.around(title[0].lower() + title[1:], values),
        series,
    )
