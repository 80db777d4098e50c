"""What a stage keeps in the cache folder: a checkpoint while it runs, and its result once it is done."""

import hashlib
import json
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from filelock import FileLock, Timeout

from deadpan.support.atomic import atomically
from deadpan.support.errors import DeadpanError
from deadpan.support.machine import cache_folder
from deadpan.support.messages import say
from deadpan.training import team

SECONDS_BETWEEN_SAVES = 20.0
MOST_TIME_SAVING = 0.03  # a share of the run; a large model's saves come less often


def digest_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


class Checkpoints:
    def __init__(self, key: str) -> None:
        self._folder = cache_folder() / "stages" / key
        self._running, self._finished = self._folder / "running.pt", self._folder / "finished.pt"
        self._due = time.monotonic() + SECONDS_BETWEEN_SAVES

    @contextmanager
    def exclusively(self) -> Iterator[None]:
        """Two runs that share a stage train it once."""
        if not team.leads():
            yield
            return
        lock = FileLock(self._folder.with_suffix(".lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            say("Waiting for another run that is training the same stage")
            lock.acquire()
        try:
            for interrupted_save in self._folder.glob(".*.partial"):
                shutil.rmtree(interrupted_save)
            yield
        finally:
            lock.release()

    def resume(self) -> dict[str, Any] | None:
        return team.from_the_leader(lambda: _read(self._running))

    def save_if_due(self, state: Callable[[], dict[str, Any]]) -> None:
        if team.leads() and (started := time.monotonic()) >= self._due:
            _write(state(), self._running)
            ended = time.monotonic()
            self._due = ended + max(SECONDS_BETWEEN_SAVES, (ended - started) / MOST_TIME_SAVING)

    def result(self) -> dict[str, Any] | None:
        return team.from_the_leader(lambda: _read(self._finished))

    def finish(self, result: dict[str, Any]) -> None:
        if team.leads():
            _write(result, self._finished)
            self._running.unlink(missing_ok=True)

    def discard(self) -> None:
        if team.leads():
            with self.exclusively():
                shutil.rmtree(self._folder, ignore_errors=True)


def _write(state: dict[str, Any], path: Path) -> None:
    try:
        with atomically(path) as partial:
            torch.save(state, partial)
    except RuntimeError as error:  # how torch reports a failed write
        raise DeadpanError(
            f"Can't save a checkpoint in {cache_folder()}, whose disk may be full; "
            "make room and run the same command to go on."
        ) from error


def _read(path: Path) -> dict[str, Any] | None:
    if not path.exists():
        return None
    try:
        state: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
    except RuntimeError, EOFError, OSError, UnpicklingError:  # cut short by a power failure
        say(f"Ignoring the damaged checkpoint {path}")
        return None
    return state
