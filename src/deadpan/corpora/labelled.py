"""Reading a user's labelled file."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from deadpan.corpora.examples import SARCASM_LABELS, UNLABELLED, Dataset, Example, LabelUse, Splits
from deadpan.corpora.labels import canonical, sarcasm_classes
from deadpan.support.errors import InputError, quoted
from deadpan.support.messages import say
from deadpan.tables import Table, cell_text, find_column, find_text_column, open_table
from deadpan.tables.columns import has_column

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


class _Row(NamedTuple):
    text: str
    label: str
    context: str
    split: str


def read_labelled(
    path: Path, options: FileOptions, *, sarcasm: bool, label_use: LabelUse = "needed"
) -> Dataset:
    """Labels become sincere and sarcastic, or stay an intermediate task's own.

    The user's own splits are kept, whether in a `split` column or as a folder of train.csv, test.csv and so
    on: read as one table, their test rows would be trained on.
    """
    rows: list[_Row] = []
    for file, split in _files_by_split(path).items():
        found, label_column = _read_rows(file, options, sarcasm, label_use)
        rows += [row._replace(split=split) for row in found] if split else found
    names = {row.split for row in rows}
    is_divided = len(names) > 1 and not names.isdisjoint(_SPLIT_NAMES)
    if is_divided and (unknown := sorted(names - set(_SPLIT_NAMES))):
        raise InputError(
            f"The split column of {path} holds {quoted(unknown)}; write train, validation or test in "
            "every row, or rename the column."
        )

    commonest_first = [label for label, _ in Counter(row.label for row in rows if row.label).most_common()]
    if sarcasm:
        labels: tuple[str, ...] = SARCASM_LABELS
        classes = (
            sarcasm_classes(commonest_first, label_column, options.sarcastic_label) if commonest_first else {}
        )
    else:
        labels = tuple(sorted(commonest_first))
        classes = {label: index for index, label in enumerate(labels)}

    splits: Splits = defaultdict(list)
    for row in rows:
        example = Example(row.text, classes[row.label] if row.label else UNLABELLED, row.context)
        splits[_SPLIT_NAMES[row.split] if is_divided else WHOLE_FILE].append(example)
    return Dataset(path.resolve().name, labels, dict(splits))


def _files_by_split(path: Path) -> dict[Path, str]:
    stems = {file: file.name.lower().partition(".")[0] for file in sorted(path.glob("*")) if file.is_file()}
    named = {file: stem for file, stem in stems.items() if stem in _SPLIT_NAMES}
    return named if len(named) > 1 else {path: ""}


def _read_rows(
    path: Path, options: FileOptions, sarcasm: bool, label_use: LabelUse
) -> tuple[list[_Row], str]:
    named = [options.text_column, options.label_column, options.context_column]
    with open_table(
        path,
        encoding=options.encoding,
        format=options.input_format,
        sheet=options.sheet,
        expected=[name for name in named if name],
    ) as table:
        if not sarcasm:  # the options describe the target's file, which this one need not resemble
            named = [name if name in table.columns else None for name in named]
        usual = _LABEL_NAMES + (_SARCASM_LABEL_NAMES if sarcasm else _TASK_LABEL_NAMES)
        is_labelled = label_use == "needed" or (
            label_use == "optional" and bool(options.label_column or has_column(table, usual))
        )
        positions = _find_columns(table, named, usual if is_labelled else None)
        text_column, label_column = (table.columns[position or 0] for position in positions[:2])
        labels = f"labels in {label_column!r}" if is_labelled else "no labels"
        for remark in (*table.remarks, f"{table.name}: texts in {text_column!r}, {labels}"):
            say(remark)

        rows = []
        for row in table:
            if row.problem:
                raise InputError(f"In {table.name}, line {row.line}, {row.problem}; mend or remove that row.")
            text, label, context, split = ("" if p is None else cell_text(row.cells[p]) for p in positions)
            rows.append(_Row(text, canonical(label), context, split.strip().lower()))

    needs_label = label_use == "needed"
    complete = [row for row in rows if row.text.strip() and (row.label or not needs_label)]
    if not complete:
        wanted = "both a text and a label" if needs_label else "a text"
        raise InputError(f"{table.name} has no row with {wanted}; check its columns.")
    if lacking := len(rows) - len(complete):
        say(
            f"{table.name}: left out {lacking:,} of {len(rows):,} rows with no text{' or label' * needs_label}"
        )
    return complete, label_column


def _find_columns(
    table: Table, named: list[str | None], usual_labels: tuple[str, ...] | None
) -> list[int | None]:
    """The positions of the text, label, context and split; all but the first may be absent."""
    text_name, label_name, context_name = named
    label = (
        find_column(table, label_name, usual=usual_labels, option="--label-column") if usual_labels else None
    )
    context = find_column(table, context_name, usual=(), option="--context-column") if context_name else None
    others = [position for position in (label, context) if position is not None]
    text = find_text_column(table, text_name, exclude=others)
    if len({text, *others}) <= len(others):
        raise InputError("The text, label and context must be different columns; check their options.")
    split = next((i for i, name in enumerate(table.columns) if name.strip().lower() == "split"), None)
    return [text, label, context, split]
