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
    texts = [[cell_text(cell)[:200] for cell in cells] for cells in rows]
    filled = {p: count for p, cells in enumerate(texts) if (count := sum(bool(c.strip()) for c in cells))}
    if not filled:
        return None
    known = set(map(name_key, [*expected, *TEXT_NAMES])) - {""}
    usual_reach = Counter(_reach(texts[p]) for p in filled).most_common(1)[0][0]
    headers: list[Header] = []
    for position in list(filled)[: MAX_ROWS_ABOVE_HEADER + 1]:
        cells = texts[position]
        below = [len(texts[p]) == len(cells) for p in filled if p > position]
        named = not known.isdisjoint(map(name_key, cells))
        header = Header(position, named, filled[position], sum(below) / len(below) if below else 0)
        above = [filled[p] for p in filled if p < position]
        if not above or _may_follow_titles(header, cells, above, after_gap=position - 1 not in filled):
            headers.append(header)
    if named_headers := [header for header in headers if header.named]:
        return max(named_headers, key=lambda header: header.filled)
    return next((h for h in headers if _reach(texts[h.position]) >= usual_reach), headers[0])


def _may_follow_titles(header: Header, cells: list[str], above: list[int], *, after_gap: bool) -> bool:
    """The rows above a header are left out, so one that is not the first row has to be convincing."""
    if any(re.fullmatch(r"[\d\s.,:/+-]*\d", cell.strip()) for cell in cells) and not header.named:
        return False
    if header.named and len(cells) == 1:
        return after_gap or len(above) == 1
    reads_as_prose = not header.named and any(c.startswith(" ") or c.endswith((".", "!")) for c in cells)
    stands_out = max(above) < header.filled or (header.named and after_gap and len(above) <= 10)
    return stands_out and header.agreement >= 0.5 and not reads_as_prose


def _reach(cells: list[str]) -> int:
    return max(position for position, cell in enumerate(cells) if cell.strip())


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
