import os

import pytest

from deadpan.support import machine


@pytest.mark.parametrize(("limit", "cores"), [("max 100000", 16), ("250000 100000", 3), ("50000 100000", 1)])
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, limit, cores):
    (tmp_path / "cpu.max").write_text(limit)
    monkeypatch.setattr(machine, "CGROUP_CPU_LIMIT", tmp_path / "cpu.max")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(16)), raising=False)
    assert machine.available_cores() == cores
