"""The shipped models at several window sizes: python benchmarks/windows.py [MODEL...]

Each size is judged on validation data, by how it ranks texts and by how far length alone moves their scores.
"""

import random
import sys
from dataclasses import replace
from functools import cache

import numpy as np
from recording import record

import deadpan
from deadpan.corpora.catalogue import load_corpus
from deadpan.corpora.splits import sample
from deadpan.detector.filling import missing_matrices
from deadpan.detector.loading import SHIPPED_MODELS
from deadpan.evaluation.metrics import sarcasm_metrics

SIZES = (128, 96, 80, 64, 48)
# Each with whether the parent is given. The others' texts are too short for a window to matter.
CORPORA = {
    "sarcasm-v2": False, "sarcasm-v2-rq": False, "sarcasm-v2-hyp": False, "amazon-reviews": False,
    "figlang-twitter": True, "figlang-reddit": True, "csc": True,
}  # fmt: skip
PROBES = 200


@cache
def validation_rows(corpus):
    return sample(load_corpus(corpus).without_markers().splits["validation"], 1200)


def resized(name, size):
    shipped = deadpan.load(name)
    manifest = replace(shipped.manifest, max_tokens=size)
    matrices = manifest.hollow and missing_matrices(SHIPPED_MODELS / name, manifest.hollow)
    return deadpan.Detector(manifest, shipped.tokenizer_json, shipped.graph, matrices)


def on_corpus(detector, corpus, with_parent):
    rows = validation_rows(corpus)
    truth, parents = np.array([row.label for row in rows], dtype=bool), [row.context for row in rows]
    scores = np.nan_to_num(detector.scores([row.text for row in rows], parents if with_parent else None))
    threshold = detector.manifest.threshold
    metrics = sarcasm_metrics(truth, scores, threshold)
    return {
        "rows": metrics.rows,
        "roc_auc": round(metrics.roc_auc, 3),
        "recall": round(metrics.recall, 3),
        "false_alarms": round(np.mean(scores[~truth] >= threshold), 3),
    }


def flagged_when_joined(detector, count):
    chance, sincere = random.Random(0), [row.text for row in validation_rows("sarc") if not row.label]
    scores = detector.scores([" ".join(chance.sample(sincere, count)) for _ in range(PROBES)])
    return np.mean(scores >= detector.manifest.threshold)


if __name__ == "__main__":
    for model in sys.argv[1:] or ["fast", "accurate"]:
        for size in SIZES:
            detector = resized(model, size)
            figures = {corpus: on_corpus(detector, corpus, parent) for corpus, parent in CORPORA.items()}
            figures["sincere comments run together"] = {
                n: flagged_when_joined(detector, n) for n in (1, 4, 8, 16)
            }
            record("windows", f"{model}, {size} tokens", figures)
