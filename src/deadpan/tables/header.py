"""Finding the header of a CSV file or a sheet among titles, export details and empty rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from deadpan.support.errors import InputError
from deadpan.tables.cells import cell_text
from deadpan.tables.columns import TEXT_NAMES, name_key
from deadpan.tables.table import Fault, Row

MAX_ROWS_ABOVE_HEADER = 30
NUMBER = re.compile(r"[\d\s.,:/+-]*\d")  # or a date


@dataclass(frozen=True)
class Header:
    position: int  # among the rows looked at
    named: bool  # whether it holds a name that the user gave, or a usual one
    filled: int  # how many of its cells hold something
    agreement: float  # the share of the rows below that have as many cells


def is_empty(cells: Iterable[Any]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in cells)


def find_header(rows: Sequence[Sequence[Any]], expected: Sequence[str]) -> Header | None:
    """The likeliest header among a file's first rows, or None where they are all empty."""
    texts = {
        p: [cell_text(cell)[:200] for cell in cells] for p, cells in enumerate(rows) if not is_empty(cells)
    }
    if not texts:
        return None
    known = set(map(name_key, [*expected, *TEXT_NAMES])) - {""}
    usual_reach = Counter(map(_reach, texts.values())).most_common(1)[0][0]
    headers: list[Header] = []
    in_order = list(texts.values())
    for number, position in enumerate(list(texts)[: MAX_ROWS_ABOVE_HEADER + 1]):
        above, cells, below = in_order[:number], texts[position], in_order[number + 1 :]
        is_padded_title = len(cells) > 1 and _filled(cells) == 1 and usual_reach > 0
        names = [p for p, cell in enumerate(cells) if name_key(cell) in known and not is_padded_title]
        if above:  # "comment" again and again down a column is a kind of post, and not the column's name
            names = [p for p in names if not any(r != cells and r[p : p + 1] == [cells[p]] for r in below)]
        agreement = sum(len(row) == len(cells) for row in below) / max(len(below), 1)
        header = Header(position, bool(names), _filled(cells), agreement)
        if not above or _may_follow_titles(header, cells, above, after_gap=position - 1 not in texts):
            headers.append(header)
    likely = [h for h in headers if h.named] or [
        h for h in headers if _reach(texts[h.position]) >= usual_reach
    ]
    return max(likely, key=lambda header: header.filled, default=headers[0])


def _may_follow_titles(header: Header, cells: list[str], above: list[list[str]], *, after_gap: bool) -> bool:
    """The rows above a header are left out, so one that is not the first row has to be convincing."""
    widest = max(map(_filled, above))
    if header.named and header.filled == widest == 1:
        return sum(not row[0].startswith("# ") for row in above) <= (6 if after_gap else 1)
    if header.agreement < 0.5:
        return False
    if header.named and widest == 1:
        return True
    if any(NUMBER.fullmatch(cell.strip()) or cell.endswith((".", "!")) for cell in cells):
        return False
    terse = all(len(cell.split()) < 3 for cell in cells)
    if header.named:
        return widest < header.filled or (after_gap and terse)
    # A space after a comma suggests a sentence, in a file of one column.
    return widest < header.filled and (terse or widest == 1) and not any(c.startswith(" ") for c in cells)


def _filled(cells: list[str]) -> int:
    """The first cell always counts, because pandas and R give their index column no name."""
    return 1 + sum(bool(cell.strip()) for cell in cells[1:])


def _reach(cells: list[str]) -> int:
    """The position of the last cell that holds something."""
    return max((position for position, cell in enumerate(cells) if cell.strip()), default=0)


def no_table(name: str) -> InputError:
    return InputError(f"{name} is empty; export or save it again.")


def remarks_on_titles(above: Iterable[Sequence[Any]], line: int) -> list[str]:
    titles = sum(not is_empty(cells) for cells in above)
    return [f"The header is on line {line}; the {titles} row(s) above it are left out."] if titles else []


def data_rows(rows: Iterable[Row], width: int, separator: str) -> Iterator[Row]:
    """Fit rows to the header, and leave out the empty ones.

    With one column an empty row is an empty text, so there only those at the end are left out.
    """
    gap = range(0)
    for row in rows:
        if is_empty(row.cells) and (width > 1 or not row.cells):
            gap = range(gap.start if gap else row.line, row.line + 1)
            continue
        if width == 1:
            yield from (Row([""], line) for line in gap)
        gap = range(0)
        yield row if len(row.cells) == width else _fitted(row, width, separator)


def _fitted(row: Row, width: int, separator: str) -> Row:
    count = len(row.cells)
    problem = f"line {row.line} has {count} cell(s) where the header has {width}"
    if count < width:
        row.cells += [None] * (width - count)
        fault = Fault.SHORT
    elif is_empty(row.cells[width:]):
        del row.cells[width:]
        return row
    else:
        row.cells[width - 1 :] = [separator.join(map(cell_text, row.cells[width - 1 :]))]
        fault, problem = Fault.LONG, f"{problem}, so the last column holds the rest"
    if row.fault is None:
        row.mark(fault, problem)
    return row
