"""What a cheap first stage would save `fast`, and cost it: python benchmarks/first_stage.py

A linear model of words and their pairs, trained on the student's labelled texts, settles the texts that it
is surest of. `fast` scores the rest. Both are judged on validation data, and neither is timed.
"""

from pathlib import Path

import numpy as np
from recording import record
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import deadpan
from deadpan.corpora.catalogue import load_corpus
from deadpan.corpora.examples import UNLABELLED
from deadpan.corpora.mixture import load_mixture
from deadpan.corpora.splits import sample
from deadpan.evaluation.metrics import sarcasm_metrics
from deadpan.text.normalise import normalise

LESSONS = Path(__file__).parent.parent / "recipes/shipped/lessons.toml"
CORPORA = ("sarc", "isarcasmeval", "figlang-twitter", "figlang-reddit", "ptacek", "sarcasm-v2")
CERTAINTIES = (0.95, 0.9, 0.8, 0.7)


def first_stage(steps):
    lessons = load_mixture(LESSONS, needs_labels=False).without_markers().splits["train"]
    rows = [row for row in lessons if row.label != UNLABELLED]
    features = TfidfVectorizer(
        preprocessor=lambda text: normalise(text, steps).lower(),
        token_pattern=r"\w+|[^\w\s]",
        ngram_range=(1, 2),
        min_df=3,
        sublinear_tf=True,
    )
    model = make_pipeline(features, LogisticRegression(solver="liblinear"))
    return model.fit([row.text for row in rows], [row.label for row in rows])


def trial(linear, fast, corpus):
    """For each certainty: the share settled, and the change in macro-F1 and in ROC AUC."""
    rows = sample(load_corpus(corpus).without_markers().splits["validation"], 1200)
    texts, truth = [row.text for row in rows], [row.label for row in rows]
    cheap, full = linear.predict_proba(texts)[:, 1], np.nan_to_num(fast.scores(texts))
    alone = sarcasm_metrics(truth, full, fast.manifest.threshold)
    for certainty in CERTAINTIES:
        settled = np.maximum(cheap, 1 - cheap) >= certainty
        both = sarcasm_metrics(truth, np.where(settled, cheap, full), fast.manifest.threshold)
        yield settled.mean(), both.macro_f1 - alone.macro_f1, both.roc_auc - alone.roc_auc


if __name__ == "__main__":
    fast = deadpan.load()
    linear = first_stage(fast.manifest.normalisation)
    means = np.mean([list(trial(linear, fast, corpus)) for corpus in CORPORA], axis=0).round(4).tolist()
    for certainty, figures in zip(CERTAINTIES, means, strict=True):
        names = "settled", "macro_f1_change", "roc_auc_change"
        record("first_stage", f"from {certainty}", dict(zip(names, figures, strict=True)))
