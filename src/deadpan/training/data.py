"""The datasets of one run: checked and kept apart before the first step."""

from collections import Counter
from dataclasses import replace
from itertools import compress

from deadpan.corpora.catalogue import CATALOGUE, reserved_keys
from deadpan.corpora.examples import SARCASTIC, SINCERE, UNLABELLED, Dataset, count_marked
from deadpan.corpora.labelled import WHOLE_FILE
from deadpan.corpora.splits import VALIDATION_SHARE, excluding, keys_of, split
from deadpan.detector.seen import are_in
from deadpan.support.errors import InputError
from deadpan.support.messages import say

# Two of them go to validation, which is the least that can rank and calibrate.
LEAST_ROWS_OF_A_CLASS = 10
LEAST_TEXTS_OF_A_STUDENT = 100
_VALIDATION_TEXTS_OF_A_STUDENT = 2000


def kept_apart(stages: list[list[Dataset]], *, shippable: bool) -> list[list[Dataset]]:
    """Each stage's datasets without the texts that will judge the model. The target leads the last."""
    target, datasets = stages[-1][0], [dataset for stage in stages for dataset in stage]
    if shippable:
        for dataset in datasets:
            if not dataset.corpora or not all(CATALOGUE[name].ship for name in dataset.corpora):
                raise InputError(
                    f"A shippable model may not train on {dataset.name}; see `deadpan data list`."
                )
        reserved = reserved_keys()
        return [[_without(dataset, reserved) for dataset in stage] for stage in stages]
    held_out = keys_of(target.splits["validation"] + target.splits.get("test", [])) if datasets[1:] else set()
    return [[d if d is target else _without(d, held_out) for d in stage] for stage in stages]


def with_unseen_validation(dataset: Dataset, seen: bytes) -> Dataset | None:
    """Validation texts that the start was trained on would flatter it. None if too few others are left."""
    rows = dataset.splits["validation"]
    unseen = list(compress(rows, ~are_in(seen, (row.text for row in rows))))
    if len(unseen) == len(rows):
        return dataset
    counts = Counter(row.label for row in unseen)
    # Where any row lacks a label, the teacher's verdicts take the place of all labels.
    left = len(unseen) if counts[UNLABELLED] else min(counts[SINCERE], counts[SARCASTIC])
    if left < (LEAST_ROWS_OF_A_CLASS if len(unseen) < len(rows) / 2 else 1):
        return None
    say(f"{dataset.name}: left out {len(rows) - len(unseen):,} validation rows that the start was trained on")
    return replace(dataset, splits=dataset.splits | {"validation": unseen})


def for_a_student(dataset: Dataset) -> Dataset:
    texts = len(keys_of(row for part, rows in dataset.splits.items() if part != "test" for row in rows))
    if texts < LEAST_TEXTS_OF_A_STUDENT:
        raise InputError(
            f"{dataset.name} has {texts:,} different texts, and a student needs at least "
            f"{LEAST_TEXTS_OF_A_STUDENT}; add more, with or without labels."
        )
    return _divided(dataset, min(VALIDATION_SHARE, _VALIDATION_TEXTS_OF_A_STUDENT / texts))


def for_training(dataset: Dataset) -> Dataset:
    dataset = _divided(dataset, VALIDATION_SHARE)
    counts = Counter(row.label for part in ("train", "validation") for row in dataset.splits[part])
    if sum(count >= LEAST_ROWS_OF_A_CLASS for count in counts.values()) < 2:
        found = ", ".join(f"{counts[i]:,} {label[:30]!r}" for i, label in enumerate(dataset.labels[:8]))
        raise InputError(
            f"Training needs two classes of at least {LEAST_ROWS_OF_A_CLASS} rows each, but {dataset.name} "
            f"has {found}; add labelled rows."
        )
    if any(len({row.label for row in dataset.splits[part]}) < 2 for part in ("train", "validation")):
        raise InputError(
            f"{dataset.name} has too few different texts to hold some back for validation; add more."
        )
    return dataset


def _divided(dataset: Dataset, validation_share: float) -> Dataset:
    if marked := count_marked(row for rows in dataset.splits.values() for row in rows):
        say(f"{dataset.name}: removed the author's marker, such as /s or #sarcasm, from {marked:,} texts")
        dataset = dataset.without_markers()
    splits = {"train": dataset.splits.get(WHOLE_FILE, [])} | dataset.splits
    if not splits.get("validation"):
        splits |= split(splits["train"], {"validation": validation_share})
    return replace(dataset, splits=splits)


def _without(dataset: Dataset, keys: set[str]) -> Dataset:
    train = excluding(dataset.splits["train"], keys)
    if dropped := len(dataset.splits["train"]) - len(train):
        say(f"{dataset.name}: left out {dropped:,} training rows whose texts are held out")
    if not train:
        raise InputError(f"Every text of {dataset.name} is held out to judge the model; choose other data.")
    return replace(dataset, splits=dataset.splits | {"train": train})
