"""Finding the features that settle the label on their own.

A feature must pass two tests. Its link to a label must be beyond chance, by Fisher's exact test with
Bonferroni's correction for every feature and label tried. And it must leave almost no doubt: in a large
corpus thousands of words lean one way beyond chance, and those are what a model is meant to learn.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from deadpan.corpora.audit.features import describe, features_of, kind_of
from deadpan.corpora.examples import Example

_FALSE_ALARM_CHANCE = 0.01  # that labels which are unrelated to their texts show any cue at all
_LEAST_TEXTS = 8
_MOST_CUES = 5


class _Bar(NamedTuple):
    least_share: float  # of the label's texts, that must have the feature
    most_doubt: float  # the chance of another label given the feature, as a share of its chance in any text


# A word may be telling because of what it means, which is no fault, so it has more to prove.
_WORD_BAR, _OTHER_BAR = _Bar(0.05, 0.05), _Bar(0.02, 0.1)


@dataclass(frozen=True, kw_only=True)
class Cue:
    feature: str
    kind: str
    description: str
    present: bool  # or else it is the feature's absence that tells
    label: str
    texts: int  # with the feature, or without it
    hits: int  # those of them that have the label
    label_texts: int
    log_chance: float  # of so many hits, were the feature unrelated to the label


@dataclass(frozen=True, kw_only=True)
class Leaks:
    texts: int  # how many were searched
    giveaways: list[Cue]  # each adds texts that the ones before it don't cover
    covered: int  # texts that a giveaway applies to
    right: int  # those of them whose label the first such giveaway names
    cues: list[Cue]  # the strongest of the features that lean beyond chance and leave doubt


def find_leaks(examples: Sequence[Example], labels: Sequence[str]) -> Leaks:
    """The examples must be distinct, or the copies of one text would pass for a pattern."""
    ranked = sorted(_leaning_features(examples, labels), key=_strongest_first)
    suspects = [cue for cue in ranked if _leaves_no_doubt(cue, len(examples))]
    rows_with = _rows_with({cue.feature for cue in suspects}, examples)

    giveaways, guesses = [], dict[int, str]()
    for cue in suspects:
        rows = rows_with[cue.feature] if cue.present else set(range(len(examples))) - rows_with[cue.feature]
        # The "don" and "t" of don\'t only repeat what the backslash says.
        if len(new := rows - guesses.keys()) >= len(rows) / 2:
            giveaways.append(cue)
            guesses |= dict.fromkeys(new, cue.label)
    return Leaks(
        texts=len(examples),
        giveaways=giveaways,
        covered=len(guesses),
        right=sum(labels[examples[row].label] == label for row, label in guesses.items()),
        cues=[cue for cue in ranked if cue.present and cue.feature not in rows_with][:_MOST_CUES],
    )


def log_tail_chance(hits: int, drawn: int, marked: int, total: int) -> float:
    """The log of the chance that `drawn` rows of `total` hold `hits` or more of the `marked` ones.

    `hits` must be above their expected number, from where the terms only shrink.
    """
    first = _log_ways(marked, hits) + _log_ways(total - marked, drawn - hits) - _log_ways(total, drawn)
    tail = term = 1.0
    for count in range(hits, min(drawn, marked)):
        term *= (marked - count) * (drawn - count) / ((count + 1) * (total - marked - drawn + count + 1))
        tail += term
        if term < 1e-9:
            break
    return first + math.log(tail)


def _log_ways(items: int, chosen: int) -> float:
    return math.lgamma(items + 1) - math.lgamma(chosen + 1) - math.lgamma(items - chosen + 1)


def _leaning_features(examples: Sequence[Example], labels: Sequence[str]) -> Iterator[Cue]:
    """Each common feature that goes with a label beyond chance."""
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    for example in examples:
        counts[example.label].update(features_of(example))
    totals = Counter[str]()
    for own in counts.values():
        totals.update(own)
    everyone = len(examples)
    sizes = {label: n for label, n in Counter(row.label for row in examples).items() if n >= _LEAST_TEXTS}
    # Presence and absence, for each label; with two labels, one's test is the other's mirror image.
    tests_of_each = 2 if len(counts) == 2 else 2 * len(sizes)
    tests = tests_of_each * sum(total >= _LEAST_TEXTS for total in totals.values())
    commonest = totals.most_common(1000)

    for label, size in sizes.items():
        own = counts[label]
        tallies = [(feature, True, hits, totals[feature]) for feature, hits in own.items()]
        # An absence can tell only where most texts of the other labels have the feature.
        tallies += [
            (feature, False, size - own[feature], everyone - total)
            for feature, total in commonest
            if total - own[feature] > (everyone - size) / 2
        ]
        for feature, present, hits, texts in tallies:
            if hits < max(_LEAST_TEXTS, _OTHER_BAR.least_share * size) or hits * everyone <= texts * size:
                continue
            chance = log_tail_chance(hits, texts, size, everyone)
            if chance < math.log(_FALSE_ALARM_CHANCE / max(tests, 1)):
                yield Cue(
                    feature=feature,
                    kind=kind_of(feature),
                    description=describe(feature),
                    present=present,
                    label=labels[label],
                    texts=texts,
                    hits=hits,
                    label_texts=size,
                    log_chance=chance,
                )


def _strongest_first(cue: Cue) -> tuple[float, bool, bool, str, str]:
    """Among equals, "with #not" is more use to the reader than "with any hashtag" or "without #not"."""
    return round(cue.log_chance, 3), not cue.present, cue.kind == "habit", cue.feature, cue.label


def _leaves_no_doubt(cue: Cue, everyone: int) -> bool:
    bar = _WORD_BAR if cue.kind == "word" else _OTHER_BAR
    share = cue.hits / cue.label_texts
    # The purest of many rare features is purer than it will be on new texts, so up to one miss is added.
    misses = cue.texts - cue.hits + (1 - share)
    doubt = misses / (cue.hits + misses) / (1 - cue.label_texts / everyone)
    return share >= bar.least_share and doubt <= bar.most_doubt


def _rows_with(features: set[str], examples: Sequence[Example]) -> dict[str, set[int]]:
    """A second pass, since keeping every text's features would take many times the texts' memory."""
    rows: dict[str, set[int]] = {feature: set() for feature in features}
    for row, example in enumerate(examples if features else ()):
        for feature in features_of(example) & features:
            rows[feature].add(row)
    return rows
