"""Opening a corpus's files, compressed or not."""

import bz2
import csv
import gzip
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TextIO

_OPENERS: dict[str, Callable[..., Any]] = {"": open, ".gz": gzip.open, ".bz2": bz2.open}


def find(path: Path) -> Path | None:
    """The file at `path`, or its compressed form."""
    return next((found for suffix in _OPENERS if (found := Path(f"{path}{suffix}")).exists()), None)


def open_text(path: Path) -> TextIO:
    found = find(path) or path
    opener = _OPENERS.get(found.suffix, open)
    file: TextIO = opener(found, "rt", encoding="utf-8-sig", newline="")
    return file


def rows(path: Path, delimiter: str = ",") -> Iterator[list[str]]:
    with open_text(path) as file:
        yield from csv.reader(file, delimiter=delimiter)


def records(path: Path) -> Iterator[dict[str, str]]:
    with open_text(path) as file:
        yield from csv.DictReader(file)


def json_lines(path: Path) -> Iterator[Any]:
    with open_text(path) as file:
        yield from (json.loads(line) for line in file if line.strip())


def json_document(path: Path) -> Any:
    with open_text(path) as file:
        return json.load(file)
