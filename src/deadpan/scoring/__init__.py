"""File in, file out: streaming, restart and cluster."""

from typing import TYPE_CHECKING

from deadpan.scoring.request import Request

if TYPE_CHECKING:
    from deadpan.detector import Detector
    from deadpan.scoring.summary import Summary

__all__ = ["Request", "score_file"]


# Quoted, as `inspect.signature` would fail on a name that only type checkers import.
def score_file(detector: "Detector", request: Request) -> "Summary":  # noqa: UP037
    """Write every row of the request's source to its destination, with the detector's three columns."""
    from deadpan.scoring.job import run_job  # a typed text gets its answer sooner without this

    return run_job(detector, request)
