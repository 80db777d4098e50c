"""The predictions made so far, on disk, so that a stopped job can go on.

Only predictions are kept. A restart reads the input and writes the output again, which is quick beside
the model, and so works alike for every format.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout

from deadpan.detector import Prediction
from deadpan.scoring.request import Request, added_cells
from deadpan.support.errors import InputError


class Journal:
    """A line that identifies the job, then a line of JSON for each batch. With no path it keeps nothing."""

    def __init__(self, path: Path | None = None, job: str = "") -> None:
        self._path = path
        self.rows = 0
        self.was_stale = False
        if path:
            self._drop_unusable_lines(path, f"{job}\n".encode())
        self._earlier = self._read(self.rows)

    def replay(self, rows: int) -> list[Prediction]:
        """An earlier run's predictions for the next rows; fewer where it had stopped."""
        return list(islice(self._earlier, rows))

    def record(self, predictions: list[Prediction]) -> None:
        if self._path and predictions:
            with self._path.open("a", encoding="ascii") as file:
                file.write(json.dumps(list(map(added_cells, predictions))) + "\n")
                file.flush()
                self.rows += len(predictions)
                os.fsync(file.fileno())

    def close(self) -> None:
        self._earlier.close()

    def _drop_unusable_lines(self, path: Path, first_line: bytes) -> None:
        with path.open("a+b") as file:
            file.seek(0)
            if (found := file.readline()) != first_line:
                self.was_stale = bool(found)
                file.truncate(0)
                file.write(first_line)
                return
            end = file.tell()
            with suppress(ValueError):  # a line that a kill or a full disk cut short
                while (line := file.readline()).endswith(b"\n"):
                    self.rows += len(json.loads(line))
                    end = file.tell()
            file.truncate(end)

    def _read(self, rows: int) -> Generator[Prediction]:
        if self._path and rows:
            with self._path.open("rb") as file:
                saved = (cells for line in islice(file, 1, None) for cells in json.loads(line))
                yield from (Prediction(*cells) for cells in islice(saved, rows))


def job_identity(request: Request, inputs: list[Path], model: str) -> str:
    """Changes with the input's content, the model and the options."""
    options = replace(request, source="", destination="", overwrite=False, cluster=None)
    identity = hashlib.sha256(f"{version('deadpan')} {model} {options}".encode())
    for path in inputs:
        with path.open("rb") as file:
            identity.update(hashlib.file_digest(file, "sha256").digest() + os.fsencode(path.name))
    return identity.hexdigest()


@contextmanager
def open_workspace(folder: Path, job: str | None) -> Iterator[tuple[Journal, Path]]:
    """Yield the journal and an empty folder for drafts. Only a journal worth resuming outlives them."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
    except (PermissionError, FileExistsError, NotADirectoryError) as error:
        raise InputError(
            f"Can't write in {folder.parent} ({error.strerror}); give -o another place."
        ) from None
    try:
        lock = FileLock(folder / "lock").acquire(blocking=False)
    except Timeout:
        raise InputError(
            "Another deadpan is writing this output; wait for it, or give -o another name."
        ) from None
    drafts, resumable = folder / "drafts", False
    try:
        with lock:
            shutil.rmtree(drafts, ignore_errors=True)
            drafts.mkdir()
            with closing(Journal(folder / "journal", job) if job else Journal()) as journal:
                try:
                    yield journal, drafts
                except BaseException:
                    resumable = journal.rows > 0
                    raise
    finally:
        shutil.rmtree(drafts if resumable else folder, ignore_errors=True)
