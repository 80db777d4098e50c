"""Keeping the model busy while rows are read and written, and scoring each text once."""

import hashlib
from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import NamedTuple

from deadpan.detector import Prediction
from deadpan.scoring.batches import Batch, Pace, Part
from deadpan.scoring.journal import Journal
from deadpan.scoring.scorers import Scored, Scorer
from deadpan.tables import Row

CACHED_TEXTS = 50_000


class ScoredBatch(NamedTuple):
    batch: Batch
    predictions: list[Prediction]
    replayed: int  # how many of them an earlier run made


@dataclass(slots=True)
class _Slot:
    """Shared by every row with the same text, and filled when the first one's batch comes back."""

    prediction: Prediction = Prediction(None, None)  # noqa: RUF009 (it is frozen)


class _Cache:
    """The slots of the texts last seen. It keeps digests, so its size doesn't depend on theirs."""

    def __init__(self) -> None:
        self._slots: OrderedDict[bytes, _Slot] = OrderedDict()

    def find(self, text: str, context: str) -> tuple[_Slot, bool]:
        """The slot for a text, and whether it is new."""
        key = hashlib.blake2b(f"{len(text)} {text}{context}".encode(), digest_size=16).digest()
        if slot := self._slots.get(key):
            self._slots.move_to_end(key)
            return slot, False
        slot = self._slots[key] = _Slot()
        if len(self._slots) > CACHED_TEXTS:
            self._slots.popitem(last=False)
        return slot, True


class _Started(NamedTuple):
    batch: Batch
    replayed: list[Prediction]
    slots: list[_Slot]
    new_slots: list[_Slot]
    characters: int
    call: Future[Scored] | None


def score_batches(
    batches: Iterable[Batch], scorer: Scorer, journal: Journal, pace: Pace
) -> Iterator[ScoredBatch]:
    """Each batch with its predictions, in order. A few batches are with the scorer at any time."""
    cache = _Cache()
    waiting: deque[_Started] = deque()
    for batch in batches:
        waiting.append(_start(batch, scorer, journal, cache))
        # One batch more than the scorer runs, so that it has the next while this thread writes and reads.
        most = scorer.calls_at_once() + 1
        while waiting and (len(waiting) > most or waiting[0].call is None or waiting[0].call.done()):
            yield _finish(waiting.popleft(), journal, pace)
    while waiting:
        yield _finish(waiting.popleft(), journal, pace)


def _start(batch: Batch, scorer: Scorer, journal: Journal, cache: _Cache) -> _Started:
    replayed = journal.replay(len(batch.rows))
    slots, new_slots, texts, contexts = [], [], [], []
    for text, context in batch.pairs[len(replayed) :]:
        slot, is_new = cache.find(text, context)
        slots.append(slot)
        if is_new:
            new_slots.append(slot)
            texts.append(text)
            contexts.append(context)
    characters = sum(map(len, texts + contexts))
    return _Started(
        batch, replayed, slots, new_slots, characters, scorer.submit(texts, contexts) if texts else None
    )


def _finish(started: _Started, journal: Journal, pace: Pace) -> ScoredBatch:
    if started.call:
        predictions, seconds = started.call.result()
        pace.observe(started.characters, seconds)
        for slot, prediction in zip(started.new_slots, predictions, strict=True):
            slot.prediction = prediction
    batch, replayed = started.batch, started.replayed
    rows = batch.rows[len(replayed) :]
    fresh = [
        _annotated(slot.prediction, row, batch.part) for slot, row in zip(started.slots, rows, strict=True)
    ]
    journal.record(fresh)
    return ScoredBatch(batch, replayed + fresh, len(replayed))


def _annotated(prediction: Prediction, row: Row, part: Part) -> Prediction:
    note = "; ".join(filter(None, (part.refusal(row) or prediction.note, row.problem)))
    return prediction if note == prediction.note else replace(prediction, note=note)
