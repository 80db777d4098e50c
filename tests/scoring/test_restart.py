import errno
import subprocess
import sys
from pathlib import Path

import pytest
from double import Double

from deadpan import DeadpanError, InputError
from deadpan.scoring import Request, score_file

pytestmark = pytest.mark.usefixtures("small_batches")

SLOW_JOB = """
from double import Double
from deadpan.scoring import Request, batches, score_file
batches.MAX_BATCH_ROWS = 10
score_file(Double(seconds_a_call=0.3), Request("in.csv", "out.csv"))
"""


def stop_midway(request, error=KeyboardInterrupt, raised=KeyboardInterrupt):
    with pytest.raises(raised) as caught:
        score_file(Double(fail_after=150, error=error), request)
    assert not Path(request.destination).exists()
    return str(caught.value)


def texts_left(request):
    """Finish a job, check that its output is that of an unbroken run, and count the texts that it scored."""
    detector, unbroken = Double(), Path(f"unbroken-{request.destination}")
    assert score_file(detector, request).total.rows == 300
    score_file(Double(), Request(request.source, unbroken))
    assert Path(request.destination).read_bytes() == unbroken.read_bytes()
    assert not list(Path().glob(".*"))
    return len(detector.seen)


@pytest.mark.parametrize("name", ["out.csv", "out.json.gz", "out.parquet"])
def test_ctrl_c(name, comments, capsys):
    stop_midway(Request(comments, name))
    assert "run the same command" in capsys.readouterr().err
    assert texts_left(Request(comments, name)) <= 160


def test_a_full_disk_that_tore_the_journal(comments):
    request = Request(comments, "out.csv")
    assert "disk is full" in stop_midway(request, OSError(errno.ENOSPC, "No space"), DeadpanError)
    with Path(".out.csv.deadpan/journal").open("a") as journal:
        journal.write("[[true, 0.")
    assert texts_left(request) <= 160


def test_a_kill_and_a_second_job_on_the_same_output(comments, wait_for_batches):
    with subprocess.Popen([sys.executable, "-c", SLOW_JOB]) as job:
        wait_for_batches(3)
        with pytest.raises(InputError, match="Another deadpan"):
            score_file(Double(), Request(comments, "out.csv"))
        job.kill()
    assert not Path("out.csv").exists()
    assert 0 < texts_left(Request(comments, "out.csv")) <= 270


@pytest.mark.parametrize("change", ["input", "model", "options"])
def test_a_change_starts_afresh(change, comments):
    stop_midway(Request(comments, "out.csv"))
    if change == "input":
        comments.write_text(comments.read_text().replace("this", "that", 1))
    detector = Double("another" if change == "model" else "double")
    score_file(detector, Request(comments, "out.csv", text_column="id" if change == "options" else None))
    assert len(detector.seen) == 300
