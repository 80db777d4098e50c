"""File in, file out: streaming, restart and cluster."""

from deadpan.scoring.job import score_file
from deadpan.scoring.request import Request
from deadpan.scoring.summary import Summary

__all__ = ["Request", "Summary", "score_file"]
