"""Reading a user's labelled file."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from deadpan.corpora.examples import SARCASM_LABELS, Example
from deadpan.corpora.labels import canonical, sarcasm_classes
from deadpan.support.errors import InputError
from deadpan.support.messages import say
from deadpan.tables import cell_text, find_column, find_text_column, open_table

_LABEL_NAMES = ("label", "labels", "class", "target", "y")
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


def read_labelled(
    path: Path, options: FileOptions, *, sarcasm: bool
) -> tuple[list[Example], tuple[str, ...]]:
    """The examples and their labels' names: sincere and sarcastic, or an intermediate task's own."""
    rows, label_column = _read_rows(path, options, sarcasm)
    found = [label for label, _ in Counter(label for _, label, _ in rows).most_common()]
    if sarcasm:
        labels: tuple[str, ...] = SARCASM_LABELS
        classes = sarcasm_classes(found, label_column, options.sarcastic_label)
    else:
        labels = tuple(sorted(found))
        classes = {label: index for index, label in enumerate(labels)}
    return [Example(text, classes[label], context) for text, label, context in rows], labels


def _read_rows(path: Path, options: FileOptions, sarcasm: bool) -> tuple[list[tuple[str, str, str]], str]:
    named = [options.text_column, options.label_column, options.context_column]
    with open_table(path, encoding=options.encoding, expected=[name for name in named if name]) as table:
        if not sarcasm:  # the options describe the target's file, which this one need not resemble
            named = [name if name in table.columns else None for name in named]
        text_name, label_name, context_name = named
        usual = _LABEL_NAMES + (_SARCASM_LABEL_NAMES if sarcasm else _TASK_LABEL_NAMES)
        label = find_column(table, label_name, usual=usual, option="--label-column")
        context = (
            find_column(table, context_name, usual=(), option="--context-column") if context_name else None
        )
        text = find_text_column(table, text_name, exclude=[label] if context is None else [label, context])
        if len({text, label, context}) < 3:
            raise InputError("The text, label and context must be different columns; check their options.")
        for remark in table.remarks:
            say(remark)
        say(f"{table.name}: texts in {table.columns[text]!r}, labels in {table.columns[label]!r}")

        rows, incomplete = [], 0
        for row in table:
            if row.problem:
                raise InputError(f"In {table.name}, line {row.line}, {row.problem}; mend or remove that row.")
            parent = "" if context is None else cell_text(row.cells[context])
            found = cell_text(row.cells[text]), canonical(cell_text(row.cells[label])), parent
            if found[0].strip() and found[1]:
                rows.append(found)
            else:
                incomplete += 1
    if not rows:
        raise InputError(f"{table.name} has no row with both a text and a label; check its columns.")
    if incomplete:
        total = incomplete + len(rows)
        say(f"{table.name}: left out {incomplete:,} of {total:,} rows with no text or label")
    return rows, table.columns[label]
