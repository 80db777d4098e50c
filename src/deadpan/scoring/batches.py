"""Cutting the input into batches of rows, each with the text to score."""

import copy
import random
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass

from deadpan.scoring.request import Request, added_columns
from deadpan.scoring.targets import Target
from deadpan.support.errors import InputError, quoted
from deadpan.support.messages import say
from deadpan.tables import Row, Table, cell_text, find_column, find_text_column, open_table
from deadpan.tables.columns import name_key
from deadpan.tables.table import Fault, take_rows
from deadpan.text.characters import printable, without_half_emoji

BATCH_SECONDS = 2.0
FIRST_BATCH_CHARACTERS = 10_000
MAX_BATCH_ROWS = 2048


class Pace:
    """Sizes batches by the model's speed: large enough to be efficient, small enough to lose in a kill."""

    def __init__(self) -> None:
        self.characters = FIRST_BATCH_CHARACTERS

    def observe(self, characters: int, seconds: float) -> None:
        speed = characters / max(seconds, 1e-6)
        # It grows by steps, because texts that were refused at once make the model look fast.
        self.characters = int(max(1000, min(speed * BATCH_SECONDS, self.characters * 4)))


@dataclass(frozen=True, eq=False)
class Part:
    """The input of one target, and the positions of the columns that matter."""

    target: Target
    table: Table
    text: int
    context: int | None
    group: int | None

    def refusal(self, row: Row) -> str | None:
        """Why the row's text can't be found or trusted, if it can't."""
        # Surplus cells are joined into the last column, which is right where the text is that column.
        shifted = row.fault is Fault.LONG and self.text != len(row.cells) - 1
        if shifted or row.fault is Fault.OVERSIZE:
            return "not scored"
        return "the text cell holds nested data" if isinstance(row.cells[self.text], list | dict) else None

    def pair(self, row: Row) -> tuple[str, str]:
        if self.refusal(row):
            return "", ""
        context = None if self.context is None else row.cells[self.context]
        return _readable(row.cells[self.text]), _readable(context)


@dataclass(frozen=True)
class Batch:
    part: Part
    rows: list[Row]
    pairs: list[tuple[str, str]]  # each row's text and context
    fraction_read: float | None


def read_batches(targets: list[Target], request: Request, pace: Pace) -> Generator[Batch]:
    """At least one batch for each target, so that an input with no rows still gets its output."""
    expected = [name for name in (request.text_column, request.context_column, request.group_by) if name]
    announced = None
    for number, target in enumerate(targets):
        with open_table(
            target.source,
            encoding=request.encoding,
            format=request.input_format,
            expected=expected,
            sheet=request.sheet,
        ) as table:
            part = _find_columns(target, table, request)
            for remark in table.remarks:
                say(printable(remark))
            if table.columns[part.text] != announced:
                announced = table.columns[part.text]
                say(f"Scoring the column {quoted([announced])}.")
            rows = iter(_sample(table, request.sample) if request.sample else table)
            done = 0
            while (taken := _take_batch(rows, part, pace)) or not done:
                done += len(taken)
                fraction = done / request.sample if request.sample else table.fraction_read()
                overall = None if fraction is None else (number + fraction) / len(targets)
                yield Batch(part, taken, list(map(part.pair, taken)), overall)
                if not taken:
                    break


def _find_columns(target: Target, table: Table, request: Request) -> Part:
    ours = set(map(name_key, added_columns(request.prefix)))
    if clashes := [name for name in table.columns if name_key(name) in ours]:
        raise InputError(
            f"{table.name} already has {quoted(clashes)}; name the new columns with --prefix, such as new_."
        )
    context, group = (
        None if name is None else find_column(table, name, usual=(), option=option)
        for name, option in ((request.context_column, "--context-column"), (request.group_by, "--group-by"))
    )
    taken = [] if context is None else [context]
    return Part(target, table, find_text_column(table, request.text_column, exclude=taken), context, group)


def _take_batch(rows: Iterator[Row], part: Part, pace: Pace) -> list[Row]:
    def until_enough_text() -> Iterator[Row]:
        characters = 0
        for row in rows:
            yield row
            characters += sum(
                len(cell_text(row.cells[p])) for p in (part.text, part.context) if p is not None
            )
            if characters >= pace.characters:
                return

    return take_rows(until_enough_text(), MAX_BATCH_ROWS)


def _sample(rows: Iterable[Row], size: int) -> list[Row]:
    """Random rows in their order, by reservoir sampling. The seed is fixed so that a job can be resumed."""
    generator = random.Random(0)
    kept: list[tuple[int, Row]] = []
    for number, row in enumerate(rows):
        place = number if number < size else generator.randrange(number + 1)
        if place < size:
            row.original = copy.deepcopy(row.original)  # or it might keep its neighbours in memory
            kept[place : place + 1] = [(number, row)]
    return [row for _, row in sorted(kept)]


def _readable(cell: object) -> str:
    if isinstance(cell, bytes):  # some programs write Parquet's text without marking it as text
        return cell.decode(errors="replace")
    if isinstance(cell, float) and cell != cell:  # NaN, which is how pandas saves a missing text
        return ""
    return without_half_emoji(cell_text(cell))
