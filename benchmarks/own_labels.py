"""Learning curves with few labels: python benchmarks/own_labels.py [PATTERN...]

A cell is named like "sarcasm-v2, 400, seed 0, from accurate", and a pattern such as "*400, seed 0*" picks
some. Finished cells are skipped. The labels include those that a method holds back for validation.
The cell "4,000 tweets" is a timing, which needs a quiet machine. SetFit's cells need `pip install setfit`.
"""

import subprocess
import sys
import tempfile
from collections import defaultdict
from fnmatch import fnmatch
from functools import partial
from itertools import product
from pathlib import Path
from statistics import mean, stdev

from recording import record, recorded, seconds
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
    ("sarctwitter-clean", 100),
]


def saved(rows, folder):
    write_table(Path(folder, "labels.csv"), ["text", "label"], ([r.text, str(r.label)] for r in rows))
    return Path(folder, "labels.csv")


def time_the_command():
    """On tweets that `accurate` was not trained on, from the start of the process to its end."""
    with tempfile.TemporaryDirectory() as scratch:
        labels = saved(sample(load_corpus("ptacek").splits["validation"], 4000), scratch)
        command = [sys.executable, "-m", "deadpan", "train", labels, "-o", Path(scratch, "model")]
        return {"minutes": round(seconds(partial(subprocess.run, command, check=True)) / 60, 1)}


def ours(rows, texts, seed, **options):
    with tempfile.TemporaryDirectory() as scratch:
        model = deadpan.train(saved(rows, scratch), out=Path(scratch, "model"), seed=seed, **options)
    return model.scores(texts), model.manifest.threshold


def tf_idf(rows, texts, seed):
    features = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
    )
    model = make_pipeline(features, LogisticRegression(alpha=0.25, class_weight="balanced", max_iter=1000))
    return model.fit([r.text for r in rows], [r.label for r in rows]).predict_proba(texts)[:, 1], 0.5


def set_fit(rows, texts, seed):
    """Its default is every pair of texts, which would take days. 1,600 pairs show each text twice or more."""
    import datasets
    import setfit

    model = setfit.SetFitModel.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
    data = datasets.Dataset.from_dict({"text": [r.text for r in rows], "label": [r.label for r in rows]})
    with tempfile.TemporaryDirectory() as scratch:
        arguments = setfit.TrainingArguments(
            scratch,
            max_steps=100,
            max_length=128,
            body_learning_rate=1e-4,  # the default, 2e-5, is meant for many more steps
            seed=seed,
            save_strategy="no",
            report_to="none",
            show_progress_bar=False,
        )
        setfit.Trainer(model, arguments, data).train()
    return model.predict_proba(texts, as_numpy=True)[:, 1], 0.5


METHODS = {
    "from accurate": ours,
    "no transfer": partial(ours, via="none"),
    "SetFit": set_fit,
    "TF-IDF": tf_idf,
}


def measure(corpus, size, seed, method):
    splits = load_corpus(f"{corpus}@{seed}").splits
    try:
        scores, threshold = method(sample(splits["train"], size), [row.text for row in splits["test"]], seed)
    except deadpan.InputError:
        raise
    except deadpan.DeadpanError as error:  # it would not write a model that is no better than chance
        return {"refused": str(error)}
    metrics = sarcasm_metrics([row.label for row in splits["test"]], scores, threshold)
    return {"macro_f1": round(metrics.macro_f1, 4), "roc_auc": round(metrics.roc_auc, 4)}


def print_table():
    runs = defaultdict(list)
    for cell, figures in recorded("own_labels").items():
        if "macro_f1" in figures:
            corpus, size, _, method = cell.split(", ")
            runs[corpus, int(size), method].append(100 * figures["macro_f1"])

    def summary(f1):
        return f"{mean(f1):.1f} ± {stdev(f1):.1f}" if len(f1) == 3 else f"{f1} ({len(f1)} of 3)"

    for corpus, size in SIZES:
        print(f"| {corpus} | {size:,} | {' | '.join(summary(runs[corpus, size, m]) for m in METHODS)} |")


if __name__ == "__main__":
    cells = {"4,000 tweets": time_the_command} | {
        f"{corpus}, {size}, seed {seed}, {method}": partial(measure, corpus, size, seed, METHODS[method])
        for seed, (corpus, size), method in product(range(3), SIZES, METHODS)
    }
    for cell, run in cells.items():
        if cell not in recorded("own_labels") and any(fnmatch(cell, p) for p in sys.argv[1:] or ["*"]):
            record("own_labels", cell, run())
    print_table()
