"""CSV, TSV and plain text."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import BinaryIO

from deadpan.tables.cells import cell_text
from deadpan.tables.decoding import as_utf8, text_lines
from deadpan.tables.header import Header, data_rows, find_header, no_table, remarks_on_titles
from deadpan.tables.records import Dialect, read_records
from deadpan.tables.table import Output, ReadOptions, Row, Table

SEPARATORS = ",;\t|"
EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
SAMPLE_LINES = 300
SAMPLE_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class _Reading:
    """A file's first lines as they look with one separator."""

    separator: str
    rows: list[Row]
    header: Header

    @property
    def names(self) -> list[str]:
        return self.rows[self.header.position].cells

    @property
    def merit(self) -> tuple[bool, bool, float, int]:
        return self.header.named, len(self.names) > 1, self.header.agreement, len(self.names)


def read_delimited(stream: BinaryIO, name: str, options: ReadOptions, separators: str = SEPARATORS) -> Table:
    lines = text_lines(stream, name, options.encoding)
    return _delimited_table(_first_lines(lines), lines, name, options, separators)


def read_tsv(stream: BinaryIO, name: str, options: ReadOptions) -> Table:
    return read_delimited(stream, name, options, "\t,;")


def read_text(stream: BinaryIO, name: str, options: ReadOptions) -> Table:
    """One text a line, unless the first is a tab-separated header, as in Excel's .txt files and ours."""
    lines = text_lines(stream, name, options.encoding)
    sample = _first_lines(lines)
    if not sample:
        raise no_table(name)
    first = _best_reading(sample[:1], "\t", options.expected)
    if first and first.header.named and first.header.filled > 1:
        return _delimited_table(sample, lines, name, options, "\t")
    texts = (line.rstrip("\r\n") for line in chain(sample, lines))
    rows = (Row([text] if text else [], number) for number, text in enumerate(texts, 1))
    return Table(name, ["text"], data_rows(rows, 1, ""))


def write_delimited(stream: BinaryIO, output: Output, separator: str = ",") -> None:
    with as_utf8(stream) as text:
        writer = csv.writer(text, delimiter=separator)
        writer.writerow(output.header)
        writer.writerows(map(cell_text, row.cells) for row in output.rows)


def write_tsv(stream: BinaryIO, output: Output) -> None:
    write_delimited(stream, output, "\t")


def _first_lines(lines: Iterator[str]) -> list[str]:
    sample, characters = [], 0
    for line in lines:
        sample.append(line)
        characters += len(line)
        if len(sample) == SAMPLE_LINES or characters > SAMPLE_CHARACTERS:
            break
    return sample


def _delimited_table(
    sample: list[str], rest: Iterator[str], name: str, options: ReadOptions, separators: str
) -> Table:
    if sample and (declared := EXCEL_SEPARATOR_LINE.fullmatch(sample[0])):
        separators, sample = declared[1], ["\n", *sample[1:]]
    reading = _best_reading(sample, separators, options.expected)
    if reading is None:
        raise no_table(name)
    header_line = reading.rows[reading.header.position].line
    body = sample[header_line - 1 :]
    dialect = Dialect(
        reading.separator,
        spaced=len(reading.names) > 1 and all(cell.startswith(" ") for cell in reading.names[1:]),
        quoting=not (reading.separator == "\t" and _never_quotes(body)),
    )
    columns = next(read_records(body, dialect)).cells
    records = read_records(chain(body, rest), replace(dialect, width=len(columns)), header_line)
    next(records)
    remarks = remarks_on_titles((row.cells for row in reading.rows[: reading.header.position]), header_line)
    rows = data_rows(records, len(columns), reading.separator)
    return Table(name, columns, rows, remarks, header_is_assumed=True)


def _best_reading(sample: list[str], separators: str, expected: Sequence[str]) -> _Reading | None:
    readings = []
    for separator in separators:
        rows = list(read_records(sample, Dialect(separator)))
        if header := find_header([row.cells for row in rows], expected):
            readings.append(_Reading(separator, rows, header))
    return max(readings, key=lambda reading: reading.merit, default=None)


def _never_quotes(lines: list[str]) -> bool:
    """Whether this TSV comes from a program that writes quotes as they are, so that they are all text."""
    rows = [line.split("\t") for line in lines if line.strip()]
    bare_quote = any('"' in cell and not cell.startswith('"') for cells in rows for cell in cells)
    return bare_quote and len(set(map(len, rows))) == 1 and not lines[0].startswith('"')
