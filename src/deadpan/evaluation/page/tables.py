"""The page's tables and lists: metrics, confusion matrices, thresholds and errors."""

import numpy as np

from deadpan.corpora.examples import SARCASM_LABELS, Example
from deadpan.evaluation.curves import thresholds_to_try
from deadpan.evaluation.metrics import confusion, verdict_metrics
from deadpan.evaluation.page.markup import NOTHING, Markup, row, section, table, tag
from deadpan.evaluation.results import Report, Result
from deadpan.evaluation.trial import Trial
from deadpan.evaluation.wording import METRIC_NAMES, contenders, figure_table, names, notes

_MEANINGS = {
    "accuracy": "verdicts that are right",
    "macro_f1": "the mean of both classes' F1",
    "sarcastic_f1": "precision and recall in one",
    "precision": "flags that are right",
    "recall": "sarcasm that is caught",
    "roc_auc": "how often sarcasm outscores sincerity",
    "flagged": "rows called sarcastic",
}
_BY_THRESHOLD = ("flagged", "precision", "recall", "sarcastic_f1", "macro_f1")
_CELL_NAMES = (("rightly passed", "false alarms"), ("missed", "caught"))
_ERRORS_OF_A_KIND = 10
_MOST_CHARACTERS = 400


def metric_table(report: Report) -> Markup:
    heads, figures = figure_table(report)
    rows = [
        row(
            tag("span", METRIC_NAMES[metric], tag("small", _MEANINGS[metric])),
            [tag("span", value, tag("small", interval)) for value, interval in cells],
        )
        for metric, cells in figures.items()
    ]
    remarks = tag("ul", *(tag("li", note) for note in notes(report)), class_="notes")
    shown = tag("div", table(["", *heads], rows), class_="metrics")
    return section("Metrics", "Each runs from 0 to 1.", shown, remarks)


def confusion_matrices(report: Report) -> Markup:
    matrices = map(_matrix, names(report), contenders(report), strict=True)
    about = "Labels in rows, verdicts in columns. Shares are of each label's rows."
    return section("Confusion matrix", about, tag("div", *matrices, class_="pair"))


def threshold_table(report: Report, trial: Trial) -> Markup:
    scores = trial.contenders[0]
    metrics = [metric for metric in _BY_THRESHOLD if metric in report.intervals]
    others = [cut for cut in thresholds_to_try(scores.values) if f"{cut:.3g}" != f"{scores.threshold:.3g}"]
    rows = []
    for cut in sorted({scores.threshold, *others}):
        figures = verdict_metrics(confusion(trial.sarcastic, scores.values >= cut))
        shown = [
            f"{figures[name]:.3f}" if name != "precision" or figures["flagged"] else "–" for name in metrics
        ]
        rows.append(row(f"{cut:.3g}", shown, "in-use" if cut == scores.threshold else None))
    about = (
        f"What {names(report)[0]} would reach at other thresholds; the one in use is marked. "
        "One that you choose here may do a little worse on new texts."
    )
    return section(
        "Thresholds", about, table(["from score", *(METRIC_NAMES[name] for name in metrics)], rows)
    )


def confident_errors(report: Report, trial: Trial) -> Markup:
    if not any(example.text for example in trial.examples):
        return NOTHING
    scores = trial.contenders[0]
    kinds = (
        ("False alarms: labelled sincere", ~trial.sarcastic & (scores.values >= scores.threshold), -1),
        ("Misses: labelled sarcastic", trial.sarcastic & (scores.values < scores.threshold), 1),
    )
    lists = []
    for title, wrong, direction in kinds:
        places = np.flatnonzero(wrong)
        worst = places[np.argsort(direction * scores.values[places], kind="stable")[:_ERRORS_OF_A_KIND]]
        items = [_error(trial.examples[place], scores.values[place]) for place in worst]
        shown = tag("ol", *items, class_="errors") if items else tag("p", "None.", class_="about")
        lists.append(tag("div", tag("h3", title), shown))
    about = (
        f"The scores that {names(report)[0]} got most wrong. Check the labels too: wrong ones gather here."
    )
    return section("Most confident errors", about, tag("div", *lists, class_="pair"))


def _matrix(name: str, result: Result) -> Markup:
    rows = []
    for label, counts in enumerate(result.confusion):
        cells = []
        for verdict, count in enumerate(counts):
            share = count / max(1, sum(counts))
            cells.append(
                tag(
                    "td",
                    f"{count:,}",
                    tag("small", f"{_CELL_NAMES[label][verdict]}, {share:.0%}"),
                    class_="right" if verdict == label else "wrong",
                    style=f"--share: {share:.2f}",
                )
            )
        rows.append(tag("tr", tag("th", SARCASM_LABELS[label], scope="row"), *cells))
    return tag("div", tag("h3", name), table(["", "not flagged", "flagged"], rows), class_="matrix")


def _error(example: Example, score: float) -> Markup:
    context = tag("small", "In reply to: ", tag("bdi", _cut(example.context))) if example.context else ""
    return tag("li", tag("b", f"{score:.2f}"), tag("p", tag("bdi", _cut(example.text)), context))


def _cut(text: str) -> str:
    return text[:_MOST_CHARACTERS].strip() + "…" * (len(text) > _MOST_CHARACTERS)
