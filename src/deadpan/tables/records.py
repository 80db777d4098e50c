"""Splitting the lines of a CSV file into cells, without letting a stray quote swallow rows."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from deadpan.tables.table import MAX_LINE_CHARACTERS, MAX_ROW_CHARACTERS, Fault, Row

# What a quoted cell may hold: by RFC 4180, and as written by programs that don't double its quotes.
WELL_QUOTED = r'(?:[^"]++|"")*+'
LOOSELY_QUOTED = r".*?(?<!\\)"
# Trying the loose reading costs a pass over the line for each cell.
MAX_SURPLUS_CELLS = 100


@dataclass(frozen=True)
class Dialect:
    separator: str
    spaced: bool = False  # a space follows each separator
    quoting: bool = True
    width: int | None = None  # the header's, once it is known


class _Lines:
    """Feeds `csv.reader`, and can take back the lines that it has read into one record."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self._returned: deque[str] = deque()
        self.record: list[str] = []
        self.characters = 0

    def __iter__(self) -> _Lines:
        return self

    def __next__(self) -> str:
        if self.characters > MAX_ROW_CHARACTERS:
            raise OverflowError
        line = self._returned.popleft() if self._returned else next(self._lines)
        self.record.append(line)
        self.characters += len(line)
        return line

    def keep_first_line(self) -> str:
        self._returned.extendleft(reversed(self.record[1:]))
        del self.record[1:]
        return self.record[0].rstrip("\r\n")


def read_records(lines: Iterable[str], dialect: Dialect, first_line: int = 1) -> Iterator[Row]:
    """Read each record as RFC 4180 does; where that fails, its first line is a row with stray quotes."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    source = _Lines(lines)
    reader = csv.reader(
        source,
        delimiter=dialect.separator,
        skipinitialspace=dialect.spaced,
        quoting=csv.QUOTE_MINIMAL if dialect.quoting else csv.QUOTE_NONE,
        strict=True,
    )
    line = first_line
    while True:
        source.record, source.characters = [], 0
        cells, unclosed = None, False
        try:
            cells = next(reader)
        except StopIteration:
            return
        except (csv.Error, OverflowError) as error:
            unclosed = isinstance(error, OverflowError)
        if cells is None or _is_misread(cells, source.record, dialect):
            cells = _split_with_stray_quotes(source.keep_first_line(), dialect)
        row = Row(cells, line)
        if unclosed:
            row.mark(
                Fault.OVERSIZE, f"a quote is still open at the limit of {MAX_ROW_CHARACTERS:,} characters"
            )
        yield row
        line += len(source.record)


def _is_misread(cells: list[str], lines: list[str], dialect: Dialect) -> bool:
    """Whether a record that parsed is better explained as a line whose quotes or commas are text."""
    if dialect.width == 1:
        return len(cells) > 1
    if len(lines) == 1 or dialect.width is None:
        return False
    if len(cells) != dialect.width:
        return len(_split_with_stray_quotes(lines[0].rstrip("\r\n"), dialect)) == dialect.width
    # Texts seldom hold tabs, so lines that each have a row's worth of them are rows.
    return dialect.separator == "\t" and all(line.count("\t") == dialect.width - 1 for line in lines)


def _split_with_stray_quotes(line: str, dialect: Dialect) -> list[str]:
    if dialect.width == 1:
        return [line]
    cells = _split(line, dialect, WELL_QUOTED)
    if dialect.width and 0 < len(cells) - dialect.width <= MAX_SURPLUS_CELLS:
        loose = _split(line, dialect, LOOSELY_QUOTED)
        return loose if len(loose) == dialect.width else cells
    return cells


def _split(line: str, dialect: Dialect, inside_quotes: str) -> list[str]:
    """Split a line into cells that are quoted as `inside_quotes` allows, or else taken as they stand."""
    separator, spaces = re.escape(dialect.separator), " *" if dialect.spaced else ""
    cell = rf'{spaces}(?:"({inside_quotes})" *|([^{separator}]*)){separator}'
    return [bare or inner.replace('""', '"') for inner, bare in re.findall(cell, line + dialect.separator)]
