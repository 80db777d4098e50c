"""What a finished cell stores. It holds no texts."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from deadpan.study.grid import Cell
from deadpan.support.atomic import atomically
from deadpan.support.errors import InputError

FORMAT_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Record:
    format_version: int = FORMAT_VERSION
    corpus: str
    model: str
    split: int
    profile: str
    data: str  # the corpus as it was found, which may be a sample
    sizes: dict[str, list[int]]  # each class's rows in training, validation and test, before any limit
    settings: dict[str, Any]
    reductions: dict[str, Any]
    fitted: dict[str, Any]  # what validation data chose, and how training went
    seconds: float
    hardware: dict[str, Any]
    metrics: dict[str, Any]  # on test data; an intermediate task's are on validation data
    # For each test row in order. A row is flagged from the threshold up.
    threshold: float = 0.0
    labels: str = ""
    scores: tuple[float, ...] = ()

    @property
    def cell(self) -> Cell:
        return Cell(self.corpus, self.model, self.split)

    @property
    def truth(self) -> list[bool]:
        return [label == "1" for label in self.labels]


def record_path(folder: Path, cell: Cell) -> Path:
    return folder / "records" / f"{cell.corpus}.{cell.model}.{cell.split}.json"


def write_record(folder: Path, record: Record) -> None:
    # A line for each field, where indenting would give one to each score.
    lines = [f'"{key}": {json.dumps(value)}' for key, value in asdict(record).items()]
    with atomically(record_path(folder, record.cell)) as partial:
        partial.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def read_records(folder: Path) -> list[Record]:
    return [_read(path) for path in sorted(folder.glob("records/[!.]*.json"))]


def _read(path: Path) -> Record:
    try:
        fields = json.loads(path.read_bytes())
        if fields["format_version"] <= FORMAT_VERSION:
            return Record(**fields | {"scores": tuple(fields["scores"])})
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged ({error!r:.80}); delete it to run that cell again.") from error
    raise InputError(f"{path} was written by a newer deadpan; upgrade deadpan to use it.")
