"""Compare mixtures and normalisations for the shipped models, with short MiniLM runs on validation data.

python benchmarks/mixtures.py [CANDIDATE...]
"""

import sys
import tempfile
import tomllib
from pathlib import Path

from recording import record

import deadpan

MIXTURE = tomllib.loads((Path(__file__).parent.parent / "recipes/shipped/mixture.toml").read_text())
RANKED = [
    "isarcasmeval",
    "figlang-reddit",
    "figlang-twitter",
    "sarcasm-v2-rq",
    "sarcasm-v2-hyp",
    "amazon-reviews",
]
SINCERE = ["clinc", "imdb-praise", "goemotions-praise", "emonet-joy", "goemotions-complaints"]
BASE = {"emonet-joy": {"train": 3000, "validation": 80}}
FEWER_SINCERE = dict.fromkeys(["imdb-complaints", "amazon-sentences", "goemotions-complaints", "emonet-joy"])
# Each has changes to the mixture (None leaves a corpus out), and whether to even the style and vary texts.
CANDIDATES = {
    "base": (BASE, True),
    "texts as published": (BASE, False),
    "fewer sincere corpora": (BASE | FEWER_SINCERE, True),
    "half the Reddit": (BASE | {"sarc": {"train": 50000, "validation": 1800}}, True),
}
RECIPE = """
encoder = "sentence-transformers/all-MiniLM-L6-v2"
max_tokens = 128
threshold = "half"
even_style = {even}
[stage]
learning_rate = 1.5e-4
batch_size = 32
epochs = 1
balance_classes = false
frozen_share = 0
context_dropout = 0.4
whole_texts = true
variations = {variations}
train_rows = 20000
validation_rows = 1000
"""


def measure(changes, even):
    with tempfile.TemporaryDirectory() as name:
        mixture, recipe = Path(name, "mixture.toml"), Path(name, "recipe.toml")
        parts = {corpus: rows for corpus, rows in (MIXTURE | changes).items() if rows}
        mixture.write_text("".join(f"{c}.{key} = {n}\n" for c in parts for key, n in parts[c].items()))
        recipe.write_text(RECIPE.format(even=str(even).lower(), variations=int(even)))
        model = deadpan.train(mixture, recipe=recipe, context_column="context", out=Path(name, "model"))
    reports = {corpus: deadpan.evaluate(model, corpus, split="validation") for corpus in RANKED + SINCERE}
    return {
        "roc_auc": {corpus: round(reports[corpus].roc_auc, 3) for corpus in RANKED},
        "recall_on_reddit": round(reports["figlang-reddit"].recall, 3),
        "flagged": {corpus: round(reports[corpus].flagged, 3) for corpus in SINCERE},
    }


if __name__ == "__main__":
    for candidate in sys.argv[1:] or CANDIDATES:
        record("mixtures", candidate, measure(*CANDIDATES[candidate]))
