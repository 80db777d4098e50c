"""Every check, run on one dataset."""

from dataclasses import dataclass

from deadpan.corpora.audit.duplicates import (
    Duplicates,
    Overlap,
    count_labels,
    find_overlaps,
    find_repeats,
    group_copies,
    merge_splits,
    summarise,
)
from deadpan.corpora.audit.giveaways import Leaks, find_leaks
from deadpan.corpora.examples import UNLABELLED, Dataset, count_marked
from deadpan.corpora.splits import sample


@dataclass(frozen=True, kw_only=True)
class Audit:
    data: str
    rows: int
    labels: dict[str, int]
    splits: dict[str, dict[str, int]]  # each one's rows by label
    marked: int  # texts with an author's /s or #sarcasm, which the other checks see without it
    blank: int  # texts with nothing but links, handles or invisible characters
    duplicates: Duplicates
    conflicts: Duplicates  # the duplicates whose copies differ in label
    overlaps: list[Overlap]
    leaks: Leaks


def audit(dataset: Dataset, *, most_searched: int | None = None) -> Audit:
    """Duplicates are sought in every row, and giveaways in a sample of `most_searched` distinct texts."""
    dataset = dataset.map_splits(lambda rows: (row for row in rows if row.label != UNLABELLED))
    labels, rows = dataset.labels, [row for rows in dataset.splits.values() for row in rows]
    marked = count_marked(rows)
    grouped = group_copies((dataset.without_markers() if marked else dataset).splits)
    groups = merge_splits(grouped)
    repeats = find_repeats(groups)
    conflicts = [copies for copies in repeats if len({row.label for row in copies}) > 1]
    distinct = [row for copies in groups.values() for row in {copy.label: copy for copy in copies}.values()]
    return Audit(
        data=dataset.name,
        rows=len(rows),
        labels=count_labels(rows, labels),
        splits={name: count_labels(dataset.splits[name], labels) for name in grouped},
        marked=marked,
        blank=len(groups.get("", [])),
        duplicates=summarise(repeats, labels),
        conflicts=summarise(conflicts, labels),
        overlaps=find_overlaps(grouped, labels),
        leaks=find_leaks(sample(distinct, most_searched), labels),
    )
