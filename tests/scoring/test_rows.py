"""Every row comes out once, in order and unchanged."""

import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from double import Double, score_of

from deadpan import InputError
from deadpan.scoring import Request, batches, pipeline, score_file
from deadpan.scoring.journal import Journal
from deadpan.scoring.scorers import open_scorer
from deadpan.scoring.targets import make_plan
from deadpan.tables import cell_text, open_table, table, write_table

FORMATS = ["csv", "tsv.gz", "txt", "jsonl", "json", "parquet", "xlsx"]
ADDED = ["sarcasm_predicted", "sarcasm_score", "sarcasm_note"]


def spelled(path):
    with open_table(path) as opened:
        return [opened.columns, *(list(map(cell_text, row.cells)) for row in opened)]


@pytest.mark.parametrize("destination", FORMATS)
@pytest.mark.parametrize("source", FORMATS)
def test_every_format_to_every_format(source, destination):
    rows = [
        ["007", "null"],
        ["1234567890123456789", 'two\nlines, "quoted"'],
        ["NA", "None"],
        ["4", " "],
        ["5", None],
    ]
    write_table(Path(f"in.{source}"), ["id", "text"], rows)
    score_file(Double(), Request(f"in.{source}", f"out.{destination}"))
    assert spelled(f"out.{destination}") == [
        ["id", "text", *ADDED],
        *([id, text, json.dumps(score_of(text) >= 0.5), str(score_of(text)), ""] for id, text in rows[:3]),
        ["4", " ", "", "", "no text"],
        ["5", "", "", "", "no text"],
    ]


@pytest.mark.parametrize("format", ["csv", "parquet", "xlsx"])
def test_a_file_with_no_rows_keeps_its_columns(format):
    write_table(Path(f"in.{format}"), ["id", "text"], [])
    score_file(Double(), Request(f"in.{format}", f"out.{format}"))
    assert spelled(f"out.{format}") == [["id", "text", *ADDED]]


def test_json_objects_stay_as_typed():
    objects = [
        '{"n":1.10,"text":"cut \\ud83d","o":{"a":[1e5,null]}',
        '{"text":NaN,"late":12345678901234567890',
        "{",
    ]
    Path("in.jsonl").write_text("}\n".join(objects) + "}")
    score_file(Double(), Request("in.jsonl", "out.jsonl"))
    lines = Path("out.jsonl").read_text().splitlines()
    assert [line[: len(typed)] for line, typed in zip(lines, objects, strict=True)] == objects
    assert [json.loads(line)["sarcasm_score"] for line in lines] == [score_of("cut "), None, None]


@pytest.mark.parametrize("sample", [None, 2000])
def test_parquet_types_survive(sample):
    nanoseconds = pa.timestamp("ns", "UTC")
    columns = {
        "text": pa.array(["oh great", None], pa.large_string()),
        "small": pa.array([1, None], pa.int8()),
        "when": pa.array([1_700_000_000_123_456_789, None], nanoseconds),
        "times": pa.array([[{"at": 1}], None], pa.list_(pa.struct([("at", nanoseconds)]))),
        "span": pa.array([1, None], pa.duration("ns")),
        "price": pa.array([Decimal("1.10"), None], pa.decimal128(9, 2)),
        "kind": pa.array(["a", "b"]).dictionary_encode(),
        "pairs": pa.array([[("k", 1)], None], pa.map_(pa.string(), pa.int32())),
        "raw": pa.array([b"\xff", None]),
    }
    metadata = {"origin": "desk", "org.apache.spark.sql.parquet.row.metadata": "{}"}
    pq.write_table(pa.concat_tables([pa.table(columns, metadata=metadata)] * 600), "in.parquet")
    for name in ("out.parquet", "out.jsonl"):
        score_file(Double(), Request("in.parquet", name, sample=sample))
    before, after = pq.read_table("in.parquet"), pq.read_table("out.parquet")
    assert after.drop_columns(ADDED).equals(before)
    assert after.schema.metadata == {b"origin": b"desk"}
    assert after.select(ADDED).schema.types == [pa.bool_(), pa.float64(), pa.string()]
    assert "22:13:20.123456789" in spelled("out.jsonl")[1][2]


