"""A stage: one task's tokenised examples, with the settings to train on them."""

import hashlib
import json
import math
import random
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from deadpan.corpora.examples import Dataset, Example
from deadpan.corpora.splits import sample
from deadpan.detector.tokens import Tokeniser, Tokens
from deadpan.training.recipe import Settings
from deadpan.training.variation import vary


class Row(NamedTuple):
    alone: Tokens
    in_context: Tokens
    label: int


class Batch(NamedTuple):
    inputs: list[Tokens]
    labels: list[int]

    @property
    def tokens(self) -> int:
        return sum(len(tokens.ids) for tokens in self.inputs)


@dataclass(frozen=True)
class Stage:
    dataset: Dataset
    settings: Settings
    train: list[Row]
    validation: list[Row]

    @classmethod
    def prepare(cls, dataset: Dataset, settings: Settings, tokeniser: Tokeniser) -> "Stage":
        train = sample(dataset.splits["train"], settings.train_rows or None)
        validation = sample(dataset.splits["validation"], settings.validation_rows or None)
        used = replace(dataset, splits={"train": train, "validation": validation})
        if settings.whole_texts:
            train = [passage for example in train for passage in _passages(example, tokeniser)]
        if settings.variations:
            chance = random.Random(0)
            train = [vary(example, chance) for _ in range(settings.variations) for example in train]
        return cls(used, settings, _tokenise(train, tokeniser), _tokenise(validation, tokeniser))

    @property
    def steps_per_epoch(self) -> int:
        return math.ceil(len(self.train) / self.settings.batch_size)

    @property
    def epochs(self) -> int:
        return max(self.settings.epochs, math.ceil(self.settings.min_steps / self.steps_per_epoch))

    @cached_property
    def data_sha256(self) -> str:
        return hashlib.sha256(json.dumps([self.dataset.labels, self.dataset.splits]).encode()).hexdigest()

    def batches(self, epoch: int, seed: int) -> list[Batch]:
        """A function of its arguments alone, so that a resumed run meets the same batches."""
        chance = np.random.default_rng([seed, epoch])
        rows = [self.train[index] for index in chance.permutation(len(self.train))]
        # Hiding some contexts teaches the model to work without one.
        hidden = chance.random(len(rows)) < self.settings.context_dropout
        inputs = [row.alone if hide else row.in_context for row, hide in zip(rows, hidden, strict=True)]
        size = self.settings.batch_size
        return [
            Batch(inputs[start : start + size], [row.label for row in rows[start : start + size]])
            for start in range(0, len(rows), size)
        ]


def _passages(example: Example, tokeniser: Tokeniser) -> list[Example]:
    """A long text as the windows in which it would be scored, each with the whole text's label."""
    words = example.text.split()
    count = len(tokeniser.windows(tokeniser.pieces([example.text])[0], []))
    if count == 1 or count > len(words):
        return [example]
    edges = [len(words) * i // count for i in range(count + 1)]
    return [Example(" ".join(words[start:end]), example.label) for start, end in pairwise(edges)]


def _tokenise(examples: list[Example], tokeniser: Tokeniser) -> list[Row]:
    rows = []
    for start in range(0, len(examples), 4096):  # in parts, as the tokenizer's own results are bulky
        part = examples[start : start + 4096]
        texts = tokeniser.pieces([example.text for example in part])
        contexts = tokeniser.pieces([example.context for example in part])
        for text, context, example in zip(texts, contexts, part, strict=True):
            alone = tokeniser.frame(text, [])
            rows.append(Row(alone, tokeniser.frame(text, context) if context else alone, example.label))
    return rows
