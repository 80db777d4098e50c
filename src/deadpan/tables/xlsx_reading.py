"""Reading one sheet of an Excel workbook."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import chain
from typing import Any, BinaryIO, NamedTuple
from zipfile import BadZipFile

import openpyxl
from openpyxl.styles.numbers import is_datetime

from deadpan.support.errors import InputError, quoted
from deadpan.tables.cells import cell_text
from deadpan.tables.columns import name_key
from deadpan.tables.header import Header, data_rows, find_header, no_table, remarks_on_titles
from deadpan.tables.table import HEAD_ROWS, ReadOptions, Row, Table, take_rows

# How xlsx spells the characters that XML lacks. openpyxl leaves them spelled out.
ESCAPED_CHARACTER = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)


class NumberFormats(list[str | None]):
    """How Excel shows each cell of a row: as a percentage, a price, a date."""


class _Sheet(NamedTuple):
    title: str
    head: list[Row]
    rest: Iterator[Row]
    header: Header


def read_xlsx(stream: BinaryIO, name: str, options: ReadOptions) -> Table:
    # openpyxl warns of each feature that it would drop in saving, and it saves nothing here.
    warnings.filterwarnings("ignore", module=r"openpyxl\.")
    with _refusing_damage(name):
        # It gives either formulas or their stored results, and a formula may have no stored result.
        results, formulas = (
            openpyxl.load_workbook(stream, read_only=True, data_only=data_only, keep_links=False)
            for data_only in (True, False)
        )
    sheets = []
    for worksheet in results.worksheets:
        rows = _rows(worksheet, formulas[worksheet.title], name)
        head = take_rows(rows, HEAD_ROWS)
        width = max((len(row.cells) for row in head), default=0)
        head = list(_padded(head, width))
        header = find_header([row.cells for row in head], options.expected)
        if header and (worksheet.sheet_state == "visible" or options.sheet):
            sheets.append(_Sheet(worksheet.title, head, rows, header))
    sheet = _choose(sheets, name, options.sheet)
    above, (names, *body) = sheet.head[: sheet.header.position], sheet.head[sheet.header.position :]
    columns, width = list(map(cell_text, names.cells)), len(names.cells)
    remarks = remarks_on_titles((row.cells for row in above), names.line)
    if len(results.worksheets) > 1:
        remarks.append(f"Only the sheet {quoted([sheet.title])} is read.")
    rows = data_rows(_padded(chain(body, sheet.rest), width), width, ", ")
    return Table(name, columns, rows, remarks, header_is_assumed=True)


def _choose(sheets: list[_Sheet], name: str, title: str | None) -> _Sheet:
    if not sheets:
        raise no_table(name)
    if title is None:
        # A sheet of notes has one column, and seldom a usual name at its top.
        signs = [sheet.header.named + (sheet.header.filled > 1) for sheet in sheets]
        found = [sheet for sheet, count in zip(sheets, signs, strict=True) if count == max(signs)]
        cause = "more than one sheet of data"
    else:
        found = [sheet for sheet in sheets if name_key(sheet.title) == name_key(title)]
        cause = f"no data in a sheet called {quoted([title])}"
    if len(found) != 1:
        raise InputError(f"{name} has {cause}; choose among {quoted(s.title for s in sheets)} with --sheet.")
    return found[0]


def _rows(results: Any, formulas: Any, name: str) -> Iterator[Row]:
    with _refusing_damage(name):
        # Many programs record the sheet's size wrongly, and rows beyond that size would be dropped.
        results.reset_dimensions()
        formulas.reset_dimensions()
        for line, (cells, typed) in enumerate(zip(results.rows, formulas.values, strict=True), 1):
            values = list(map(_value, cells, typed, strict=True))
            while values and values[-1] is None:
                values.pop()
            yield Row(values, line, original=NumberFormats(cell.number_format for cell in cells))


def _value(cell: Any, typed: Any) -> Any:
    value = cell.value
    if value is None and cell.data_type != "str" and isinstance(typed, str):
        value = typed
    if isinstance(value, str):
        return ESCAPED_CHARACTER.sub(lambda match: chr(int(match[1], 16)), value)
    if type(value) is int and re.fullmatch("00+", cell.number_format):  # a postcode or id shown as 007
        return str(value).zfill(len(cell.number_format))
    if isinstance(value, datetime) and value.time() == time() and is_datetime(cell.number_format) == "date":
        return value.date()
    return value


def _padded(rows: Iterable[Row], width: int) -> Iterator[Row]:
    """A sheet stores no empty cells at the end of a row, so a short row is not ragged."""
    for row in rows:
        if row.cells:
            row.cells += [None] * (width - len(row.cells))
        yield row


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, LookupError, OSError, SyntaxError, TypeError, ValueError) as error:
        raise InputError(
            f"{name} is damaged, has a password or is not an xlsx workbook; save it again as .xlsx or .csv."
        ) from error
