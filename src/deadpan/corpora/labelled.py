"""Reading a user's labelled file."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from deadpan.corpora.catalogue import is_catalogued
from deadpan.corpora.examples import SARCASM_LABELS, UNLABELLED, Dataset, Example, LabelUse, Splits
from deadpan.corpora.labels import canonical, sarcasm_classes
from deadpan.support.errors import InputError, quoted
from deadpan.support.messages import say
from deadpan.tables import Table, cell_text, find_column, find_text_column, open_table
from deadpan.tables.columns import has_column
from deadpan.tables.table import Fault

WHOLE_FILE = "all"  # the one split of a file that names none
_SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_LABEL_NAMES = ("label", "labels", "class", "target")
_SARCASM_LABEL_NAMES = ("sarcastic", "is_sarcastic", "sarcasm", "is_sarcasm", "irony", "ironic", "is_ironic")
_TASK_LABEL_NAMES = ("sentiment", "emotion", "polarity", "category", "intent", "topic")


@dataclass(frozen=True, kw_only=True)
class FileOptions:
    """What the user said about a labelled file; whatever is None is found or left out."""

    text_column: str | None = None
    label_column: str | None = None
    context_column: str | None = None
    sarcastic_label: str | None = None
    encoding: str | None = None
    input_format: str | None = None
    sheet: str | None = None


# For each split, each row's cells in the columns of scores.
ScoreCells = dict[str, list[tuple[str, ...]]]


@dataclass(frozen=True)
class _Purpose:
    """What the caller needs of a file."""

    labels: Literal["sarcasm", "task", "other", "any"]
    label_use: LabelUse = "needed"
    needs_text: bool = True
    score_columns: Mapping[str, str] = field(default_factory=dict)  # by the option that names each


class _Row(NamedTuple):
    text: str
    label: str
    context: str
    split: str
    scores: tuple[str, ...]


def names_a_file(data: str | Path) -> bool:
    """Rather than a corpus, a mixture or nothing that could be opened."""
    path = Path(data).expanduser()
    if (isinstance(data, str) and is_catalogued(data)) or path.suffix.lower() == ".toml":
        return False
    return path.exists() or bool(path.suffix) or str(data) == "-"


def read_labelled(
    path: Path, options: FileOptions, *, sarcasm: bool, label_use: LabelUse = "needed"
) -> Dataset:
    """Labels become sincere and sarcastic, or stay an intermediate task's own.

    The user's own splits are kept, whether in a `split` column or as a folder of train.csv, test.csv and so
    on: read as one table, their test rows would be trained on.
    """
    return _read(path, options, _Purpose("sarcasm" if sarcasm else "task", label_use))[0]


def read_other_labels(path: Path, options: FileOptions, column: str) -> Dataset:
    """The target's file again, with the classes of another column."""
    return _read(path, replace(options, label_column=column), _Purpose("other"))[0]


def read_any_labels(path: Path, options: FileOptions) -> Dataset:
    """Labels become sincere and sarcastic where they can be read so, and otherwise stay as they are."""
    return _read(path, options, _Purpose("any"))[0]


def read_with_scores(
    path: Path, options: FileOptions, columns: Mapping[str, str], *, needs_text: bool
) -> tuple[Dataset, ScoreCells]:
    """`columns` maps each option that names a column of scores to that name."""
    return _read(path, options, _Purpose("sarcasm", needs_text=needs_text, score_columns=columns))


def _read(path: Path, options: FileOptions, purpose: _Purpose) -> tuple[Dataset, ScoreCells]:
    rows: list[_Row] = []
    for file, split in _files_by_split(path).items():
        found, label_column = _read_rows(file, options, purpose)
        rows += [row._replace(split=split) for row in found] if split else found
    names = {row.split for row in rows}
    is_divided = len(names) > 1 and not names.isdisjoint(_SPLIT_NAMES)
    if is_divided and (unknown := sorted(names - set(_SPLIT_NAMES))):
        raise InputError(
            f"The split column of {path} holds {quoted(unknown)}; write train, validation or test in "
            "every row, or rename the column."
        )

    commonest_first = [label for label, _ in Counter(row.label for row in rows if row.label).most_common()]
    labels, classes = _classes(commonest_first, label_column, options.sarcastic_label, purpose)
    splits: Splits = defaultdict(list)
    cells: ScoreCells = defaultdict(list)
    for row in rows:
        split = _SPLIT_NAMES[row.split] if is_divided else WHOLE_FILE
        splits[split].append(Example(row.text, classes[row.label] if row.label else UNLABELLED, row.context))
        cells[split].append(row.scores)
    return Dataset(path.resolve().name, labels, dict(splits)), dict(cells)


