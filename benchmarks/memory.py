"""The peak memory of `deadpan predict`, at --rows and a tenth of that: python benchmarks/memory.py [--help]

Every text is distinct, so the cache saves nothing. Linux only, since the peak comes from /proc.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from recording import record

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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--format", choices=FORMATS, default="csv")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        record("memory", options.format, memory(Path(scratch), options.format, options.rows))
