"""A trained model at work: from texts to calibrated scores, without torch."""

from deadpan.detector.detector import Detector, Prediction
from deadpan.detector.loading import load

__all__ = ["Detector", "Prediction", "load"]
