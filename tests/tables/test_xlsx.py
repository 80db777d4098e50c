from datetime import date

import openpyxl
import pytest
import xlsxwriter

from deadpan import InputError
from deadpan.tables import write_table, xlsx_writing

DATA = [["id", "text"], [1, "oh great"]]


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return workbook


def test_titles_gaps_and_sheets_of_notes_are_passed_over(workbook, read):
    rows = [["Report"], [], ["id", "text", "stars"], [1, "oh great"], [], [2, "fine"], [3, "good"]]
    path = workbook(Notes=[["Comments"], ["Made in March"]], Data=rows)
    assert read(path) == [
        ["id", "text", "stars"],
        [1, "oh great", None],
        [2, "fine", None],
        [3, "good", None],
    ]


def test_two_sheets_of_data_need_a_choice(workbook, read):
    path = workbook(May=[["id", "text"], [0, "no"]], June=DATA)
    with pytest.raises(InputError, match="'May', 'June' with --sheet"):
        read(path)
    assert read(path, sheet="june") == DATA


def test_a_text_that_was_saved_as_a_formula_is_not_lost(workbook, read):
    assert read(workbook(Data=[["text"], ["=) great"]]))[1] == ["=) great"]


def test_cells_read_as_excel_shows_them(tmp_path, read):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["text", "code", "day", "sum"])
        sheet.write(1, 0, "a\r\nb")
        sheet.write(1, 1, 7, book.add_format({"num_format": "000"}))
        sheet.write(1, 2, date(2024, 1, 5), book.add_format({"num_format": "dd/mm/yyyy"}))
        sheet.write_formula(1, 3, "=1+1", None, 2)
    assert read(tmp_path / "a.xlsx")[1] == ["a\r\nb", "007", date(2024, 1, 5), 2]


def test_text_is_written_as_text(tmp_path):
    texts = ["=1+1", "{=A1}", "+1", "@a", "#N/A", "007", "http://example.com", "<r><f>1</f> & </r>"]
    write_table(tmp_path / "a.xlsx", ["=name"], [[cell] for cell in [*texts, 1234567890123456789]])
    cells = [(cell.value, cell.data_type) for [cell] in openpyxl.load_workbook(tmp_path / "a.xlsx").active]
    assert cells == [(text, "s") for text in ["=name", *texts, "1234567890123456789"]]


def test_rows_past_a_sheets_limit_go_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx_writing, "MAX_SHEET_ROWS", 3)
    write_table(tmp_path / "a.xlsx", ["n"], [[1], [2], [3]])
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx")]
    assert sheets == [[("n",), (1,), (2,)], [("n",), (3,)]]
