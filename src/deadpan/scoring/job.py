"""Scoring a file from end to end."""

import errno
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from deadpan.detector import Detector
from deadpan.scoring.batches import Pace, Part, read_batches
from deadpan.scoring.journal import Journal, job_identity, open_workspace
from deadpan.scoring.pipeline import ScoredBatch, score_batches
from deadpan.scoring.progress import progress_bar
from deadpan.scoring.request import Request, added_cells, added_columns
from deadpan.scoring.scorers import open_scorer
from deadpan.scoring.summary import Summary, TrueShare
from deadpan.scoring.targets import Plan, make_plan, refuse_existing
from deadpan.support.errors import DeadpanError, InputError
from deadpan.support.messages import say
from deadpan.tables import Row
from deadpan.tables.table import Output
from deadpan.tables.writing import write_file
from deadpan.text.characters import printable


def run_job(detector: Detector, request: Request) -> Summary:
    if request.sample is not None and request.sample < 1:
        raise InputError(f"A sample of {request.sample} rows is no sample; give --sample 1 or more.")
    plan = make_plan(request)
    if plan.work_folder is None:
        return _run(detector, request, plan, Journal(), None)
    # A pipe can't be read twice, so there is no telling whether it holds the same rows as before.
    repeatable = plan.inputs and all(path.is_file() for path in plan.inputs)
    job = job_identity(request, plan.inputs, detector.fingerprint) if repeatable else None
    with open_workspace(plan.work_folder, job) as (journal, drafts), _explaining_restart(journal):
        summary = _run(detector, request, plan, journal, drafts)
        refuse_existing(plan, request)  # again, since the job may have taken hours
        for number, target in enumerate(plan.targets):
            assert target.path
            _publish(_draft(drafts, number, target.path), target.path.resolve())
    return summary


def _run(detector: Detector, request: Request, plan: Plan, journal: Journal, drafts: Path | None) -> Summary:
    summary = Summary(TrueShare(detector.manifest), bool(request.sample), plan.prints_rows)
    pace = Pace()
    with (
        open_scorer(detector, request.cluster) as scorer,
        progress_bar(hidden=plan.prints_rows and sys.stdout.isatty()) as advance,
        closing(read_batches(plan.targets, request, pace)) as batches,
    ):

        def scored_rows(results: Iterable[ScoredBatch]) -> Iterator[Row]:
            for result in results:
                summary.add(result)
                advance(len(result.predictions) - result.replayed, result.batch.fraction_read)
                for row, prediction in zip(result.batch.rows, result.predictions, strict=True):
                    row.cells += added_cells(prediction)
                    yield row

        parts = groupby(score_batches(batches, scorer, journal, pace), lambda result: result.batch.part)
        for number, (part, results) in enumerate(parts):
            added = added_columns(request.prefix)
            _write(
                part,
                number,
                Output(part.table.columns, scored_rows(results), added, part.table.schema, drafts),
            )
    return summary


def _write(part: Part, number: int, output: Output) -> None:
    format, path = part.target.format, part.target.path
    if path is None:
        format.write(sys.stdout.buffer, _for_terminal(output) if sys.stdout.isatty() else output)
        sys.stdout.buffer.flush()
    elif output.scratch is None:
        with path.open("wb") as device:
            format.write(device, output)
    else:
        write_file(_draft(output.scratch, number, path), format, output)


def _for_terminal(output: Output) -> Output:
    rows = (
        Row([printable(cell) if isinstance(cell, str) else cell for cell in row.cells]) for row in output.rows
    )
    return replace(output, columns=list(map(printable, output.columns)), rows=rows)


def _draft(drafts: Path, number: int, destination: Path) -> Path:
    return drafts / f"{number}{destination.suffix}"


def _publish(draft: Path, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    if destination.exists():  # a private file stays private
        shutil.copymode(destination, draft)
    draft.replace(destination)


@contextmanager
def _explaining_restart(journal: Journal) -> Iterator[None]:
    if journal.rows:
        say(f"Going on from an earlier run, which scored {journal.rows:,} rows.")
    elif journal.was_stale:
        say("The input, model or options have changed since the run that stopped, so this one starts afresh.")
    try:
        yield
    except KeyboardInterrupt:
        if journal.rows:
            say(f"Stopped after {journal.rows:,} rows; run the same command to go on.")
        raise
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise DeadpanError("The disk is full; make room and run the same command to go on.") from error
