"""What every format is read into, and written from."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain
from pathlib import Path
from typing import Any

# A row past either limit is carried whole, with a problem.
MAX_CELL_CHARACTERS = 5_000_000
MAX_ROW_CHARACTERS = 20_000_000
# A line or JSON value past this one is not held in memory at all: the file is refused.
MAX_LINE_CHARACTERS = 200_000_000

HEAD_ROWS = 1000


class Fault(Enum):
    SHORT = auto()  # the missing cells are None
    LONG = auto()  # the surplus cells are joined into the last one
    OVERSIZE = auto()


@dataclass(slots=True)
class Row:
    cells: list[Any]
    line: int = 0
    problem: str | None = None
    fault: Fault | None = None
    # What the cells alone can't say of the row, for a writer of the format that it was read from.
    original: Any = None
    # Roughly its size in memory. A reader sets it where cells nest; otherwise it is counted.
    characters: int = 0

    def __post_init__(self) -> None:
        sizes = [len(cell) for cell in self.cells if isinstance(cell, str | bytes)]
        self.characters = max(self.characters, sum(sizes) + len(self.cells))
        if self.characters > MAX_ROW_CHARACTERS:
            self.mark(Fault.OVERSIZE, f"the row is past the limit of {MAX_ROW_CHARACTERS:,} characters")
        elif max(sizes, default=0) > MAX_CELL_CHARACTERS:
            self.mark(Fault.OVERSIZE, f"a cell is past the limit of {MAX_CELL_CHARACTERS:,} characters")

    def mark(self, fault: Fault, problem: str) -> None:
        self.fault, self.problem = fault, problem


def take_rows(rows: Iterator[Row], most: int) -> list[Row]:
    """The next `most` rows, or fewer where they are so large that memory would suffer."""
    taken, characters = [], 0
    for row in rows:
        taken.append(row)
        characters += row.characters
        if len(taken) == most or characters > MAX_ROW_CHARACTERS:
            break
    return taken


@dataclass
class Table:
    """A file's columns, and its rows as a stream that can be read once."""

    name: str
    columns: list[str]
    rows: Iterator[Row]
    # Choices made in reading that the user should hear of, such as rows passed over above the header.
    remarks: list[str] = field(default_factory=list)
    # Whether the first row was taken for the header on trust, as in CSV and xlsx.
    header_is_assumed: bool = False
    schema: Any = None  # Parquet's types, as a pyarrow.Schema
    fraction_read: Callable[[], float | None] = lambda: None
    head: list[Row] = field(init=False)

    def __post_init__(self) -> None:
        self.head = take_rows(self.rows, HEAD_ROWS)
        self.rows = chain(self.head, self.rows)

    def __iter__(self) -> Iterator[Row]:
        return self.rows


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    expected: Sequence[str] = ()
    sheet: str | None = None


@dataclass(frozen=True)
class Output:
    """Rows to write. Each holds a cell for every one of `columns`, then for every one of `added`."""

    columns: Sequence[str]
    rows: Iterable[Row]
    added: Mapping[str, type] = field(default_factory=dict)
    schema: Any = None
    scratch: Path | None = None  # where a writer may keep temporary files

    @property
    def header(self) -> list[str]:
        return [*self.columns, *self.added]
