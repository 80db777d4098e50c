"""Compare candidates for the default recipe on validation data: python benchmarks/recipes.py [NAME...]

Each is trained on 1,000 rows of three corpora, about what a team labels for itself. Sarcasm V2 GEN and
SARCTwitter take no part, so that they can still judge the winner. That leaves one corpus whose sarcasm
`accurate` has not seen, for the candidates that start from it. Finished candidates are skipped.
"""

import sys
from dataclasses import asdict, replace
from functools import partial
from statistics import mean

from recording import record, recorded

from deadpan.corpora.catalogue import load_corpus
from deadpan.evaluation.metrics import sarcasm_metrics
from deadpan.training.hardware import choose_hardware
from deadpan.training.learner import Learner
from deadpan.training.network.pretrained import load_pretrained
from deadpan.training.network.trained import find_trained, load_trained
from deadpan.training.recipe import Settings, load_recipe
from deadpan.training.route import Route

CORPORA = ("isarcasmeval", "figlang-reddit", "figlang-twitter")
COMMON = Settings(
    optimiser="adamw",
    learning_rate=4e-5,
    schedule="linear",
    weight_decay=0.01,
    batch_size=16,
    epochs=3,
    patience=3,
    clip_norm=1.0,
    max_tokens=256,
    balance_classes=True,
    freeze_embeddings=True,
    frozen_share=0.33,
    train_rows=1000,
    validation_rows=1000,
)
ROBERTA, MINILM = "FacebookAI/roberta-base", "sentence-transformers/all-MiniLM-L6-v2"
SHORTER = {"learning_rate": 6e-5, "epochs": 2}
CANDIDATES = {
    "roberta, cls, 4 frozen, 4e-5": (ROBERTA, "cls", {}),
    "roberta, cls, 4 frozen, 2e-5": (ROBERTA, "cls", {"learning_rate": 2e-5}),
    "roberta, mean, 4 frozen, 4e-5": (ROBERTA, "mean", {}),
    "roberta, mean, 4 frozen, 1e-4": (ROBERTA, "mean", {"learning_rate": 1e-4}),
    "roberta, mean, 0 frozen, 3e-5": (ROBERTA, "mean", {"learning_rate": 3e-5, "frozen_share": 0}),
    "bert, mean, 4 frozen, 4e-5": ("google-bert/bert-base-uncased", "mean", {}),
    "modernbert, mean, 7 frozen, 8e-5": ("answerdotai/ModernBERT-base", "mean", {"learning_rate": 8e-5}),
    "minilm, mean, 0 frozen, 1e-4": (MINILM, "mean", {"learning_rate": 1e-4, "frozen_share": 0}),
    "minilm, mean, 2 frozen, 8e-5": (MINILM, "mean", {"learning_rate": 8e-5}),
    "minilm, cls, 2 frozen, 8e-5": (MINILM, "cls", {"learning_rate": 8e-5}),
    "accurate, 4 frozen, 4e-5": ("accurate", "cls", {}),
    "accurate, 6 frozen, 6e-5, 2 epochs": ("accurate", "cls", SHORTER | {"frozen_share": 0.5}),
    "accurate, 8 frozen, 6e-5, 2 epochs": ("accurate", "cls", SHORTER | {"frozen_share": 0.67}),
}


def trial(corpus: str, encoder: str, pooling: str, changes: dict) -> dict[str, float]:
    start = partial(load_pretrained, encoder)
    if encoder == "accurate":
        start = partial(load_trained, find_trained(encoder))
    plan = replace(load_recipe("default"), pooling=pooling, stage=asdict(COMMON) | changes)
    prepared = Route(start, [[load_corpus(corpus).without_contexts()]]).prepare(plan)
    stage, hardware = prepared.target, choose_hardware()
    trained = prepared.train(hardware, seed=0)
    logits = Learner(trained.model, stage, hardware).log_odds([row.alone for row in stage.validation])
    trained.last_checkpoints.discard()
    metrics = sarcasm_metrics([row.label for row in stage.validation], logits, 0.0)
    return {"macro_f1": metrics.macro_f1, "roc_auc": metrics.roc_auc}


if __name__ == "__main__":
    for name in sys.argv[1:] or CANDIDATES:
        if name not in recorded("recipes"):
            corpora = ("headlines",) if name.startswith("accurate") else CORPORA
            trials = {corpus: trial(corpus, *CANDIDATES[name]) for corpus in corpora}
            trials["mean"] = {key: mean(t[key] for t in trials.values()) for key in trials[corpora[0]]}
            record("recipes", name, {c: {k: round(v, 4) for k, v in t.items()} for c, t in trials.items()})
