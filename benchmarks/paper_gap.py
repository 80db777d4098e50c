"""Why plain BERT is under the paper on SARCTwitter: python benchmarks/paper_gap.py

It trains as the `cpu` profile does, but on the one split that the paper's authors published.
"""

from dataclasses import replace

from recording import record

from deadpan.corpora.catalogue import load_corpus
from deadpan.evaluation.metrics import sarcasm_metrics
from deadpan.study.methods import fine_tune
from deadpan.study.profile import load_profile

if __name__ == "__main__":
    dataset, cpu = load_corpus("sarctwitter-authors"), load_profile("cpu")
    outcome = fine_tune("bert", [dataset], replace(cpu, bert={"stage": cpu.bert["corpus"]["sarctwitter"]}))
    truth = [row.label for row in dataset.splits["test"]]
    figures = {
        "validation_macro_f1": [round(epoch["validation_macro_f1"], 4) for epoch in outcome.fitted["epochs"]],
        "macro_f1": round(sarcasm_metrics(truth, outcome.scores, outcome.threshold).macro_f1, 4),
    }
    record("paper_gap", "cpu profile", figures)
