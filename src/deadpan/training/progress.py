"""Showing a stage's loss, speed and time left: as a bar on a terminal, and as lines in a log."""

import time
from datetime import timedelta
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from deadpan.support.messages import say
from deadpan.training import team
from deadpan.training.stage import Stage

_SECONDS_BETWEEN_LINES = 30


class StageProgress:
    def __init__(self, stage: Stage, first_step: int) -> None:
        self._stage = stage
        self._total = stage.epochs * stage.steps_per_epoch
        self._first_step = self._step = first_step
        self._tokens = 0
        self._loss: float | None = None
        self._started = self._last_line = time.monotonic()
        console = Console(stderr=True)
        columns = BarColumn(bar_width=16), TextColumn("{task.description}", markup=False)
        self._bar = Progress(
            *columns, console=console, transient=True, disable=not (console.is_terminal and team.leads())
        )
        self._task = self._bar.add_task("", total=self._total, completed=first_step)

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def advance(self, loss: float, tokens: int) -> None:
        self._step += 1
        self._tokens += tokens
        self._loss = loss if self._loss is None else 0.95 * self._loss + 0.05 * loss
        status = f"step {self._step:,}/{self._total:,}, loss {self._loss:.3f}, {self._pace()}"
        self._bar.update(self._task, completed=self._step, description=status)
        if self._bar.disable and time.monotonic() - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            say(f"{self._stage.dataset.name}: {status}")

    def report_epoch(self, epoch: int, loss: float, macro_f1: float) -> None:
        say(
            f"{self._stage.dataset.name}: epoch {epoch + 1}/{self._stage.epochs}, loss {loss:.3f}, "
            f"validation macro-F1 {100 * macro_f1:.1f}, {self._pace()}"
        )

    def _pace(self) -> str:
        seconds = max(time.monotonic() - self._started, 1e-3)
        left = seconds * (self._total - self._step) / max(1, self._step - self._first_step)
        bound = "at most " if self._stage.settings.patience < self._stage.epochs else ""
        return f"{self._tokens / seconds:,.0f} tokens/s, {bound}{timedelta(seconds=round(left))} left"
