"""From the names in --via and --joint to datasets."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from deadpan.corpora.catalogue import is_catalogued
from deadpan.corpora.datasets import load_dataset
from deadpan.corpora.examples import Dataset
from deadpan.corpora.labelled import WHOLE_FILE, FileOptions, names_a_file, read_other_labels
from deadpan.support.errors import InputError
from deadpan.training.data import for_training

Names = str | Path | Sequence[str | Path]


def listed(names: Names, separator: str = ",") -> list[str | Path]:
    """A list as it is; or one path; or names with separators, as on the command line."""
    if isinstance(names, str | Path):
        names = [names] if Path(names).exists() else [name.strip() for name in str(names).split(separator)]
    return [name for name in names if name not in ("none", "")]


def intermediate_stages(names: Sequence[str | Path], options: FileOptions) -> list[list[Dataset]]:
    """Of tasks joined by a plus, the largest comes first and sets the length of an epoch."""
    if "auto" in names:
        raise InputError("--via auto chooses the task itself; name no other beside it.")
    stages = [[_task(task, options) for task in listed(name, "+")] for name in names]
    return [sorted(stage, key=lambda task: -len(task.splits["train"])) for stage in stages if stage]


def tasks_beside(names: Sequence[str | Path], data: str | Path, options: FileOptions) -> list[Dataset]:
    """A name that is neither a corpus nor a file is a column of the target's file."""
    tasks = []
    for name in names:
        if is_catalogued(str(name)) or Path(name).expanduser().is_file() or not names_a_file(data):
            tasks.append(_task(name, options))
        else:
            column = read_other_labels(Path(data).expanduser(), options, str(name)).without_markers()
            if len(column.labels) < 2:
                raise InputError(f"The column {name!r} holds one label only, so --joint can't learn from it.")
            rows = column.splits.get(WHOLE_FILE) or column.splits.get("train", [])
            tasks.append(
                replace(column, name=f"{column.name}: {name}", splits={"train": rows, "validation": []})
            )
    return tasks


def _task(name: str | Path, options: FileOptions) -> Dataset:
    return for_training(load_dataset(name, options, sarcasm=False))
