"""What every source of labelled texts turns into."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from deadpan.text.markers import find_marker, remove_markers

SPLITS = ("train", "validation", "test")
SINCERE, SARCASTIC = 0, 1
SARCASM_LABELS = ("sincere", "sarcastic")
UNLABELLED = -1  # only a student learns from such a text
LabelUse = Literal["needed", "optional", "ignored"]


class Example(NamedTuple):
    text: str
    label: int  # an index into the dataset's labels
    context: str = ""


Splits = dict[str, list[Example]]


def count_marked(examples: Iterable[Example]) -> int:
    return sum(find_marker(example.text) is not None for example in examples)


@dataclass(frozen=True)
class Dataset:
    name: str
    labels: tuple[str, ...]
    splits: Splits
    # The catalogue entries that the rows came from, for credit; none for a user's file.
    corpora: tuple[str, ...] = ()

    @property
    def has_contexts(self) -> bool:
        return any(row.context for rows in self.splits.values() for row in rows)

    def map_splits(self, change: Callable[[list[Example]], Iterable[Example]]) -> Dataset:
        return replace(self, splits={name: list(change(rows)) for name, rows in self.splits.items()})

    def without_markers(self) -> Dataset:
        """An author's own "/s" would give the label away, to a model in training and to one on trial."""
        return self.map_splits(lambda rows: (row._replace(text=remove_markers(row.text)) for row in rows))

    def without_labels(self) -> Dataset:
        unlabelled = self.map_splits(lambda rows: (row._replace(label=UNLABELLED) for row in rows))
        return replace(unlabelled, labels=SARCASM_LABELS)

    def without_contexts(self) -> Dataset:
        return self.map_splits(lambda rows: (row._replace(context="") for row in rows))
