"""What a person at a terminal sees: verdicts on typed texts, and a progress bar."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from time import monotonic
from typing import Any

from deadpan.detector import Detector, Prediction
from deadpan.detector.explanation import Explanation, Span
from deadpan.scoring.request import added_cells, added_columns
from deadpan.support.errors import InputError
from deadpan.tables.cells import encodable
from deadpan.tables.decoding import UNDECODED

# Characters that would move the cursor, change colours or reverse the line.
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
SPANS_SHOWN = 5
FAINTEST_SHOWN = 0.1  # of the strongest span's weight


def printable(text: str) -> str:
    return CONTROLS.sub(lambda match: repr(match[0])[1:-1], encodable(text))


def verdict_lines(
    detector: Detector, texts: Sequence[str], context: str | None, *, as_json: bool
) -> Iterator[str]:
    _refuse_undecoded(texts, context)
    predictions = detector.predict(texts, None if context is None else [context] * len(texts))
    for text, prediction in zip(texts, predictions, strict=True):
        if as_json:
            yield json.dumps({"text": text, **added_fields(prediction)})
        else:
            yield _plain_line(printable(text), prediction)


def explained_lines(
    detector: Detector, texts: Sequence[str], context: str | None, *, as_json: bool
) -> Iterator[str]:
    """Each verdict with its text in colour, and under it the strongest spans, which need no colour."""
    _refuse_undecoded(texts, context)
    for text in texts:
        explanation = detector.explain(text, context)
        if as_json:
            yield json.dumps({"text": text, **explained_fields(explanation)})
            continue
        ranked = explanation.strongest(SPANS_SHOWN)
        spans = [span for span in ranked if abs(span.weight) > FAINTEST_SHOWN * abs(ranked[0].weight)]
        yield _plain_line(_highlighted(text, spans), explanation)
        for span in spans:
            yield f"{span.weight:>+15.3f}  {printable(span.text)}"


def added_fields(prediction: Prediction) -> dict[str, Any]:
    """A prediction as JSON shows it, here and over HTTP."""
    return dict(zip(added_columns(), added_cells(prediction), strict=True))


def explained_fields(explanation: Explanation) -> dict[str, Any]:
    return added_fields(explanation) | {"sarcasm_spans": list(map(asdict, explanation.spans))}


def _refuse_undecoded(texts: Sequence[str], context: str | None) -> None:
    if any(map(UNDECODED.search, [*texts, context or ""])):
        raise InputError(
            "A text has bytes that your locale can't read; type it in a UTF-8 terminal and locale."
        )


def _plain_line(shown: str, prediction: Prediction) -> str:
    label = "sarcastic" if prediction.sarcastic else "sincere"
    verdict = "not scored" if prediction.score is None else f"{label:<9}  {prediction.score:.2f}"
    return f"{verdict:<15}  {shown}" + (f"  ({prediction.note})" if prediction.note else "")


def _highlighted(text: str, spans: Sequence[Span]) -> str:
    from rich.console import Console
    from rich.text import Text

    line, done = Text(), 0
    for span in sorted(spans, key=lambda span: span.start):
        line.append(printable(text[done : span.start]))
        line.append(printable(span.text), "bold red" if span.weight > 0 else "bold cyan")
        done = span.end
    line.append(printable(text[done:]))
    console = Console()  # it leaves colour out of pipes, and obeys NO_COLOR
    with console.capture() as captured:
        console.print(line, end="", soft_wrap=True)
    return captured.get()


@contextmanager
def progress_bar(*, hidden: bool) -> Iterator[Callable[[int, float | None], None]]:
    """Yield a function that takes the rows newly scored and the fraction of the input done."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    bar = Progress(
        BarColumn(),
        TaskProgressColumn(),
        "{task.description}",
        TimeRemainingColumn(),
        "left",
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=2,
        redirect_stdout=False,
        disable=hidden or not sys.stderr.isatty(),
    )
    task, started, scored = bar.add_task("", total=None), monotonic(), 0

    def advance(rows: int, fraction: float | None) -> None:
        nonlocal started, scored
        scored += rows
        if not scored:  # still copying an earlier run's scores, which says nothing of the time left
            started = monotonic()
            bar.reset(task, total=1, completed=fraction or 0)  # type: ignore[arg-type]
            return
        rate = f"{scored:,} rows, {scored / max(monotonic() - started, 1e-3):,.0f} rows/s"
        bar.update(task, total=None if fraction is None else 1, completed=fraction, description=rate)

    with bar:
        yield advance
