"""Rebuild the shipped `fast` model and its card: python recipes/fast/build.py

It needs every corpus under $DEADPAN_DATA. Training is skipped if models/fast is already there.
"""

import shutil
from pathlib import Path

import deadpan
from deadpan.cli import app
from deadpan.detector.loading import SHIPPED_MODELS
from deadpan.detector.manifest import CARD_FILE, GRAPH_FILE, MANIFEST_FILE, TOKENIZER_FILE
from deadpan.training.export.card import markdown_table, write_card

HERE = Path(__file__).parent
TRAINED, SHIPPED = HERE.parent.parent / "models" / "fast", SHIPPED_MODELS / "fast"
SARCASM_TESTS = [
    ("isarcasmeval", None), ("sarc", None), ("sarc", "context"), ("figlang-twitter", "context"),
    ("figlang-reddit", "context"), ("ptacek", None), ("amazon-reviews", None),
    ("sarcasm-v2", None), ("sarctwitter-clean", None),
]  # fmt: skip
SINCERE_TESTS = ["clinc", "imdb-praise", "goemotions-praise", "headlines-plain"]


def test_section(detector: deadpan.Detector) -> str:
    sarcasm = []
    for corpus, context in SARCASM_TESTS:
        report = deadpan.evaluate(detector, corpus, context_column=context)
        shares = (report.macro_f1, report.sarcastic_f1, report.precision, report.recall)
        name = report.data + (", with parent" if context else "")
        sarcasm.append(
            (name, f"{report.rows:,}", *(f"{100 * s:.1f}" for s in shares), f"{report.roc_auc:.3f}")
        )
    sincere = [deadpan.evaluate(detector, corpus) for corpus in SINCERE_TESTS]
    return "\n\n".join(
        [
            "## Tests",
            "`deadpan evaluate CORPUS`, at the shipped threshold. No test split chose anything, and the "
            "model saw no part of `sarcasm-v2` (GEN) or `sarctwitter`.",
            markdown_table(
                ("Corpus", "Rows", "Macro-F1", "Sarcastic F1", "Precision", "Recall", "AUC"), sarcasm
            ),
            markdown_table(
                ("Sincere texts", "Rows", "Flagged"),
                [(r.data, f"{r.rows:,}", f"{r.flagged:.1%}") for r in sincere],
            ),
        ]
    )


if __name__ == "__main__":
    if not TRAINED.exists():
        options = ["--recipe", HERE / "fast.toml", "--context-column", "context", "-o", TRAINED]
        app(["train", str(HERE / "mixture.toml"), *map(str, options)], standalone_mode=False)
    SHIPPED.mkdir(parents=True, exist_ok=True)
    for name in (MANIFEST_FILE, GRAPH_FILE, TOKENIZER_FILE):  # the float32 weights stay behind
        shutil.copyfile(TRAINED / name, SHIPPED / name)
    detector = deadpan.load("fast")
    (SHIPPED / CARD_FILE).write_text(
        f"{write_card('fast', detector.manifest)}\n{test_section(detector)}\n", "utf-8"
    )
