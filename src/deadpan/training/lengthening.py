"""Long texts made from short ones, so that the model learns that length alone says nothing."""

import random
from statistics import fmean

from deadpan.corpora.examples import Example
from deadpan.training.teaching import Lesson

_MOST_PARTS = 8


def lengthened(lessons: list[Lesson], share: float) -> list[Lesson]:
    """Half repeat one text, and half run together texts of one class, with the mean of their scores."""
    chance = random.Random(0)
    # The parts of a text have like scores. Drawn from a whole class, the sincere ones would be so plainly
    # sincere that the model never met a long text of doubtful parts.
    alone = [(example, score) for example, score in lessons if not example.context]
    alone.sort(key=lambda lesson: (lesson[0].label, lesson[1] or 0))

    longer: list[Lesson] = []
    for first in chance.sample(range(len(alone)), round(share * len(alone))):
        label, count = alone[first][0].label, chance.randint(2, _MOST_PARTS)
        parts = [alone[first]] * count if chance.random() < 0.5 else alone[first : first + count]
        parts = [(example, score) for example, score in parts if example.label == label]
        scores = [score for _, score in parts if score is not None]
        text = " ".join(example.text for example, _ in parts)
        longer.append((Example(text, label), fmean(scores) if scores else None))
    return longer
