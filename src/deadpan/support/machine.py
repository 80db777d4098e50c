"""What this machine offers: cores and a cache folder."""

import math
import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

CGROUP_CPU_LIMIT = Path("/sys/fs/cgroup/cpu.max")


def available_cores() -> int:
    """The cores that this process may use, which in a container are fewer than the host's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # no such file, or a quota of "max"
        quota, period = map(int, CGROUP_CPU_LIMIT.read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return cores


def cache_folder() -> Path:
    return Path(os.environ.get("DEADPAN_CACHE") or user_cache_path("deadpan")).expanduser()
