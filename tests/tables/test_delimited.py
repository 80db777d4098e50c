import gzip

import pytest

from deadpan import InputError
from deadpan.tables import decoding, open_table, records, table

CLEAN = 'id,text,stars\n007,"Oh great, rain.",1\n8,NA,5\n9,The café was fine,4\n'
ROWS = [
    ["id", "text", "stars"],
    ["007", "Oh great, rain.", "1"],
    ["8", "NA", "5"],
    ["9", "The café was fine", "4"],
]
SEMICOLONS = "id;text;stars\n007;Oh great, rain.;1\n8;NA;5\n9;The café was fine;4\n"

SAVED_AS = {
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "bars": SEMICOLONS.replace(";", "|"),
    "separator line": "sep=;\n" + SEMICOLONS,
    "byte order mark": "\ufeff" + CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "no final line end": CLEAN.rstrip(),
    "title": "Comments\n\n" + CLEAN,
    "title padded to the width": "Comments,,\n,,\n" + CLEAN,
    "title with a comma": "Our comments, March\n" + SEMICOLONS,
    "export details": "Exported,2024-01-05\nBody,Support desk\n\n" + CLEAN,
    "export details as wide as the table": "Exported,2024-01-05,12:00\n\n" + CLEAN,
    "group names": "Ticket,,Rating\n" + CLEAN,
    "empty rows": CLEAN.replace("8,", "\n  \n,,\n8,") + ",,\n\n",
    "spaced": 'id, text, stars\n007, "Oh great, rain.", 1\n8, NA, 5\n9, The café was fine, 4\n',
    "separator after each row": CLEAN.replace("1\n", "1,\n").replace("5\n", "5,\n"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_each_way_of_saving_gives_the_clean_rows(form, save, read):
    assert read(save(SAVED_AS[form])) == ROWS


@pytest.mark.parametrize("name", ["a b [1].CSV", "a.csv ", "a.Csv.GZ", "no extension", "a.tsv"])
def test_names(name, save, read):
    assert read(save(CLEAN, name)) == ROWS


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "text", ['a 5" screen', '"Great" service', '"never closed', 'so "good"', '"one" and "two"', '"']
)
def test_a_stray_quote_is_text_and_swallows_no_rows(text, separator, save, read):
    rows = [["id", "text", "n"], ["1", text, "x"], ["2", "plain", "y"], ["3", '"and" more', "z"]]
    assert read(save("\n".join(map(separator.join, rows)))) == rows


def test_quotes_that_were_not_doubled(save, read):
    assert read(save('id,text,n\n1,"He said "wow" twice, really",2\n'))[1] == [
        "1",
        'He said "wow" twice, really',
        "2",
    ]


def test_two_stray_quotes_in_a_tsv_do_not_join_rows(save, read):
    rows = [["id", "text"], *[["0", "plain"]] * 400, ["1", '"oh'], ["2", "fine"], ["3", 'about 5"']]
    assert read(save("\n".join(map("\t".join, rows)), "a.tsv")) == rows


def test_a_tsv_that_never_quotes_keeps_scare_quotes(save, read):
    rows = [["id", "text"], ["1", '"Great"'], ["2", 'so "good"']]
    assert read(save("\n".join(map("\t".join, rows)), "a.tsv")) == rows


@pytest.mark.parametrize("name", ["text", "blurb"])
def test_one_column_is_not_split_at_its_commas(name, save, read):
    path = save(f'{name}\noh, great\nwell, fine\n\n"quoted, too"\nno; thanks, comment\n""\n\n')
    assert read(path) == [
        [name],
        ["oh, great"],
        ["well, fine"],
        [""],
        ["quoted, too"],
        ["no; thanks, comment"],
        [""],
    ]


def test_a_usual_name_among_the_data_is_not_the_header(save, read):
    rows = read(save("user,kind,blurb\nann,like,\n\nbob,comment,what a day\ncy,comment,so it goes\n"))
    assert (rows[0], len(rows)) == (["user", "kind", "blurb"], 4)


def test_export_details_above_one_column(save, read):
    assert read(save("# Exported: 2024-01-05\n# Rows: 1\ntext\noh, great\n")) == [["text"], ["oh, great"]]


def test_an_unnamed_index_column(save, read):
    assert read(save(",text\na,comment\nb,fine\n")) == [["", "text"], ["a", "comment"], ["b", "fine"]]


@pytest.mark.parametrize("above", ["Comments,,\n", "Ticket,,Rating\n", "Report\n\n"])
def test_a_header_with_no_usual_name(above, save, read):
    assert read(save(above + CLEAN.replace("text", "blurb"))) == [["id", "blurb", "stars"], *ROWS[1:]]


def test_a_name_that_the_user_gave_finds_the_header(save, read):
    assert read(save("Made,today\n\nwho,said\nann,hi\n"), expected=["Said"])[0] == ["who", "said"]


def test_rows_above_the_header_are_reported_and_lines_counted(save):
    with open_table(save('sep=,\nReport\n\nid,text\n1,"a\nb"\n2,c\n')) as opened:
        assert [row.line for row in opened] == [5, 7]
        assert opened.remarks == ["The header is on line 4; the 1 row(s) above it are left out."]


def test_a_ragged_row_is_never_cut(save, read):
    assert read(save("id,text\n1,oh, great\n2\n3,fine\n"))[1:] == [
        ["1", "oh, great", "line 2 has 3 cell(s) where the header has 2, so the last column holds the rest"],
        ["2", None, "line 3 has 1 cell(s) where the header has 2"],
        ["3", "fine"],
    ]


def test_plain_text_is_one_text_a_line(save, read):
    assert read(save('"oh", great\r\n\r\ntext\n\n', "a.txt")) == [["text"], ['"oh", great'], [""], ["text"]]


def test_excels_unicode_text(save, read):
    assert read(save(SEMICOLONS.replace(";", "\t").encode("utf-16"), "a.txt"), encoding="utf-16") == ROWS


def test_other_bytes_name_the_line_and_the_option(save, read):
    path = save(("id,text\n" + "1,fine\n" * 5000 + "2,café\n").encode("cp1252"))
    with pytest.raises(InputError, match=r"Line 5002 .* --encoding"):
        read(path)
    assert read(path, encoding="cp1252")[-1] == ["2", "café"]


@pytest.mark.parametrize("short_by", range(4))
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_a_line_end_at_the_edge_of_a_piece(short_by, end, save, read):
    long = "x" * (decoding.PIECE_CHARACTERS - short_by)
    assert read(save(end.join([long, long, "b"]), "a.txt")) == [["text"], [long], [long], ["b"]]


def test_rows_past_the_limits_are_kept_whole_and_reading_goes_on(save, read, monkeypatch):
    monkeypatch.setattr(table, "MAX_CELL_CHARACTERS", 100)
    monkeypatch.setattr(table, "MAX_ROW_CHARACTERS", 150)
    assert read(save(f"id,text\n1,{'x' * 101}\n{'y' * 80},{'y' * 80}\n3,fine\n"))[1:] == [
        ["1", "x" * 101, "a cell is past the limit of 100 characters"],
        ["y" * 80, "y" * 80, "the row is past the limit of 150 characters"],
        ["3", "fine"],
    ]


def test_an_open_quote_reads_ahead_only_to_the_limit(save, read, monkeypatch):
    monkeypatch.setattr(records, "MAX_ROW_CHARACTERS", 50)
    rows = read(save('id,text\n1,"oh\n' + "2,fine\n" * 20))
    assert (
        rows[1:]
        == [["1", '"oh', "a quote is still open at the limit of 50 characters"]] + [["2", "fine"]] * 20
    )


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
def test_an_endless_line_is_refused(name, save, read, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_LINE_CHARACTERS", 100_000)
    monkeypatch.setattr("deadpan.tables.json_rows.MAX_LINE_CHARACTERS", 100_000)
    with pytest.raises(InputError, match=r"line 1 .* longer than 100,000"):
        read(save('"' + "x" * 500_000, name))


@pytest.mark.parametrize(
    ("content", "name", "options", "message"),
    [
        *(("", f"a.{format}", {}, "is empty") for format in ("csv", "txt", "jsonl")),
        ("text\nhi", "a.parquet", {}, "not a Parquet file"),
        ("text\nhi", "a.xlsx", {}, "not an xlsx workbook"),
        ("text\nhi", "a.xls", {}, "save it as one of csv"),
        ("text\nhi", "a.csv", {"encoding": "klingon"}, "no encoding"),
        ("text\nhi", "a.csv", {"format": "yaml"}, "use one of csv"),
        ("text\nhi".encode("utf-16"), "a.csv", {}, "Line 1 .* --encoding"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "a.csv.gz", {}, "cut short"),
    ],
)
def test_refusals(content, name, options, message, save, read):
    with pytest.raises(InputError, match=message):
        read(save(content, name), **options)
