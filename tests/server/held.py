"""A model that stalls on request, so that tests can order events without timing them."""

import threading
import time

from deadpan.detector import Prediction


class Held:
    """A call with a text that starts with "hold" waits for `release`. A text's score is its length / 1000."""

    def __init__(self, manifest):
        self.manifest, self.release, self.calls = manifest, threading.Event(), []

    def predict(self, texts, contexts=None):
        self.calls.append(list(texts))
        if any(text.startswith("hold") for text in texts):
            assert self.release.wait(120)
        for text in texts:
            if text.startswith("fail"):
                raise RuntimeError(f"can't read {text}")
        return [Prediction(False, len(text) / 1000) for text in texts]


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def queued(client, queue):
    [line] = [line for line in client.get("/metrics").text.splitlines() if f'{{queue="{queue}"}}' in line]
    return float(line.split()[-1])
