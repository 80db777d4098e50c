import csv
import os
import sys
import time
from pathlib import Path

import pytest

from deadpan.scoring import Request, batches, score_file

HERE = Path(__file__).parent
sys.path.append(str(HERE))  # for `double`


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(HERE), prepend=os.pathsep)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "MAX_BATCH_ROWS", 10)


@pytest.fixture
def comments():
    """A file of 300 distinct texts."""
    Path("in.csv").write_text("id,text\n" + "".join(f"{n:04},this is comment {n}\n" for n in range(300)))
    return Path("in.csv")


@pytest.fixture
def scored():
    """Score a CSV file with this content, and give the output's rows."""
    from double import Double

    def scored(content, detector=None, **options):
        Path("in.csv").write_text(content, "utf-8")
        score_file(detector or Double(), Request("in.csv", "out.csv", **options))
        with Path("out.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    return scored


@pytest.fixture
def wait_for_batches():
    """Wait until the job that writes out.csv has put this many batches in its journal."""

    def wait(count):
        journal, deadline = Path(".out.csv.deadpan/journal"), time.monotonic() + 120
        while not journal.exists() or journal.read_bytes().count(b"\n") <= count:
            assert time.monotonic() < deadline, "the job made no progress"
            time.sleep(0.01)

    return wait
