"""A teacher's scores for a student's texts, kept in the cache so that a stopped run need not ask again."""

import math
import time
from collections.abc import Sequence

import numpy as np

from deadpan.corpora.examples import UNLABELLED, Example
from deadpan.detector import Detector
from deadpan.support.atomic import atomically
from deadpan.support.errors import InputError
from deadpan.support.machine import cache_folder
from deadpan.support.messages import say
from deadpan.training import team
from deadpan.training.checkpoints import digest_of

Lesson = tuple[Example, float | None]  # with the teacher's score, if there is a teacher
_TEXTS_PER_FILE = 8192


def teach(teacher: Detector, examples: Sequence[Example]) -> list[Lesson]:
    """The examples that the teacher can score, each with its score."""
    pairs = list(dict.fromkeys((example.text, example.context) for example in examples))
    scores = team.from_the_leader(lambda: _scores(teacher, pairs))
    by_pair = {pair: score for pair, score in zip(pairs, scores, strict=True) if not math.isnan(score)}
    if not by_pair:
        raise InputError("The teacher can score none of these texts; check the text column and its language.")
    return [(e, by_pair[e.text, e.context]) for e in examples if (e.text, e.context) in by_pair]


def with_verdicts_unless_labelled(lessons: list[Lesson], teacher: Detector) -> list[Lesson]:
    """Where any text lacks a label, a student is judged by how well it agrees with its teacher."""
    if all(example.label != UNLABELLED for example, _ in lessons):
        return lessons
    threshold = teacher.manifest.threshold
    return [(example._replace(label=int((score or 0) >= threshold)), score) for example, score in lessons]


def _scores(teacher: Detector, pairs: list[tuple[str, str]]) -> list[float]:
    scores: list[float] = []
    for start in range(0, len(pairs), _TEXTS_PER_FILE):
        part, started = pairs[start : start + _TEXTS_PER_FILE], time.monotonic()
        kept = cache_folder() / "teacher" / f"{digest_of(teacher.fingerprint, part)}.npy"
        if not kept.exists():
            with atomically(kept) as partial:
                np.save(partial, teacher.scores(*zip(*part, strict=True)))
            rate = len(part) / (time.monotonic() - started)
            say(f"The teacher has scored {start + len(part):,} of {len(pairs):,} texts, {rate:,.0f} a second")
        scores += np.load(kept).tolist()
    return scores