def test_xlsx_keeps_its_number_formats():
    book = openpyxl.Workbook()
    book.active.append(["text", "share", "day"])
    book.active.append(["oh great", 0.25, date(2024, 1, 5)])
    book.active["B2"].number_format, book.active["C2"].number_format = "0%", "dd/mm/yyyy"
    book.save("in.xlsx")
    score_file(Double(), Request("in.xlsx", "out.xlsx"))
    row = openpyxl.load_workbook("out.xlsx").active[2]
    assert [cell.number_format for cell in row[1:3]] == ["0%", "dd/mm/yyyy"]


def test_a_text_too_long_for_an_xlsx_cell_is_not_lost():
    text = "so long 😒 " * 8000
    write_table(Path("in.csv"), ["text"], [[text]])
    score_file(Double(), Request("in.csv", "out.xlsx"))
    _, (first, _, _, note, *rest) = openpyxl.load_workbook("out.xlsx").active.values
    assert first + "".join(rest) == text
    assert "cells to the right" in note


def test_a_ragged_row_is_scored_only_where_its_text_is_whole(scored):
    [row, _] = scored("id,text\n1,oh, great\n2,fine\n")
    assert (row["text"], float(row["sarcasm_score"])) == ("oh, great", score_of("oh, great"))
    assert "line 2 has 3 cell(s)" in row["sarcasm_note"]
    [row, _] = scored("text,stars\noh, great,5\nfine,4\n", overwrite=True)
    assert (row["text"], row["stars"], row["sarcasm_score"]) == ("oh", " great,5", "")
    assert row["sarcasm_note"].startswith("not scored; line 2 has 3 cell(s)")


def test_a_row_past_the_limit_gets_a_note_and_the_job_goes_on(scored, monkeypatch):
    monkeypatch.setattr(table, "MAX_CELL_CHARACTERS", 10)
    huge, plain = scored("text\nfar too long a text\nfine\n")
    assert list(huge.values()) == [
        "far too long a text",
        "",
        "",
        "not scored; a cell is past the limit of 10 characters",
    ]
    assert float(plain["sarcasm_score"]) == score_of("fine")


def test_clashing_columns_need_a_prefix(scored):
    with pytest.raises(InputError, match=r"'Sarcasm_Score'.*--prefix"):
        scored("text,Sarcasm_Score\nhi,old\n")
    [row] = scored("text,Sarcasm_Score\nhi,old\n", prefix="new_")
    assert (row["Sarcasm_Score"], float(row["new_score"])) == ("old", score_of("hi"))


def test_repeats_are_scored_once_but_contexts_tell_them_apart(scored, small_batches):
    detector = Double()
    rows = scored("post,reply\n" + "a,yes\nb,yes\n,no\n" * 40, detector, context_column="post")
    assert sorted(detector.seen) == ["no", "yes", "yes"]
    assert [float(row["sarcasm_score"]) for row in rows] == [
        score_of("yesa"),
        score_of("yesb"),
        score_of("no"),
    ] * 40


def test_the_cache_is_bounded(scored, small_batches, monkeypatch):
    monkeypatch.setattr(pipeline, "CACHED_TEXTS", 5)
    detector, texts = Double(), [f"text {n}" for n in range(20)] * 2
    rows = scored("\n".join(["text", *texts]), detector)
    assert sorted(detector.seen) == sorted(texts)
    assert [float(row["sarcasm_score"]) for row in rows] == list(map(score_of, texts))


def test_batches_follow_the_models_speed():
    pace = batches.Pace()
    for characters_a_second in (100_000, 3000):
        for _ in range(5):
            pace.observe(pace.characters, pace.characters / characters_a_second)
        assert pace.characters == pytest.approx(characters_a_second * batches.BATCH_SECONDS, abs=1)


def test_reading_stays_a_few_batches_ahead_of_writing(comments, small_batches):
    request, pace, read = Request(comments), batches.Pace(), []
    stream = batches.read_batches(make_plan(request).targets, request, pace)
    counted = (read.append(batch) or batch for batch in stream)
    with open_scorer(Double(seconds_a_call=0.01), None) as scorer:
        results = pipeline.score_batches(counted, scorer, Journal(), pace)
        leads = [len(read) - written for written, _ in enumerate(results)]
    assert len(leads) == 30
    assert max(leads) <= 4