def _classes(
    found: list[str], column: str, sarcastic_label: str | None, purpose: _Purpose
) -> tuple[tuple[str, ...], dict[str, int]]:
    """The classes' names, and the class of each label that was found."""
    must_be_sarcasm = purpose.labels == "sarcasm" or (purpose.labels == "any" and sarcastic_label is not None)
    if must_be_sarcasm or (purpose.labels == "any" and canonical(column) not in _TASK_LABEL_NAMES):
        try:
            return SARCASM_LABELS, sarcasm_classes(found, column, sarcastic_label) if found else {}
        except InputError:
            if must_be_sarcasm:
                raise
    labels = tuple(sorted(found))
    return labels, {label: index for index, label in enumerate(labels)}


def _files_by_split(path: Path) -> dict[Path, str]:
    stems = {file: file.name.lower().partition(".")[0] for file in sorted(path.glob("*")) if file.is_file()}
    named = {file: stem for file, stem in stems.items() if stem in _SPLIT_NAMES}
    return named if len(named) > 1 else {path: ""}


def _read_rows(path: Path, options: FileOptions, purpose: _Purpose) -> tuple[list[_Row], str]:
    named = [options.text_column, options.label_column, options.context_column]
    with open_table(
        path,
        encoding=options.encoding,
        format=options.input_format,
        sheet=options.sheet,
        expected=[name for name in (*named, *purpose.score_columns.values()) if name],
    ) as table:
        if purpose.labels == "task":  # the options describe the target's file, which this need not resemble
            named = [name if name in table.columns else None for name in named]
        positions = _find_columns(table, named, purpose)
        text_column, label_column = (table.columns[position or 0] for position in positions[:2])
        texts = "no texts" if positions[0] is None else f"texts in {text_column!r}"
        labels = "no labels" if positions[1] is None else f"labels in {label_column!r}"
        for remark in (*table.remarks, f"{table.name}: {texts}, {labels}"):
            say(remark)

        rows = []
        for row in table:
            if row.problem:
                line = f"line {row.line}, " if row.fault is Fault.OVERSIZE else ""  # the others name it
                raise InputError(f"In {table.name}, {line}{row.problem}; mend or remove that row.")
            cells = ("" if position is None else cell_text(row.cells[position]) for position in positions)
            text, label, context, split, *scores = cells
            rows.append(_Row(text, canonical(label), context, split.strip().lower(), tuple(scores)))

    needs = {"text": purpose.needs_text, "label": purpose.label_use == "needed"}
    needed = [part for part in needs if needs[part]]
    complete = [r for r in rows if (r.text.strip() or not needs["text"]) and (r.label or not needs["label"])]
    if not complete:
        wanted = "both a text and a label" if len(needed) == 2 else f"a {needed[0]}"
        raise InputError(f"{table.name} has no row with {wanted}; check its columns.")
    if lacking := len(rows) - len(complete):
        say(f"{table.name}: left out {lacking:,} of {len(rows):,} rows with no {' or '.join(needed)}")
    return complete, label_column


def _find_columns(table: Table, named: list[str | None], purpose: _Purpose) -> list[int | None]:
    """The positions of the text, label, context, split and any scores; None for a column that is absent."""
    text_name, label_name, context_name = named
    scores = [find_column(table, name, usual=(), option=by) for by, name in purpose.score_columns.items()]
    label = _find_label_column(table, label_name, purpose)
    if label in scores:
        raise InputError("The labels and the scores must be different columns; check their options.")
    context = find_column(table, context_name, usual=(), option="--context-column") if context_name else None
    others = [position for position in (label, context) if position is not None]
    try:
        text = find_text_column(table, text_name, exclude=others + scores)
    except InputError:
        if purpose.needs_text or text_name:
            raise
        text = None
    if len({text, *others}) <= len(others):
        raise InputError("The text, label and context must be different columns; check their options.")
    split = next((i for i, name in enumerate(table.columns) if name.strip().lower() == "split"), None)
    return [text, label, context, split, *scores]


def _find_label_column(table: Table, named: str | None, purpose: _Purpose) -> int | None:
    usual: tuple[str, ...] = _LABEL_NAMES + _SARCASM_LABEL_NAMES
    if purpose.labels == "task" or (purpose.labels == "any" and not has_column(table, usual)):
        usual = _LABEL_NAMES + _TASK_LABEL_NAMES
    is_labelled = purpose.label_use == "needed" or (
        purpose.label_use == "optional" and bool(named or has_column(table, usual))
    )
    return find_column(table, named, usual=usual, option="--label-column") if is_labelled else None
