"""A stage: one task's tokenised examples, with the settings to train on them."""

import hashlib
import json
import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count, islice
from typing import Any, NamedTuple

import numpy as np

from deadpan.corpora.examples import UNLABELLED, Dataset, Example
from deadpan.corpora.splits import sample
from deadpan.detector import Detector
from deadpan.detector.tokens import Tokeniser, Tokens, equal_parts
from deadpan.training.lengthening import lengthened
from deadpan.training.recipe import Settings
from deadpan.training.teaching import Lesson, teach, with_verdicts_unless_labelled
from deadpan.training.variation import vary


class Row(NamedTuple):
    alone: Tokens
    in_context: Tokens
    label: int
    teacher_score: float | None = None


@dataclass(frozen=True)
class Batch:
    inputs: list[Tokens]
    targets: list[int] | list[tuple[float, float]]  # classes, or a student's probabilities of both
    beside: Sequence[Batch] = ()  # one for each task that shares the step

    @property
    def tokens(self) -> int:
        return sum(len(tokens.ids) for batch in (self, *self.beside) for tokens in batch.inputs)


@dataclass(frozen=True)
class Stage:
    dataset: Dataset
    settings: Settings
    train: list[Row]
    validation: list[Row]
    beside: Sequence[Stage] = ()  # tasks that share every step, each with a head of its own

    @classmethod
    def prepare(
        cls, dataset: Dataset, settings: Settings, tokeniser: Tokeniser, teacher: Detector | None = None
    ) -> Stage:
        if teacher and not teacher.manifest.uses_context:
            dataset = dataset.without_contexts()
        train = sample(dataset.splits["train"], settings.train_rows or None)
        validation = sample(dataset.splits["validation"], settings.validation_rows or None)
        used = replace(dataset, splits={"train": train, "validation": validation})
        if settings.whole_texts:
            train = list(_passages(train, tokeniser))
        if teacher:
            lessons = teach(teacher, _hiding_contexts(train, settings.context_dropout))
            checks = teach(teacher, validation)
            used.splits["validation"] = [example for example, _ in checks]
            checks = with_verdicts_unless_labelled(checks, teacher)
        else:
            lessons, checks = [(e, None) for e in train], [(e, None) for e in validation]
        if settings.variations:
            chance = random.Random(0)
            lessons = [(vary(e, chance), score) for _ in range(settings.variations) for e, score in lessons]
        lessons += lengthened(lessons, settings.lengthened_share)
        return cls(used, settings, _tokenise(lessons, tokeniser), _tokenise(checks, tokeniser))

    @property
    def classes_beside(self) -> list[int]:
        return [len(task.dataset.labels) for task in self.beside]

    @property
    def batch_size(self) -> int:
        """Half the usual one for a tiny set, which then gets its steps in half as many epochs."""
        usual = self.settings.batch_size
        is_tiny = self.settings.epochs * math.ceil(len(self.train) / usual) < self.settings.min_steps
        return math.ceil(usual / 2) if is_tiny else usual

    @property
    def steps_per_epoch(self) -> int:
        return math.ceil(len(self.train) / self.batch_size)

    @property
    def epochs(self) -> int:
        return max(self.settings.epochs, math.ceil(self.settings.min_steps / self.steps_per_epoch))

    @cached_property
    def data_sha256(self) -> str:
        return hashlib.sha256(json.dumps([self.dataset.labels, self.dataset.splits]).encode()).hexdigest()

    def inputs(self) -> list[Tokens]:
        """Everything that the stage's own task may show the model."""
        alone = [row.alone for row in self.train if row.alone is not row.in_context]
        return [row.in_context for row in self.train + self.validation] + alone

    def batches(self, epoch: int, seed: int) -> list[Batch]:
        """A function of its arguments alone, so that a resumed run meets the same batches."""
        steps = range(epoch * self.steps_per_epoch, (epoch + 1) * self.steps_per_epoch)
        others = (task._batches_at(steps, seed + place) for place, task in enumerate(self.beside, 1))
        own = self._own_batches(epoch, seed)
        return [replace(batch, beside=beside) for batch, *beside in zip(own, *others, strict=True)]

    def _batches_at(self, steps: range, seed: int) -> list[Batch]:
        """A task beside another goes through its own epochs, whether they are shorter or longer."""
        first, skipped = divmod(steps.start, self.steps_per_epoch)
        endless = chain.from_iterable(self._own_batches(epoch, seed) for epoch in count(first))
        return list(islice(endless, skipped, skipped + len(steps)))

    def _own_batches(self, epoch: int, seed: int) -> list[Batch]:
        chance = np.random.default_rng([seed, epoch])
        rows = [self.train[index] for index in chance.permutation(len(self.train))]
        # Hiding some contexts teaches the model to work without one.
        hidden = chance.random(len(rows)) < self.settings.context_dropout
        inputs = [row.alone if hide else row.in_context for row, hide in zip(rows, hidden, strict=True)]
        targets: list[Any] = [self._target(row) for row in rows]
        size = self.batch_size
        return [Batch(inputs[i : i + size], targets[i : i + size]) for i in range(0, len(rows), size)]

    def _target(self, row: Row) -> int | tuple[float, float]:
        if row.teacher_score is None:
            return row.label
        weight = 1 if row.label == UNLABELLED else self.settings.teacher_weight
        sarcastic = weight * row.teacher_score + (1 - weight) * row.label
        return 1 - sarcastic, sarcastic


def _hiding_contexts(examples: list[Example], share: float) -> list[Example]:
    """Once and for all, since a teacher's score holds only for what the teacher saw."""
    chance = random.Random(0)
    return [e._replace(context="") if e.context and chance.random() < share else e for e in examples]


def _passages(examples: list[Example], tokeniser: Tokeniser) -> Iterator[Example]:
    """Each long text as the windows in which it would be scored, all with the whole text's label."""
    for example, ids in zip(examples, _pieces([e.text for e in examples], tokeniser), strict=True):
        words, parts = example.text.split(), len(tokeniser.windows(ids, []))
        if 1 < parts <= len(words):
            for part in equal_parts(len(words), parts):
                yield Example(" ".join(words[part]), example.label)
        else:
            yield example


def _tokenise(lessons: list[Lesson], tokeniser: Tokeniser) -> list[Row]:
    texts = _pieces([example.text for example, _ in lessons], tokeniser)
    contexts = _pieces([example.context for example, _ in lessons], tokeniser)
    rows = []
    for text, context, (example, score) in zip(texts, contexts, lessons, strict=True):
        in_context = tokeniser.frame(text, context)
        alone = tokeniser.frame(text, []) if context and score is None else in_context
        rows.append(Row(alone, in_context, example.label, score))
    return rows


def _pieces(texts: list[str], tokeniser: Tokeniser) -> Iterator[list[int]]:
    for start in range(0, len(texts), 4096):  # in parts, as the tokenizer's own results are bulky
        yield from tokeniser.pieces(texts[start : start + 4096])
