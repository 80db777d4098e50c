"""Measure what scoring a file costs beside the model: python benchmarks/files.py [--help]

Memory is the peak resident size of `deadpan predict`, at --rows and at a tenth of that.
Throughput compares `score_file` with `Detector.predict` on the same texts, in alternating runs.
Every text is distinct, so the cache saves nothing. Linux only, since the peak comes from /proc.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from recording import record, seconds

import deadpan
from deadpan.scoring import Request, score_file
from deadpan.scoring.language import ENGLISH_WORDS
from deadpan.tables import write_table

COLUMNS = ["id", "team", "text"]
FORMATS = ("csv", "jsonl", "parquet")
# getrusage would report this process's peak, which a child inherits.
PREDICT_THEN_PRINT_STATUS = """
import atexit, pathlib
from deadpan.cli import main
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text()))
main()
"""


def comments(rows: int) -> Iterator[list[str]]:
    """Texts of 5 to 30 common words, about as long as tweets."""
    generator, words = random.Random(0), sorted(ENGLISH_WORDS)
    for number in range(rows):
        text = " ".join(generator.choices(words, k=generator.randint(5, 30)))
        yield [f"{number:08}", f"team {number % 7}", f"{text}, {number}!"]


def peak_megabytes(folder: Path, format: str, rows: int) -> float:
    source, output = folder / f"in.{format}", folder / f"out.{format}"
    write_table(source, COLUMNS, comments(rows))
    command = [sys.executable, "-c", PREDICT_THEN_PRINT_STATUS, "predict", "-i", source, "-o", output]
    status = subprocess.run([*command, "--overwrite"], stdout=subprocess.PIPE, text=True, check=True).stdout
    return round(int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) * 1024 / 1e6, 1)


def memory(folder: Path, format: str, rows: int) -> dict:
    small, large = (peak_megabytes(folder, format, count) for count in (rows // 10, rows))
    return {"peak_megabytes": {rows // 10: small, rows: large}, "growth": round(large / small - 1, 3)}


def throughput(folder: Path, rows: int, repeats: int) -> dict:
    detector = deadpan.load()
    texts = [text for *_, text in comments(rows)]
    runs = {"in_memory": partial(detector.predict, texts)}
    for format in FORMATS:
        write_table(folder / f"in.{format}", COLUMNS, comments(rows))
        request = Request(folder / f"in.{format}", folder / f"out.{format}", overwrite=True)
        runs[format] = partial(score_file, detector, request)
    detector.predict(texts[:500])  # warm up
    rounds = [{name: seconds(run) for name, run in runs.items()} for _ in range(repeats)]
    rates = {name: rows / median(taken[name] for taken in rounds) for name in runs}
    return {
        "rows": rows,
        "repeats": repeats,
        "rows_a_second": {name: round(rate) for name, rate in rates.items()},
        "share_of_in_memory": {format: round(rates[format] / rates["in_memory"], 3) for format in FORMATS},
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["memory", "throughput"])
    parser.add_argument("--rows", type=int, default=1_000_000, help="for memory")
    parser.add_argument("--format", choices=FORMATS, default="csv", help="for memory")
    parser.add_argument("--timed-rows", type=int, default=20_000, help="for throughput")
    parser.add_argument("--repeats", type=int, default=3, help="for throughput")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.only != "memory":
            record("files", "throughput", throughput(Path(scratch), options.timed_rows, options.repeats))
        if options.only != "throughput":
            record("files", f"memory_{options.format}", memory(Path(scratch), options.format, options.rows))
