"""Timing, and storing a benchmark's figures under results/, with the machine that gave them."""

import json
import platform
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from statistics import median

import torch
from filelock import FileLock

from deadpan.support.machine import available_cores, cache_folder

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
    cpu = torch.cpu.get_capabilities()
    machine = {
        "cpu": cpu.get("cpu_name"),
        "cores": available_cores(),
        "instructions": [flag for flag in ("avx2", "avx512_vnni", "avx512_bf16") if cpu.get(flag)],
        "python": platform.python_version(),
    } | {package: version(package) for package in ("torch", "transformers", "onnxruntime")}
    with FileLock(cache_folder() / "results.lock"):
        results = recorded(benchmark) | {"machine": machine, name: figures}
        (RESULTS / f"{benchmark}.json").write_text(json.dumps(results, indent=2) + "\n")
    print(name, json.dumps(figures), flush=True)
