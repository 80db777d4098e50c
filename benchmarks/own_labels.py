"""Learning curves with few labels: python benchmarks/own_labels.py [PATTERN...]

A cell is named like "sarcasm-v2, 400, seed 0, from accurate", and a pattern such as "*400, seed 0*" picks
some. Finished cells are skipped. The labels include those that a method holds back for validation.
"""

import sys
import tempfile
import time
from fnmatch import fnmatch
from functools import partial
from itertools import product
from pathlib import Path

from recording import record, recorded
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union

import deadpan
from deadpan.corpora.catalogue import load_corpus
from deadpan.corpora.splits import sample
from deadpan.evaluation.metrics import sarcasm_metrics
from deadpan.tables import write_table

SIZES = [
    ("sarcasm-v2", 100),
    ("sarcasm-v2", 400),
    ("sarcasm-v2", 1600),
    ("sarctwitter", 100),
    ("sarctwitter", 400),
]


def ours(rows, texts, seed, **options):
    with tempfile.TemporaryDirectory() as scratch:
        write_table(Path(scratch, "labels.csv"), ["text", "label"], ([r.text, str(r.label)] for r in rows))
        model = deadpan.train(Path(scratch, "labels.csv"), out=Path(scratch, "model"), seed=seed, **options)
    return model.scores(texts), model.manifest.threshold


def tf_idf(rows, texts, seed):
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
    )
    model = make_pipeline(features, LogisticRegression(C=4, class_weight="balanced", max_iter=1000))
    return model.fit([r.text for r in rows], [r.label for r in rows]).predict_proba(texts)[:, 1], 0.5


METHODS = {"from accurate": ours, "no transfer": partial(ours, via="none"), "TF-IDF": tf_idf}


def measure(corpus, size, seed, method):
    splits = load_corpus(f"{corpus}@{seed}").splits
    started = time.perf_counter()
    scores, threshold = method(sample(splits["train"], size), [row.text for row in splits["test"]], seed)
    metrics = sarcasm_metrics([row.label for row in splits["test"]], scores, threshold)
    seconds = round(time.perf_counter() - started)
    return {"macro_f1": round(metrics.macro_f1, 4), "roc_auc": round(metrics.roc_auc, 4), "seconds": seconds}


if __name__ == "__main__":
    for seed, (corpus, size), method in product(range(3), SIZES, METHODS):
        cell = f"{corpus}, {size}, seed {seed}, {method}"
        if cell not in recorded("own_labels") and any(fnmatch(cell, p) for p in sys.argv[1:] or ["*"]):
            record("own_labels", cell, measure(corpus, size, seed, METHODS[method]))
