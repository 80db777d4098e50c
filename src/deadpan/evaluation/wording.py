"""A report in words and as a table, for the terminal and the page alike."""

from typing import TYPE_CHECKING, NamedTuple

from deadpan.text.characters import printable

if TYPE_CHECKING:
    from deadpan.evaluation.results import Report, Result

METRIC_NAMES = {
    "accuracy": "accuracy",
    "macro_f1": "macro-F1",
    "sarcastic_f1": "sarcastic F1",
    "precision": "sarcastic precision",
    "recall": "sarcastic recall",
    "roc_auc": "ROC AUC",
    "flagged": "share flagged",
}
_FEW_ROWS_OF_A_CLASS = 30


class Figure(NamedTuple):
    value: str
    interval: str = ""


def as_text(report: Report) -> str:
    heads, figures = figure_table(report)
    rows = [["", *map(printable, heads)]]
    rows += [
        [METRIC_NAMES[metric], *(f"{value} ({interval})" if interval else value for value, interval in row)]
        for metric, row in figures.items()
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["   ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
    lines = [
        f"{report.data}, {report.split}: {size(report)}",
        "",
        *table,
        "",
        *verdicts(report),
        *notes(report),
    ]
    return "\n".join(map(printable, lines))


def size(report: Report) -> str:
    rows = f"{report.rows:,} row{'s' * (report.rows != 1)}"
    return f"{rows}, {report.sarcastic_rows:,} sarcastic ({report.sarcastic_rows / report.rows:.1%})"


def contenders(report: Report) -> list[Result]:
    return [report, report.comparison] if report.comparison else [report]


def names(report: Report) -> list[str]:
    """What to call each contender, even where a model is compared with itself at another threshold."""
    results = contenders(report)
    if len(results) == 1 or results[0].model != results[1].model:
        return [result.model for result in results]
    return [f"{result.model} ({letter})" for result, letter in zip(results, "AB", strict=True)]


def figure_table(report: Report) -> tuple[list[str], dict[str, list[Figure]]]:
    """The columns' heads, and a row for each metric that the data can measure."""
    other = report.comparison
    heads = [*names(report), *(["difference"] if other else []), f"always {report.majority.label}"]
    rows = {}
    for metric in report.intervals:
        row = [
            Figure(f"{getattr(result, metric):.3f}", "{:.3f} to {:.3f}".format(*result.intervals[metric]))
            for result in contenders(report)
        ]
        if other:
            gain, low, high = other.differences[metric]
            row.append(Figure(f"{gain:+.3f}", f"{low:+.3f} to {high:+.3f}"))
        rows[metric] = [*row, Figure(f"{getattr(report.majority, metric):.3f}")]
    return heads, rows


def verdicts(report: Report) -> list[str]:
    """Each on one metric that is fixed in advance, since one of seven often differs by luck."""
    (own, *others), majority = names(report), report.majority
    has_both_classes = report.roc_auc is not None
    lines = []
    if report.comparison:
        metric = "macro_f1" if has_both_classes else "accuracy"
        lines.append(_verdict(metric, own, others[0], *report.comparison.differences[metric][1:]))
    if has_both_classes:  # not on macro-F1, where even a coin beats the majority
        lines.append(
            _verdict("roc_auc", own, "guessing", *(end - 0.5 for end in report.intervals["roc_auc"]))
        )
        always = f"always answering {majority.label}"
        lines.append(_verdict("accuracy", own, always, *majority.accuracy_difference[1:]))
    return lines


def notes(report: Report) -> list[str]:
    named = list(zip(names(report), contenders(report), strict=True))
    cuts = " and ".join(f"{result.threshold:.3g} for {name}" for name, result in named)
    paired = ", paired for the difference" if report.comparison else ""
    lines = [f"Ranges are 95% bootstrap intervals{paired}.", f"Texts are flagged from a score of {cuts}."]
    rarer = min(report.sarcastic_rows, report.rows - report.sarcastic_rows)
    if not rarer:
        lines.append(
            f"Every row is {report.majority.label}, so metrics that need the other class are left out."
        )
    elif rarer < _FEW_ROWS_OF_A_CLASS:
        lines.append(f"The rarer class has only {rarer} of the rows, so these figures are rough.")
    counts = {
        "seen in training, and left out": report.seen_left_out,
        "seen in training and kept, which flatters the model": report.seen_kept,
        "whose /s or #sarcasm was removed before a model scored them": report.markers_removed,
        "whose /s or #sarcasm may have given the label away to the column's source": report.markers_kept,
    } | {f"with no score from {name}, counted as not flagged": result.unscored for name, result in named}
    return lines + [f"Rows {which}: {count:,}" for which, count in counts.items() if count]


def _verdict(metric: str, name: str, rival: str, low: float, high: float) -> str:
    """`low` and `high` bound how far the model is above its rival."""
    if low <= 0 <= high:
        return f"On {METRIC_NAMES[metric]}, these rows can't tell {name} from {rival}."
    return f"On {METRIC_NAMES[metric]}, {name} is {'better' if low > 0 else 'worse'} than {rival}."
