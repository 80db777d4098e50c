"""Putting the page together, and writing it."""

from pathlib import Path

from deadpan.evaluation.page import plots, tables
from deadpan.evaluation.page.markup import Markup, tag
from deadpan.evaluation.results import Report
from deadpan.evaluation.trial import Trial
from deadpan.evaluation.wording import names, size, verdicts
from deadpan.support.atomic import atomically, check_writable
from deadpan.support.errors import InputError

# The policy has the browser hold the page to its promise, whatever the texts in it say.
_METADATA = Markup(
    '<meta charset="utf-8">'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
)


def refuse_to_replace(path: Path, *, overwrite: bool) -> None:
    # The suffix also keeps a slip of the hand from naming the data, a model's file or a device.
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"The report is a web page, and {path} is not; give it a name such as report.html.")
    if path.exists() and not overwrite:
        raise InputError(f"{path} already exists; add --overwrite to replace it, or give another name.")
    check_writable(path.resolve().parent)


def write_page(path: Path, report: Report, trial: Trial, *, overwrite: bool) -> None:
    page = _page(report, trial)
    refuse_to_replace(path, overwrite=overwrite)  # again, as scoring may have taken hours
    with atomically(path) as partial:
        partial.write_text(page, "utf-8")


def _page(report: Report, trial: Trial) -> str:
    title = f"{' against '.join(names(report))} on {report.data}"
    style = Markup(Path(__file__).with_name("style.css").read_text("utf-8"))
    header = tag(
        "header",
        tag("p", "deadpan evaluation", class_="about"),
        tag("h1", title),
        tag("p", f"Split: {report.split}. {size(report)}.", class_="about"),
        *(tag("p", verdict, class_="verdict") for verdict in verdicts(report)),
    )
    sections = (
        tables.metric_table(report),
        tables.confusion_matrices(report),
        plots.score_plots(report, trial),
        tables.threshold_table(report, trial),
        tables.confident_errors(report, trial),
        plots.learning_curves(report, trial),
    )
    head = tag("head", _METADATA, tag("title", title), tag("style", style))
    return f"<!doctype html>\n{tag('html', head, tag('body', header, tag('main', *sections)), lang='en')}\n"
