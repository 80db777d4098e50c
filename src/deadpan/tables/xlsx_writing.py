"""Writing an Excel workbook in which text is always text."""

import math
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from typing import Any, BinaryIO

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from deadpan.support.errors import InputError
from deadpan.tables.cells import cell_text
from deadpan.tables.table import Output
from deadpan.tables.xlsx_reading import NumberFormats
from deadpan.text.characters import encodable

MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_COLUMNS = 16_384
MAX_CELL_UNITS = 32_767  # Excel counts UTF-16 units, so an emoji is two
EXACT_DIGITS = 15
TIME_FORMATS = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}


class _ExactWorksheet(Worksheet):  # type: ignore[misc]
    """Mends the two places where XlsxWriter would change a cell."""

    def _xml_rich_inline_string(self, string: str, attributes: Any = ()) -> None:
        # It takes any text between <r> and </r> for markup of its own, and writes it unescaped.
        self._xml_inline_string(string, False, attributes)

    def _xml_number_element(self, number: float, attributes: Any = ()) -> None:
        # It rounds to 16 digits, and a float has up to 17.
        self._xml_start_tag("c", attributes)
        self.fh.write(f"<v>{number}</v></c>")


def write_xlsx(stream: BinaryIO, output: Output) -> None:
    """Rows past a sheet's limit go on in another sheet."""
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory(dir=output.scratch))
        workbook = Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        style = lru_cache(None)(lambda shown: workbook.add_format({"num_format": shown}))

        def new_sheet() -> Any:
            sheet = workbook.add_worksheet(worksheet_class=_ExactWorksheet)
            stack.callback(sheet.row_data_fh.close)
            _write_row(sheet, 0, output.header, (), style)
            return sheet

        sheet, number = new_sheet(), 0
        for row in output.rows:
            number += 1
            if number == MAX_SHEET_ROWS:
                sheet, number = new_sheet(), 1
            shown = row.original[: len(output.columns)] if isinstance(row.original, NumberFormats) else ()
            _write_row(sheet, number, _spilled(row.cells, output), shown, style)
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps, such as a full disk


def _write_row(
    sheet: Any, row: int, cells: Sequence[Any], shown: Sequence[str | None], style: Callable[[str], Any]
) -> None:
    if len(cells) > MAX_SHEET_COLUMNS:
        raise InputError(f"A sheet holds at most {MAX_SHEET_COLUMNS:,} columns; write .csv or .parquet.")
    for column, cell in enumerate(cells):
        number_format = shown[column] if column < len(shown) else None
        if isinstance(cell, bool):
            sheet.write_boolean(row, column, cell)
        elif _is_exact_number(cell):
            sheet.write_number(row, column, cell, style(number_format or "General"))
        elif _is_excel_time(cell):
            sheet.write_datetime(row, column, cell, style(number_format or TIME_FORMATS[type(cell)]))
        elif text := cell_text(cell):
            sheet.write_string(row, column, encodable(text))


def _is_exact_number(cell: object) -> bool:
    """Long ids are written as text, because Excel would turn their last digits into zeros."""
    if isinstance(cell, int):
        return len(str(abs(cell))) <= EXACT_DIGITS
    if isinstance(cell, Decimal):
        return len(cell.as_tuple().digits) <= EXACT_DIGITS and abs(cell.adjusted()) < 300
    return isinstance(cell, float) and math.isfinite(cell)


def _is_excel_time(cell: Any) -> bool:
    """Excel has no time zones, nothing finer than a millisecond, and no sound dates before 1901."""
    return bool(
        type(cell) in TIME_FORMATS
        and getattr(cell, "tzinfo", None) is None
        and getattr(cell, "year", 1901) >= 1901
        and getattr(cell, "microsecond", 0) % 1000 == 0
    )


def _spilled(cells: list[Any], output: Output) -> list[Any]:
    """Move what a cell can't hold into cells after the last column, and say so in the row's note."""
    cells, rest = list(cells), list[str]()
    for position, cell in enumerate(cells[: len(output.columns)]):
        if isinstance(cell, str | bytes | list | dict) and len(text := cell_text(cell)) > MAX_CELL_UNITS // 6:
            cells[position], *more = _cell_sized(encodable(text))
            rest += more
    if rest and output.added:
        spill = f"text past xlsx's {MAX_CELL_UNITS:,} characters a cell goes on in the cells to the right"
        cells[-1] = f"{cells[-1]}; {spill}" if cells[-1] else spill
    return cells + rest


def _cell_sized(text: str) -> list[str]:
    fits = len(text.encode("utf-16-le")) // 2 <= MAX_CELL_UNITS
    size = MAX_CELL_UNITS if fits or max(text) <= "\uffff" else MAX_CELL_UNITS // 2
    return [text[start : start + size] for start in range(0, len(text), size)]
