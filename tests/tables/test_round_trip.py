import json
import tempfile
from datetime import date, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deadpan.tables import write_table

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
AWKWARD = [
    *',;|\t"\r\n \\=\x00\ufeff',
    '""',
    "NA",
    "null",
    "007",
    "text",
    "sep=;",
    "_x000D_",
    "<r>",
    "</r>",
    "😒",
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=6).map("".join)
scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts
nested = st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(texts, inner), max_leaves=5)


@pytest.fixture(scope="session")
def round_trip(read):
    def round_trip(name, rows):
        with tempfile.TemporaryDirectory() as folder:
            write_table(Path(folder, name), rows[0], rows[1:])
            return read(Path(folder, name))

    return round_trip


@pytest.mark.parametrize(
    "name", ["a.csv", "a.tsv", "a.csv.gz", "a.jsonl", "a.json.gz", "a.parquet.gz", "a.xlsx"]
)
@seeded
@given(cells=st.lists(st.tuples(texts, texts), min_size=1, max_size=6))
def test_any_text_survives(name, round_trip, cells):
    rows = [["other", "text", "id"], *([*pair, f"{n:03}"] for n, pair in enumerate(cells))]
    empty = None if name == "a.xlsx" else ""
    assert round_trip(name, rows) == [[cell or empty for cell in row] for row in rows]


@seeded
@given(cells=st.lists(texts, max_size=6))
def test_any_text_survives_in_one_column(round_trip, cells):
    rows = [["text"], *([cell] for cell in cells)]
    assert round_trip("a.csv", rows) == rows


@seeded
@given(cells=st.lists(nested, min_size=1, max_size=4))
def test_any_json_survives(round_trip, cells):
    rows = [["value"], *([cell] for cell in cells)]
    assert json.dumps(round_trip("a.jsonl", rows)) == json.dumps(rows)


@pytest.mark.parametrize("name", ["a.parquet", "a.xlsx"])
def test_types_survive(name, round_trip):
    rows = [
        list("abcdef"),
        [1, 0.1 + 0.2, True, date(2024, 1, 5), datetime(2024, 1, 5, 9, 30), "x"],
        [None] * 5 + ["y"],
    ]
    assert round_trip(name, rows) == rows


def test_parquet_holds_mixed_types_as_text_however_late_they_mix(round_trip):
    rows = round_trip("a.parquet", [["a", "b", "c"], *[[1, 1, 0.5]] * 17_000, ["x", 2**62 + 1, 2**62 + 1]])
    assert (rows[1], rows[-1]) == (["1", 1, "0.5"], ["x", 2**62 + 1, str(2**62 + 1)])


def test_repeated_names_hide_no_column(round_trip):
    assert round_trip("a.jsonl", [["a", "a", "a_2"], [1, 2, 3]]) == [["a", "a_3", "a_2"], [1, 2, 3]]
