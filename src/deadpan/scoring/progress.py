"""The progress bar of a file's job."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic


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
