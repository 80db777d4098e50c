"""What a person at a terminal sees: verdicts on typed texts, and a progress bar."""

import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic

from deadpan.detector import Detector, Prediction
from deadpan.scoring.request import added_cells, added_columns
from deadpan.support.errors import InputError
from deadpan.tables.cells import encodable
from deadpan.tables.decoding import UNDECODED

# Characters that would move the cursor, change colours or reverse the line.
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return CONTROLS.sub(lambda match: repr(match[0])[1:-1], encodable(text))


def verdict_lines(
    detector: Detector, texts: Sequence[str], context: str | None, *, as_json: bool
) -> list[str]:
    if any(map(UNDECODED.search, [*texts, context or ""])):
        raise InputError(
            "A text has bytes that your locale can't read; type it in a UTF-8 terminal and locale."
        )
    predictions = detector.predict(texts, None if context is None else [context] * len(texts))
    return list(map(_json_line if as_json else _plain_line, texts, predictions))


def _json_line(text: str, prediction: Prediction) -> str:
    return json.dumps({"text": text, **dict(zip(added_columns(), added_cells(prediction), strict=True))})


def _plain_line(text: str, prediction: Prediction) -> str:
    label = "sarcastic" if prediction.sarcastic else "sincere"
    verdict = "not scored" if prediction.score is None else f"{label:<9}  {prediction.score:.2f}"
    return f"{verdict:<15}  {printable(text)}" + (f"  ({prediction.note})" if prediction.note else "")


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
