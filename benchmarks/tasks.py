"""Which other task helps, and whether LogME foresees it: python benchmarks/tasks.py [PATTERN...]

Every candidate of `--via auto` is ranked and then trained in full, on 400 rows of each of four corpora, and
judged on up to 600 other rows. Then SARCTwitter is trained with and without its sentiment labels beside it,
on five splits. All use MiniLM, as a base encoder would take eight times as long. Finished cells are skipped.
"""

import sys
from dataclasses import replace
from fnmatch import fnmatch
from functools import cache, partial

from recording import record, recorded
from scipy.stats import spearmanr

from deadpan.corpora.catalogue import load_corpus
from deadpan.corpora.splits import sample
from deadpan.evaluation.metrics import sarcasm_metrics
from deadpan.training.choice import NO_TRANSFER, tasks_to_hand, transferability
from deadpan.training.hardware import choose_hardware
from deadpan.training.learner import Learner
from deadpan.training.network.pretrained import load_pretrained
from deadpan.training.recipe import load_recipe
from deadpan.training.route import Route

TARGETS = ("sarctwitter", "isarcasmeval", "figlang-reddit", "ptacek")
START, DEFAULT = partial(load_pretrained, "sentence-transformers/all-MiniLM-L6-v2"), load_recipe("default")
tasks_to_hand = cache(tasks_to_hand)


def outcome(route, plan, rows):
    prepared, hardware = route.prepare(plan), choose_hardware()
    trained = prepared.train(hardware, seed=0)
    trained.last_checkpoints.discard()
    inputs = prepared.tokeniser.alone([row.text for row in rows])
    logits = Learner(trained.model, prepared.target, hardware).log_odds(inputs)
    metrics = sarcasm_metrics([row.label for row in rows], logits, 0.0)
    return {"macro_f1": round(metrics.macro_f1, 4), "roc_auc": round(metrics.roc_auc, 4)}


def ranking(corpus):
    """100 validation rows choose the epoch. The rest judge it, with the training rows that are spare."""
    target = load_corpus(corpus).without_contexts().without_markers()
    train, validation = (sample(target.splits[part], None) for part in ("train", "validation"))
    judging = (validation[100:] + train[400:])[:600]
    target = replace(target, splits={"train": train[:400], "validation": validation[:100]})
    routes = {NO_TRANSFER: Route(START, [[target]])}
    routes |= {task.name: Route(START, [[task], [target]]) for task in tasks_to_hand()}
    figures = {
        name: {"log_me": round(transferability(route, DEFAULT, choose_hardware(), 0), 4)}
        | outcome(route, DEFAULT, judging)
        for name, route in routes.items()
    }
    ranks = spearmanr(*([own[key] for own in figures.values()] for key in ("log_me", "roc_auc")))
    return figures | {"spearman": round(float(ranks.statistic), 2)}


def joint(split):
    target, sentiment = (load_corpus(f"{name}@{split}") for name in ("sarctwitter", "sarctwitter-sent"))
    stages = {"alone": [target], "joint": [target, sentiment]}
    return {
        name: outcome(Route(START, [stage]), DEFAULT, target.splits["test"]) for name, stage in stages.items()
    }


if __name__ == "__main__":
    cells = {f"ranking, {corpus}": partial(ranking, corpus) for corpus in TARGETS}
    cells |= {f"joint, split {split}": partial(joint, split) for split in range(5)}
    for cell, run in cells.items():
        if cell not in recorded("tasks") and any(fnmatch(cell, p) for p in sys.argv[1:] or ["*"]):
            record("tasks", cell, run())
