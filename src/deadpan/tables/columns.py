"""Finding a column by the name that the user gave, by its usual names, or by what it holds."""

import re
from collections.abc import Collection, Sequence
from statistics import fmean

from deadpan.support.errors import InputError, quoted
from deadpan.tables.cells import cell_text
from deadpan.tables.table import Table

TEXT_NAMES = (
    *("text", "full_text", "text_original", "selftext", "body", "content", "sentence", "utterance"),
    *("comment", "comments", "comment_text", "comment_body", "tweet", "tweets", "tweet_text"),
    *("message", "messages", "message_text", "message_body", "post", "post_text", "headline"),
    *("review", "reviews", "review_text", "review_body", "feedback", "response", "reply"),
)
WORD = re.compile(r"[^\W\d_]+")


def name_key(name: object) -> str:
    """What is left of a name without its case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", "", cell_text(name)).casefold()


def find_column(table: Table, named: str | None, *, usual: Sequence[str], option: str) -> int:
    """The position of the column called `named`, or else of the one column with a `usual` name."""
    if named is None:
        return _only(table, _called(table, usual), " or ".join(map(repr, usual[:3])), option)
    exact = [position for position, name in enumerate(table.columns) if name == named]
    return _only(table, exact or _called(table, [named]), quoted([named]), option)


def has_column(table: Table, names: Sequence[str]) -> bool:
    return bool(_called(table, names))


def find_text_column(table: Table, named: str | None, *, exclude: Collection[int] = ()) -> int:
    """The position of the column called `named`, or with a usual name, or of the only free-text one."""
    if named is not None:
        return find_column(table, named, usual=(), option="--text-column")
    samples = {p: _sample(table, p) for p in range(len(table.columns)) if p not in exclude}
    usual = [position for position in _called(table, TEXT_NAMES) if position in samples]
    words = {position: _mean_words(table, position) for position in samples}
    found = (
        [position for position in usual if not _holds_codes(samples[position])]
        or [position for position in samples if words[position] >= 3]
        or usual
        or [position for position in samples if words[position] > 1]
        or [position for position in samples if len(samples) == 1 and not _holds_numbers(samples[position])]
    )
    if not usual and any(_header_may_be_data(table, position) for position in found):
        raise InputError(
            f"The first row of {table.name} ({quoted(table.columns)}) looks like data, not column names; "
            "add a header row, read it as one text a line (a .txt name or --input-format txt), "
            "or confirm the name with --text-column."
        )
    return _only(table, found, "text", "--text-column")


def _only(table: Table, found: list[int], sought: str, option: str) -> int:
    if len(found) == 1:
        return found[0]
    names = [table.columns[position] for position in found]
    if len(set(names)) < len(names):
        raise InputError(f"{table.name} repeats a column name ({quoted(names)}); rename all but one.")
    cause = f"more than one possible {sought} column ({quoted(names)})" if found else f"no {sought} column"
    raise InputError(f"{table.name} has {cause}; choose among {quoted(table.columns, 40)} with {option}.")


def _called(table: Table, names: Sequence[str]) -> list[int]:
    keys = set(map(name_key, names))
    return [position for position, name in enumerate(table.columns) if name_key(name) in keys]


def _sample(table: Table, position: int) -> list[str]:
    return [text for row in table.head if (text := cell_text(row.cells[position])[:200].strip())]


def _mean_words(table: Table, position: int) -> float:
    cells = (row.cells[position] for row in table.head)
    texts = [cell[:200] for cell in cells if isinstance(cell, str) and cell.strip()]
    counts = [sum(bool(WORD.match(token)) for token in text.split()) for text in texts]
    return fmean(counts) if counts else 0


def _holds_codes(sample: list[str]) -> bool:
    """Whether these are counts, ids or a few repeated labels, as columns called "comments" often are."""
    if not sample or any(" " in text for text in sample):
        return False
    return _holds_numbers(sample) or len(set(sample)) * 4 <= len(sample)


def _holds_numbers(sample: list[str]) -> bool:
    return bool(sample) and all(text[0].isdigit() and " " not in text for text in sample)


def _header_may_be_data(table: Table, position: int) -> bool:
    """Whether a file with no header would lose its first row to the text column's name."""
    if not table.header_is_assumed:
        return False
    for other, name in enumerate(table.columns):
        sample = _sample(table, other)
        if name.strip() and sample and all(re.search(r"\d", text) for text in sample):
            return name.strip()[0].isdigit() or bool(re.search(r"\d", name) and _is_sentence(table, position))
    return _is_sentence(table, position)


def _is_sentence(table: Table, position: int) -> bool:
    name = table.columns[position].strip()
    return len(name.split()) >= 3 or name.endswith((".", "!", "?"))
