"""Timing, and storing a benchmark's figures under results/, with the machine that gave them."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from filelock import FileLock

from deadpan.support.machine import cache_folder
from deadpan.training.hardware import describe_machine

RESULTS = Path(__file__).parent.parent / "results"


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


def recorded(benchmark: str) -> dict:
    path = RESULTS / f"{benchmark}.json"
    return json.loads(path.read_text()) if path.exists() else {}


def record(benchmark: str, name: str, figures: dict) -> None:
    machine = describe_machine()
    with FileLock(cache_folder() / "results.lock"):
        results = {"machine": machine} | recorded(benchmark)
        results[name] = figures if results["machine"] == machine else figures | {"machine": machine}
        (RESULTS / f"{benchmark}.json").write_text(json.dumps(results, indent=2) + "\n")
    print(name, json.dumps(figures), flush=True)
