"""From what a user names as data (a corpus, a mixture or a labelled file) to a dataset, and back to files."""

from pathlib import Path

from deadpan.corpora.catalogue import is_catalogued, load_corpus
from deadpan.corpora.examples import SARCASM_LABELS, Dataset, LabelUse
from deadpan.corpora.labelled import FileOptions, names_a_file, read_labelled
from deadpan.corpora.mixture import load_mixture
from deadpan.support.errors import InputError
from deadpan.tables import write_table

# A corpus's parent messages answer to the name that `data export` gives them, and to SARC's own.
_CONTEXT_NAMES = ("context", "parent_comment")


def load_dataset(
    data: str | Path, options: FileOptions, *, sarcasm: bool = True, labels: LabelUse = "needed"
) -> Dataset:
    """Contexts come only when asked for."""
    path = Path(data).expanduser()
    if names_a_file(data):
        return read_labelled(path, options, sarcasm=sarcasm, label_use=labels)
    if isinstance(data, str) and is_catalogued(data):
        dataset = load_corpus(data)
    elif path.suffix.lower() == ".toml":
        dataset = load_mixture(path, needs_labels=labels == "needed")
    else:
        raise InputError(
            f"{str(data)!r} is neither a file nor a corpus; `deadpan data list` shows the corpora."
        )

    if labels == "ignored" or (labels == "optional" and dataset.labels != SARCASM_LABELS):
        dataset = dataset.without_labels()
    if sarcasm and dataset.labels != SARCASM_LABELS:
        raise InputError(f"{data} has no sarcasm labels; it can only be an intermediate task, with --via.")
    if options.context_column is None:
        return dataset.without_contexts()
    if sarcasm and not dataset.has_contexts:
        raise InputError(f"{data} has no parent messages; leave out --context-column.")
    if sarcasm and options.context_column not in _CONTEXT_NAMES:
        raise InputError(f"{data} calls its parent messages 'context'; pass --context-column context.")
    return dataset


def export_splits(dataset: Dataset, folder: Path, *, overwrite: bool = False) -> dict[Path, int]:
    """Write a CSV file for each split, and return each file's number of rows."""
    files = {folder / f"{name}.csv": examples for name, examples in dataset.splits.items()}
    if not overwrite and (existing := [path for path in files if path.exists()]):
        raise InputError(f"{existing[0]} exists; choose another folder, or pass --overwrite.")
    columns = ["text", "label", "context"] if dataset.has_contexts else ["text", "label"]
    for path, examples in files.items():
        rows = ((row.text, dataset.labels[row.label], row.context)[: len(columns)] for row in examples)
        write_table(path, columns, rows)
    return {path: len(examples) for path, examples in files.items()}
