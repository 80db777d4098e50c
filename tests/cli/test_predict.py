"""`deadpan predict`, run as a user runs it, with the shipped model."""

import csv
import gzip
import io
import json
import os
import pty
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import deadpan
from deadpan.tables import write_table

MAIN = "from deadpan.cli import main; main()"
COMMAND = [sys.executable, "-c", MAIN, "predict"]
TEXT = "Oh great, another Monday."


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(f'team,comment\na,"{TEXT}"\nb,\na,\x1b[31mThe parcel came today.\n')


def predict(*arguments, stdin=b"", status=0):
    done = subprocess.run([*COMMAND, *arguments], input=stdin, capture_output=True)
    assert done.returncode == status, done.stderr.decode()
    return done.stdout.decode(), done.stderr.decode()


def test_typed_texts():
    [expected] = deadpan.load().predict([TEXT])
    plain, blank = predict(TEXT, "\x1b\n")[0].splitlines()
    assert plain.split(None, 2) == [
        "sarcastic" if expected.sarcastic else "sincere",
        f"{expected.score:.2f}",
        TEXT,
    ]
    assert blank.startswith("not scored       \\x1b\\n  (no text")
    assert json.loads(predict(TEXT, "--json")[0]) == {
        "text": TEXT,
        "sarcasm_predicted": expected.sarcastic,
        "sarcasm_score": expected.score,
        "sarcasm_note": "",
    }


def test_a_file_with_groups():
    out, messages = predict("-i", "in.csv", "-o", "out.csv", "--group-by", "team")
    assert [line.split()[-1] for line in out.splitlines()] == ["group", "a", "b"]
    assert messages.startswith("Scoring the column 'comment'.\n3 rows: ")
    assert ", 1 skipped.\nCorrected for the model" in messages
    assert len(Path("out.csv").read_text().splitlines()) == 4


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (gzip.compress(json.dumps({"text": TEXT}).encode(), mtime=0), []),
        (TEXT.encode(), ["--input-format", "txt"]),
        (f"text\n{TEXT}".encode("utf-16"), ["--encoding", "utf-16"]),
    ],
    ids=["gzipped json", "text", "utf-16"],
)
def test_pipes_carry_rows_alone(content, options):
    out, _ = predict("-i", "-", "-o", "-", "--group-by", "text", *options, stdin=content)
    [row] = csv.DictReader(io.StringIO(out))
    assert (row["text"], float(row["sarcasm_score"])) == (TEXT, deadpan.load().scores([TEXT])[0])


def test_awkward_texts_among_tweets():
    long = "The update fixed nothing and the printer is still on fire. " * 60
    texts = {
        "plain": TEXT,
        "long": long,
        "long with another end": long + "Thank you so much, I could not be happier!",
        "huge": "so very long " * 80_000,
        "blank": " ",
        "NA": "NA",
        "lines": 'two\nlines and a 5" quote',
        "smile": "I love it 😍",
        "frown": "I love it 🙄",
        "capitals": "I LOVE it 😍",
        "chinese": "太好了，又是星期一。",
    }
    write_table(Path("in.jsonl"), ["case", "text"], texts.items())
    rows = {row["case"]: row for row in map(json.loads, predict("-i", "in.jsonl", "--json")[0].splitlines())}
    assert [(case, row["text"]) for case, row in rows.items()] == list(texts.items())
    scores = {case: row["sarcasm_score"] for case, row in rows.items()}
    assert [case for case, score in scores.items() if score is None] == ["blank", "chinese"]
    assert [case for case, row in rows.items() if row["sarcasm_note"]] == ["huge", "blank", "chinese"]
    assert scores["long"] != scores["long with another end"]
    assert len({scores["smile"], scores["frown"], scores["capitals"]}) == 3
    detector = deadpan.load()
    assert scores == {case: detector.predict([text])[0].score for case, text in texts.items()}


def test_a_terminal_gets_no_control_characters_and_a_file_gets_a_progress_bar():
    def on_a_terminal(*arguments):
        ours, theirs = pty.openpty()
        shown, environment = b"", os.environ | {"TERM": "xterm", "COLUMNS": "120"}
        with subprocess.Popen([*COMMAND, *arguments], stdout=theirs, stderr=theirs, env=environment):
            os.close(theirs)
            with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as screen:
                while more := screen.read(4096):
                    shown += more
        return shown.decode()

    rows = on_a_terminal("-i", "in.csv")
    assert "\\x1b[31mThe parcel" in rows
    assert "\x1b" not in rows
    assert "rows/s" in on_a_terminal("-i", "in.csv", "-o", "out.csv")


def test_standard_output_is_not_appended_to_the_input():
    before = Path("in.csv").read_bytes()
    with Path("in.csv").open("ab") as file:
        assert subprocess.run([*COMMAND, "-i", "in.csv"], stdout=file).returncode == 2
    assert Path("in.csv").read_bytes() == before


def test_a_csv_job_loads_no_heavy_library():
    script = f"import sys, atexit; atexit.register(lambda: print(*sys.modules)); {MAIN}"
    command = [sys.executable, "-c", script, "predict", "-i", "in.csv", "-o", "out.csv"]
    loaded = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert loaded & {"onnxruntime", "torch", "pyarrow", "openpyxl", "xlsxwriter", "dask"} == {"onnxruntime"}


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ([], "-i FILE"),
        ([b"caf\xe9"], "UTF-8"),
        (["hello", "-o", "out.csv"], "either texts or -i"),
        (["-i", "in.csv", "--context", "hi"], "--context-column"),
        (["-i", "missing.csv"], "check the path"),
        (["-i", "in.csv", "--text-column", "body"], "'team', 'comment'"),
        (["hello", "--model", "google-bert/bert-base-uncased"], "no trained head"),
    ],
)
def test_a_mistake_gets_one_sentence(arguments, remedy):
    out, messages = predict(*arguments, status=2)
    assert (out, messages.count("\n")) == ("", 1)
    assert remedy in messages
