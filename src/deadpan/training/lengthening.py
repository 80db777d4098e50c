"""Long texts made from short ones, so that the model learns that length alone says nothing."""

import random
from statistics import fmean

from deadpan.corpora.examples import UNLABELLED, Example
from deadpan.training.teaching import Lesson

_MOST_PARTS = 8


def lengthened(lessons: list[Lesson], share: float) -> list[Lesson]:
    """Half repeat one text, and half run together texts of one class, with the mean of their scores."""
    chance = random.Random(0)
    alone = [(example, score) for example, score in lessons if not example.context]
    by_label: dict[int, list[Lesson]] = {}
    for lesson in alone:
        by_label.setdefault(lesson[0].label, []).append(lesson)

    longer: list[Lesson] = []
    for lesson in chance.sample(alone, round(share * len(alone))):
        label, count = lesson[0].label, chance.randint(2, _MOST_PARTS)
        is_repeated = label == UNLABELLED or chance.random() < 0.5
        parts = [lesson] * count if is_repeated else chance.choices(by_label[label], k=count)
        scores = [score for _, score in parts if score is not None]
        text = " ".join(example.text for example, _ in parts)
        longer.append((Example(text, label), fmean(scores) if scores else None))
    return longer
