"""A stand-in for the detector, in a module of its own so that other processes can import it."""

import time
import zlib

from deadpan.detector import Prediction
from deadpan.detector.manifest import Manifest


def score_of(text, context=""):
    return zlib.crc32((text + context).encode()) % 1000 / 1000


class Double:
    """Remembers the texts that it was given. It can be slow, or raise once it has seen `fail_after`."""

    manifest = Manifest(labels=[], normalisation=[], max_tokens=0, uses_context=True, scripts=[])

    def __init__(self, fingerprint="double", seconds_a_call=0, fail_after=None, error=KeyboardInterrupt):
        self.fingerprint, self.seconds_a_call = fingerprint, seconds_a_call
        self.fail_after, self.error = fail_after, error
        self.seen = []

    def predict(self, texts, contexts=None):
        if self.fail_after is not None and len(self.seen) >= self.fail_after:
            raise self.error
        self.seen += texts
        time.sleep(self.seconds_a_call)
        scores = map(score_of, texts, contexts or [""] * len(texts), strict=True)
        return [
            Prediction(score >= 0.5, score) if text.strip() else Prediction(None, None, "no text")
            for text, score in zip(texts, scores, strict=True)
        ]
