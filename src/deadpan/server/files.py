"""The page's three steps with a file: list its columns, score it, and download it.

The browser sends the file again at each step, so the server keeps nothing that must expire or be guarded.
"""

import heapq
import io
import json
from collections.abc import Generator, Iterator
from typing import Annotated, Any

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import Field
from starlette.background import BackgroundTask

from deadpan.detector import Detector, Prediction
from deadpan.detector.detector import MAX_CHARACTERS
from deadpan.scoring.batches import Batch, Pace, Part
from deadpan.scoring.journal import Journal
from deadpan.scoring.pipeline import score_batches
from deadpan.scoring.request import DEFAULT_PREFIX, added_cells, added_columns
from deadpan.scoring.scorers import open_scorer
from deadpan.scoring.summary import Summary, TrueShare
from deadpan.scoring.targets import Target
from deadpan.server.gate import FILE_ROUTES
from deadpan.server.limits import Limits
from deadpan.server.refusals import Refusal
from deadpan.server.schemas import Score, Text
from deadpan.server.uploads import Upload, open_upload
from deadpan.support.errors import InputError
from deadpan.tables import Row, Table, cell_text, find_text_column
from deadpan.tables.columns import name_key
from deadpan.tables.formats import FORMATS, format_named
from deadpan.tables.table import Output

TOP_ROWS = 10
# Small batches keep the progress bar moving, and let a job stop soon after its page has gone.
BATCH_ROWS = 250
BATCH_CHARACTERS = 30_000


class ScoreBody(Upload):
    text_column: int = Field(ge=0)
    context_column: int | None = Field(None, ge=0)


class DownloadBody(Upload):
    scores: Annotated[list[Score | None], Field(fail_fast=True)]
    notes: Annotated[list[Text], Field(fail_fast=True)]
    threshold: Score
    format: Text


def file_routes(detector: Detector, limits: Limits) -> APIRouter:
    router = APIRouter(prefix=FILE_ROUTES, include_in_schema=False)

    @router.post("/columns")
    def columns(upload: Upload) -> Response:
        table, format = open_upload(upload, limits)
        [name] = (name for name, known in FORMATS.items() if known == format)
        found = {
            "columns": table.columns,
            "text_column": _likely_text_column(table),
            "first_row": [cell_text(cell)[:200] for row in table.head[:1] for cell in row.cells],
            "rows": sum(1 for _ in table),  # which also finds any fault before the scoring starts
            "remarks": table.remarks,
            "format": name,
        }
        return Response(json.dumps(found), media_type="application/json")

    @router.post("/scores")
    def scores(body: ScoreBody) -> Response:
        table, format = open_upload(body, limits)
        for field in ("text_column", "context_column"):
            if (getattr(body, field) or 0) >= len(table.columns):
                raise Refusal(422, f"`{field}` must be below {len(table.columns)}.", field)
        part = Part(Target(body.name, format), table, body.text_column, body.context_column, None)
        lines = _progress_lines(detector, part)
        # The task runs even if the page has gone, and stops the scoring.
        return StreamingResponse(
            lines, media_type="application/x-ndjson", background=BackgroundTask(lines.close)
        )

    @router.post("/download")
    def download(body: DownloadBody) -> Response:
        table, _ = open_upload(body, limits)
        output = Output(table.columns, _scored_rows(table, body), _unused_columns(table), table.schema)
        written = io.BytesIO()
        format_named(body.format).write(written, output)
        return Response(written.getvalue(), media_type="application/octet-stream")

    return router


def _likely_text_column(table: Table) -> int | None:
    try:
        return find_text_column(table, None)
    except InputError:
        return None


def _progress_lines(detector: Detector, part: Part) -> Generator[str]:
    """A line of JSON with each batch's scores and notes, then one with the top rows or an error."""
    top: list[dict[str, Any]] = []
    summary, done = Summary(TrueShare(detector.manifest)), 0
    try:
        with open_scorer(detector, None) as scorer:
            for scored in score_batches(_batches(part), scorer, Journal(), Pace()):
                summary.add(scored)
                batch, predictions, _ = scored
                for (text, context), prediction in zip(batch.pairs, predictions, strict=True):
                    done += 1
                    if prediction.score is not None:
                        shown = {"text": text[:MAX_CHARACTERS], "context": context[-MAX_CHARACTERS:]}
                        top.append({"row": done, "score": prediction.score, **shown})
                top = heapq.nlargest(TOP_ROWS, top, key=lambda row: row["score"])
                yield _line(scores=[p.score for p in predictions], notes=[p.note for p in predictions])
    except (InputError, Refusal) as error:  # too late for a status
        yield _line(error=error.detail if isinstance(error, Refusal) else str(error))
    else:
        _counts, *remarks = summary.lines()  # the page counts for itself, as its threshold moves
        yield _line(top=top, remarks=remarks)


def _line(**fields: object) -> str:
    return json.dumps(fields) + "\n"


def _batches(part: Part) -> Iterator[Batch]:
    rows, pairs, characters = [], [], 0
    for row in part.table:
        rows.append(row)
        pairs.append(part.pair(row))
        characters += sum(map(len, pairs[-1]))
        if len(rows) == BATCH_ROWS or characters >= BATCH_CHARACTERS:
            yield Batch(part, rows, pairs, None)
            rows, pairs, characters = [], [], 0
    yield Batch(part, rows, pairs, None)


def _scored_rows(table: Table, body: DownloadBody) -> Iterator[Row]:
    results = zip(body.scores, body.notes, strict=False)
    mismatch = Refusal(422, "`scores` and `notes` must each hold one item for every row.", "scores")
    for row in table:
        if (result := next(results, None)) is None:
            raise mismatch
        score, note = result
        row.cells += added_cells(Prediction(None if score is None else score >= body.threshold, score, note))
        yield row
    if next(results, None) or len(body.scores) != len(body.notes):
        raise mismatch


def _unused_columns(table: Table) -> dict[str, type]:
    """A file that was scored before keeps its old columns, and the page has no --prefix to ask for."""
    taken, prefix = set(map(name_key, table.columns)), DEFAULT_PREFIX
    while taken & set(map(name_key, added_columns(prefix))):
        prefix = f"new_{prefix}"
    return added_columns(prefix)
