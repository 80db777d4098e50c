"""Texts that occur more than once: repeated, labelled two ways, or in two splits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from deadpan.corpora.examples import SPLITS, Example, Splits
from deadpan.text.normalise import comparison_key

_MOST_EXAMPLES = 5
_EXAMPLE_CHARACTERS = 100

# A split's rows by comparison key. The empty key holds the texts that are only links or handles.
Groups = dict[str, list[Example]]


@dataclass(frozen=True)
class Copies:
    text: str  # the start of the first copy
    labels: dict[str, int]


@dataclass(frozen=True)
class Duplicates:
    texts: int
    rows: int
    examples: list[Copies]  # those with the most copies


@dataclass(frozen=True)
class Overlap:
    split: str
    also_in: str
    shared: Duplicates  # counts the rows of `split` alone


def group_copies(splits: Splits) -> dict[str, Groups]:
    """The splits come in the order in which a model meets them."""
    grouped: dict[str, Groups] = {}
    for name in sorted(splits, key=lambda name: SPLITS.index(name) if name in SPLITS else -1):
        grouped[name] = defaultdict(list)
        for row in splits[name]:
            grouped[name][comparison_key(row.text)].append(row)
    return grouped


def merge_splits(grouped: dict[str, Groups]) -> Groups:
    merged: Groups = defaultdict(list)
    for groups in grouped.values():
        for key, rows in groups.items():
            merged[key] += rows
    return merged


def find_repeats(groups: Groups) -> list[list[Example]]:
    """A reply to another message is another example, and may rightly have another label."""
    repeats: dict[tuple[str, str], list[Example]] = defaultdict(list)
    for key, rows in groups.items():
        if key and len(rows) > 1:
            for row in rows:
                repeats[key, comparison_key(row.context)].append(row)
    return [rows for rows in repeats.values() if len(rows) > 1]


def find_overlaps(grouped: dict[str, Groups], labels: Sequence[str]) -> list[Overlap]:
    overlaps = []
    for earlier, later in combinations(grouped, 2):
        if shared := [rows for key, rows in grouped[later].items() if key and key in grouped[earlier]]:
            overlaps.append(Overlap(later, earlier, summarise(shared, labels)))
    return overlaps


def summarise(groups: list[list[Example]], labels: Sequence[str]) -> Duplicates:
    largest = sorted(groups, key=len, reverse=True)[:_MOST_EXAMPLES]
    examples = [Copies(rows[0].text[:_EXAMPLE_CHARACTERS], count_labels(rows, labels)) for rows in largest]
    return Duplicates(len(groups), sum(map(len, groups)), examples)


def count_labels(rows: Iterable[Example], labels: Sequence[str]) -> dict[str, int]:
    """The commonest first."""
    return dict(Counter(labels[row.label] for row in rows).most_common())
