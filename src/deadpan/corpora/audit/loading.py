"""Loading the data to audit, whatever its labels."""

from pathlib import Path

from deadpan.corpora.datasets import load_dataset
from deadpan.corpora.examples import Dataset
from deadpan.corpora.labelled import FileOptions, names_a_file, read_any_labels


def load_any_labels(data: str | Path, options: FileOptions) -> Dataset:
    if names_a_file(data):
        return read_any_labels(Path(data).expanduser(), options)
    return load_dataset(data, options, sarcasm=False)
