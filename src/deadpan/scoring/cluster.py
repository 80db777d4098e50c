"""Scoring on Dask. Workers are sent the model and batches of texts, so they need no shared disk."""

import logging
import secrets
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any, cast

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.comm.addressing import get_address_host_port
from distributed.comm.core import CommClosedError

from deadpan.detector import Detector
from deadpan.scoring.scorers import CALLS_AT_ONCE, Scored, Scorer, score
from deadpan.support.errors import DeadpanError, InputError

CONNECT_SECONDS = 10
WAIT_FOR_WORKERS_SECONDS = 60
CLUSTER_FAILURES = (CancelledError, CommClosedError, KilledWorker)


class _ModelOnWorkers(WorkerPlugin):
    """A plugin reaches workers that join later too, whereas scattered data dies with its holder."""

    def __init__(self, detector: Detector) -> None:
        self.detector = detector


class _Batch:
    """Hides texts from Dask, which would search them for task keys and print them when a task fails."""

    def __init__(self, texts: list[str], contexts: list[str]) -> None:
        self.texts, self.contexts = texts, contexts


def _score_on_worker(plugin: str, batch: _Batch) -> Scored:
    model = cast(_ModelOnWorkers, get_worker().plugins[plugin])
    return score(model.detector, batch.texts, batch.contexts)


@contextmanager
def cluster_scorer(detector: Detector, address: str) -> Iterator[Scorer]:
    name = f"deadpan-{secrets.token_hex(8)}"
    with _without_client_logs(), _connect(address) as client:

        def submit(texts: list[str], contexts: list[str]) -> Any:
            return client.submit(_score_on_worker, name, _Batch(texts, contexts), pure=False)

        try:
            _wait_for_a_worker(client, address)
            _send_model(client, detector, name)
            yield Scorer(submit, lambda: CALLS_AT_ONCE * max(len(client.nthreads()), 1))
        except Exception as error:
            # Once the scheduler is gone, Dask raises errors of many kinds.
            if client.status == "running" and not isinstance(error, CLUSTER_FAILURES):
                raise
            raise DeadpanError(
                f"The cluster at {address} failed; bring it back and run the same command to go on."
            ) from error
        finally:
            with suppress(Exception):  # the scheduler may be gone, and the model with it
                if client.status == "running":
                    client.unregister_worker_plugin(name)


@contextmanager
def _without_client_logs() -> Iterator[None]:
    """The client logs several tracebacks for a failure that is also raised, and reported in one sentence."""
    levels = {
        logger: logger.level for logger in map(logging.getLogger, ("distributed", "distributed.client"))
    }
    for logger in levels:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


def _connect(address: str) -> Any:
    try:
        # Given no address, a client starts a cluster of its own; given a malformed one, it hangs at exit.
        get_address_host_port(address)
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address!r}; use the address that `dask scheduler` prints."
        ) from error


def _wait_for_a_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=WAIT_FOR_WORKERS_SECONDS)
    except TimeoutError:
        raise InputError(f"The cluster has no workers; start some with `dask worker {address}`.") from None


def _send_model(client: Any, detector: Detector, name: str) -> None:
    try:
        client.register_plugin(_ModelOnWorkers(detector), name=name)
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"The cluster can't load the model ({error}); install this version of deadpan on its machines."
        ) from error
