"""Detect sarcasm in text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from deadpan.support.errors import DeadpanError, InputError, needs_extra

if TYPE_CHECKING:
    from deadpan.detector import Detector, Prediction, load
    from deadpan.evaluation.evaluate import Report, evaluate
    from deadpan.study.reproduce import reproduce
    from deadpan.training.train import distill, train

__all__ = [
    "DeadpanError",
    "Detector",
    "InputError",
    "Prediction",
    "Report",
    "distill",
    "evaluate",
    "load",
    "reproduce",
    "train",
]


def __getattr__(name: str) -> Any:
    """Import each name on first use, so that `import deadpan` is instant and needs no torch."""
    if name in ("Detector", "Prediction", "load"):
        return getattr(import_module("deadpan.detector"), name)
    if name in ("Report", "evaluate"):
        return getattr(import_module("deadpan.evaluation.evaluate"), name)
    if name in ("train", "distill", "reproduce"):
        module = "deadpan.study.reproduce" if name == "reproduce" else "deadpan.training.train"
        with needs_extra("train"):
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'deadpan' has no attribute {name!r}")
