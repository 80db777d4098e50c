"""Sharing the model among requests: those that wait together are scored together, and take turns."""

import asyncio
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from deadpan.detector import Detector, Prediction
from deadpan.detector.detector import MAX_CHARACTERS
from deadpan.scoring.scorers import CALLS_AT_ONCE
from deadpan.server.metrics import Metrics
from deadpan.server.refusals import Refusal

CHARACTERS_A_UNIT = 200
SMALL_REQUEST = 16
TURN_SIZE = 32
BATCH_SIZE = 128


def size(text: str, context: str) -> int:
    """Roughly what a text costs to score, in tweets."""
    return 1 + min(len(text) + len(context), MAX_CHARACTERS) // CHARACTERS_A_UNIT


@dataclass(slots=True)
class _Job:
    texts: Sequence[str]
    contexts: Sequence[str]
    done: asyncio.Future[list[Prediction]]
    taken: int = 0
    scored: dict[int, Prediction] = field(default_factory=dict)


class Batcher:
    """Small requests have a queue and threads of their own, so large ones can't fill it or hold it up."""

    def __init__(self, detector: Detector, queue: int, metrics: Metrics) -> None:
        self._small = _Lane("small", detector, queue // 10, metrics)
        self._large = _Lane("large", detector, queue, metrics)

    async def predict(self, texts: Sequence[str], contexts: Sequence[str]) -> list[Prediction]:
        if not texts:
            return []
        total = sum(map(size, texts, contexts, strict=True))
        return await (self._small if total <= SMALL_REQUEST else self._large).predict(texts, contexts, total)


class _Lane:
    """Only the event loop touches its state, so it needs no lock."""

    def __init__(self, name: str, detector: Detector, capacity: int, metrics: Metrics) -> None:
        self._detector, self._capacity, self._metrics = detector, capacity, metrics
        self._threads = ThreadPoolExecutor(CALLS_AT_ONCE, f"deadpan-{name}")
        self._turns: deque[_Job] = deque()
        self._workers: set[asyncio.Task[None]] = set()
        self._load = 0
        metrics.queue.labels(name).set_function(lambda: self._load)

    async def predict(self, texts: Sequence[str], contexts: Sequence[str], total: int) -> list[Prediction]:
        # An empty queue takes any request, or one that is larger than the queue could never be served.
        if self._load and self._load + total > self._capacity:
            raise Refusal(429, "The queue is full; try again in a second.")
        job = _Job(texts, contexts, asyncio.get_running_loop().create_future())
        self._turns.append(job)
        self._load += total
        while len(self._workers) < CALLS_AT_ONCE:
            self._workers.add(asyncio.create_task(self._work()))
        try:
            return await job.done
        finally:
            self._load -= total

    async def _work(self) -> None:
        # It never waits for a batch to fill: a batch is whatever came while the last one ran.
        while batch := self._take_batch():
            texts = [job.texts[place] for job, place in batch]
            contexts = [job.contexts[place] for job, place in batch]
            self._metrics.batches.observe(len(batch))
            try:
                predictions = await asyncio.wrap_future(
                    self._threads.submit(self._detector.predict, texts, contexts)
                )
            except Exception as error:
                for job, _ in batch:
                    if not job.done.done():
                        job.done.set_exception(error)
                continue
            for (job, place), prediction in zip(batch, predictions, strict=True):
                job.scored[place] = prediction
                if len(job.scored) == len(job.texts) and not job.done.done():
                    job.done.set_result([job.scored[n] for n in range(len(job.texts))])
        # Not in a callback, which would run late enough for a new request to count on this worker.
        self._workers.discard(asyncio.current_task())

    def _take_batch(self) -> list[tuple[_Job, int]]:
        """A turn's worth of texts from each waiting request, round and round."""
        batch, total = [], 0
        while self._turns and total < BATCH_SIZE:
            job = self._turns.popleft()
            if job.done.done():  # an earlier batch of it failed
                continue
            end_of_turn = total + TURN_SIZE
            while job.taken < len(job.texts) and total < end_of_turn:
                batch.append((job, job.taken))
                total += size(job.texts[job.taken], job.contexts[job.taken])
                job.taken += 1
            if job.taken < len(job.texts):
                self._turns.append(job)
        return batch
