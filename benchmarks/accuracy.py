"""Test macro-F1 of `deadpan train` with the default recipe: python benchmarks/accuracy.py [NAME...]

Neither corpus had a part in choosing that recipe.
"""

import sys
import tempfile
from pathlib import Path
from statistics import mean

from recording import record

import deadpan

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
# Corpus, encoder in place of the recipe's, number of splits.
RUNS = {
    "sarctwitter, MiniLM": ("sarctwitter", MINILM, 5),
    "sarctwitter, default": ("sarctwitter", None, 1),
    "sarcasm-v2, default": ("sarcasm-v2", None, 1),
}


def trial(corpus: str, encoder: str | None) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as scratch:
        detector = deadpan.train(corpus, encoder=encoder, via="none", out=Path(scratch, "model"))
    macro_f1 = deadpan.evaluate(detector, corpus).macro_f1
    return {"macro_f1": round(macro_f1, 4), "precision": detector.manifest.precision}


if __name__ == "__main__":
    for name in sys.argv[1:] or RUNS:
        corpus, encoder, splits = RUNS[name]
        trials = [trial(f"{corpus}@{seed}", encoder) for seed in range(splits)]
        record(
            "accuracy", name, {"macro_f1": round(mean(t["macro_f1"] for t in trials), 4), "splits": trials}
        )
