"""The routes behind the page's file scoring."""

import base64
import gzip
import json
import tempfile

import pytest
from held import wait_until

from deadpan.tables import open_table, write_table

ROWS = [
    ["007", "Oh great, another Monday."],
    ["008", ""],
    ["009", '=1+1 and\na 5" quote 🙄'],
    ["010", "Sure /s"],
]


def upload(name, content, **more):
    return {"name": name, "content": base64.b64encode(content).decode(), **more}


def score(client, file, text_column, **more):
    answer = client.post("/files/scores", json=file | {"text_column": text_column, **more})
    *batches, last = map(json.loads, answer.text.splitlines())
    return {key: [item for batch in batches for item in batch[key]] for key in ("scores", "notes")}, last


def cells(path):
    with open_table(path) as table:
        return [table.columns, *(row.cells for row in table)]


@pytest.mark.parametrize("suffix", ["csv", "tsv.gz", "jsonl", "parquet", "xlsx"])
def test_a_download_equals_the_command_lines_file_and_nothing_stays_on_disk(
    client, deadpan_cli, tmp_path, monkeypatch, suffix
):
    format = suffix.removesuffix(".gz")
    source, expected, saved = (tmp_path / name for name in (f"in.{suffix}", f"a.{format}", f"b.{format}"))
    write_table(source, ["id", "comment"], ROWS)
    deadpan_cli("predict", "-i", source, "-o", expected, "--threshold", 0.99)
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))

    file = upload(source.name, source.read_bytes())
    found = client.post("/files/columns", json=file).json()
    assert [found[key] for key in ("columns", "text_column", "rows", "format")] == [
        ["id", "comment"],
        1,
        4,
        format,
    ]
    results, last = score(client, file, 1)
    assert last["top"][0] == {"row": 4, "score": 1, "text": "Sure /s", "context": ""}
    answer = client.post("/files/download", json=file | results | {"threshold": 0.99, "format": format})
    saved.write_bytes(answer.content)
    assert cells(saved) == cells(expected)
    assert list(scratch.iterdir()) == []


def test_parent_messages_ragged_rows_and_a_second_scoring(client, detector):
    file = upload("a.csv", b"text,parent,sarcasm_score\nHow nice,It broke,0.1\nOne,cell,too,many\n")
    results, _ = score(client, file, 0, context_column=1)
    assert results["scores"] == [detector.scores(["How nice"], ["It broke"])[0], None]
    assert results["notes"][1].startswith("not scored")
    download = file | results | {"threshold": 0.5, "format": "csv"}
    assert ",sarcasm_score,new_sarcasm_predicted," in client.post("/files/download", json=download).text
    for wrong in ({"scores": [0.5]}, {"scores": [0.5] * 3, "notes": [""] * 3}):
        assert client.post("/files/download", json=download | wrong).json()["field"] == "scores"
    assert client.post("/files/scores", json=file | {"text_column": 3}).json()["field"] == "text_column"


@pytest.mark.parametrize(
    ("file", "status", "remedy"),
    [
        (upload("a.pdf", b"%PDF"), 422, "csv, tsv"),
        (upload("a.csv", b""), 422, "a.csv"),
        (upload("a.csv", b"text\ncaf\xe9"), 422, "--encoding"),
        (upload("a.csv", b"text\na", encoding="klingon"), 422, "no encoding"),
        (upload("a.xlsx", b"PK\x03\x04"), 422, "a.xlsx"),
        (upload("a.parquet", b"PAR1"), 422, "damaged"),
        (upload("a.csv.gz", gzip.compress(b"text\na")[:-9]), 422, "damaged"),
        ({"name": "a.csv", "content": "é"}, 422, "base64"),
        (upload("a.csv", b"text\n" + b"a" * 10_000), 413, "deadpan predict -i"),
        (upload("a.csv", b"text\n" + b"a\n" * 101), 413, "100 rows"),
        (upload("a.csv.gz", gzip.compress(b"a" * 100_001)), 413, "unpacks"),
    ],
)
def test_a_bad_file_gets_a_remedy(start, file, status, remedy):
    answer = start(file_bytes=10_000, file_rows=100).post("/files/columns", json=file)
    assert answer.status_code == status
    assert remedy in answer.json()["error"]


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet"])
def test_a_small_file_that_unpacks_past_the_limit_is_refused(start, tmp_path, name):
    write_table(tmp_path / name, ["text"], [["a" * 5000]] * 50)
    answer = start(file_bytes=10_000).post(
        "/files/columns", json=upload(name, (tmp_path / name).read_bytes())
    )
    assert "unpacks" in answer.json()["error"]


def test_a_fault_met_while_scoring_ends_the_stream_with_an_error(start, held):
    _, last = score(start(held, file_rows=10), upload("a.txt", b"a text\n" * 11), 0)
    assert "over 10 rows" in last["error"]


def test_scoring_stops_when_the_page_goes(start, held):
    client = start(held, files_at_once=1)
    texts = [f"{'hold' if n >= 1000 else 'row'} {n}" for n in range(20_000)]
    body = upload("a.txt", "\n".join(texts).encode(), text_column=0)
    with client.stream("POST", "/files/scores", json=body) as answer:
        assert json.loads(next(answer.iter_lines()))["scores"]
    assert client.get("/health").is_success  # by which time the server has seen the connection close
    held.release.set()
    wait_until(lambda: client.post("/files/columns", json={}).status_code != 429)
    assert sum(map(len, held.calls)) < len(texts)
