"""Where batches of texts are scored: on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from time import perf_counter
from typing import NamedTuple

from deadpan.detector import Detector, Prediction
from deadpan.support.errors import needs_extra

# One call tokenises while the other runs the model.
CALLS_AT_ONCE = 2


class Scored(NamedTuple):
    predictions: list[Prediction]
    seconds: float


@dataclass(frozen=True)
class Scorer:
    submit: Callable[[list[str], list[str]], Future[Scored]]
    calls_at_once: Callable[[], int]


def score(detector: Detector, texts: list[str], contexts: list[str]) -> Scored:
    started = perf_counter()
    predictions = detector.predict(texts, contexts if any(contexts) else None)
    return Scored(predictions, perf_counter() - started)


def open_scorer(detector: Detector, cluster: str | None) -> AbstractContextManager[Scorer]:
    if cluster is None:
        return _local_scorer(detector)
    with needs_extra("cluster"):
        from deadpan.scoring.cluster import cluster_scorer
    return cluster_scorer(detector, cluster)


@contextmanager
def _local_scorer(detector: Detector) -> Iterator[Scorer]:
    pool = ThreadPoolExecutor(CALLS_AT_ONCE)
    try:
        yield Scorer(lambda *batch: pool.submit(score, detector, *batch), lambda: CALLS_AT_ONCE)
    finally:
        pool.shutdown(cancel_futures=True)
