"""A real scheduler and two workers on loopback, started as the manual says."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from double import Double

import deadpan
from deadpan.scoring import Request, score_file

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")

LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]


@pytest.fixture
def cluster():
    with ExitStack() as stack:

        def start(*arguments):
            command = [
                sys.executable,
                "-m",
                "dask",
                *arguments,
                *LOOPBACK,
                "--scheduler-file",
                "scheduler.json",
            ]
            process = stack.enter_context(subprocess.Popen(command))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        # With no nanny, so that a killed worker stays dead.
        workers = [
            start("worker", "--nthreads", "2", "--no-nanny", "--local-directory", ".") for _ in range(2)
        ]
        deadline = time.monotonic() + 120
        while not Path("scheduler.json").exists():
            assert time.monotonic() < deadline, "the scheduler did not start"
            time.sleep(0.05)
        with distributed.Client(scheduler_file="scheduler.json") as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(Path("scheduler.json").read_text())["address"], scheduler, workers


def test_a_cluster_gives_one_processs_results_through_failures(
    cluster, comments, small_batches, wait_for_batches
):
    address, scheduler, workers = cluster
    for process in (scheduler, *workers):
        assert {link.laddr.ip for link in psutil.Process(process.pid).net_connections()} == {"127.0.0.1"}

    detector = deadpan.load()
    score_file(detector, Request(comments, "model-here.csv"))
    score_file(detector, Request(comments, "model-there.csv", cluster=address))
    assert Path("model-there.csv").read_bytes() == Path("model-here.csv").read_bytes()

    def run_while_killing(process, detector):
        with ThreadPoolExecutor() as pool:
            job = pool.submit(
                score_file, detector, Request(comments, "out.csv", cluster=address, overwrite=True)
            )
            wait_for_batches(2)
            process.kill()
            assert not job.done()
            job.result()

    score_file(Double(), Request(comments, "here.csv"))
    run_while_killing(workers[0], slow := Double(seconds_a_call=0.2))
    assert Path("out.csv").read_bytes() == Path("here.csv").read_bytes()
    assert not slow.seen  # the workers' copies did it all

    with pytest.raises(deadpan.DeadpanError, match="run the same command"):
        run_while_killing(scheduler, slow)


@pytest.mark.parametrize("address", ["", "nonsense://127.0.0.1:1", "tcp://127.0.0.1:port"])
def test_a_wrong_address(address, comments):
    with pytest.raises(deadpan.InputError, match="No Dask scheduler"):
        score_file(Double(), Request(comments, "out.csv", cluster=address))
