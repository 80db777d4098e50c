"""The time to reach the paper's 80.6 on Sarcasm V2: python benchmarks/time_to_target.py

deadpan takes one pass of the default recipe from `accurate`, over twice the rows each time, until validation
macro-F1 gets there. Only that last model sees the test rows. Trainer's time is worked out from its speed in
this run, and the tokens that our BERT had read by its best epoch. Neither side's time counts validation.
Finished runs are skipped.
"""

import os
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from recording import RESULTS, record, recorded
from training import trainer

from deadpan.corpora.catalogue import load_corpus
from deadpan.evaluation.metrics import sarcasm_metrics
from deadpan.study.grid import Cell
from deadpan.study.records import read_records
from deadpan.training.hardware import choose_hardware
from deadpan.training.learner import Learner
from deadpan.training.loop import merit
from deadpan.training.network.trained import find_trained, load_trained
from deadpan.training.recipe import changed, load_recipe
from deadpan.training.route import Route

TARGET, BERT = 0.806, Cell("sarcasm-v2", "bert", 0)
ROWS = (1174, 2348, 4696)  # a quarter, half and all of them


def one_pass(rows, max_tokens):
    dataset = load_corpus(BERT.data).without_contexts()
    stage = {"epochs": 1, "min_steps": 0, "train_rows": rows, "validation_rows": 16, "max_tokens": max_tokens}
    plan = changed(load_recipe("default"), {"stage": stage}, Path(__file__))
    hardware, started = choose_hardware(), time.perf_counter()
    prepared = Route(partial(load_trained, find_trained("accurate")), [[dataset]]).prepare(plan)
    # In an empty cache, as a stopped run would otherwise resume and be timed in part.
    with TemporaryDirectory() as cache, patch.dict(os.environ, DEADPAN_CACHE=cache):
        trained = prepared.train(hardware, seed=0)
        seconds = round(time.perf_counter() - started)

    def macro_f1(split):
        texts, truth = [r.text for r in dataset.splits[split]], [r.label for r in dataset.splits[split]]
        log_odds = Learner(trained.model, prepared.target, hardware).log_odds(prepared.tokeniser.alone(texts))
        return round(sarcasm_metrics(truth, log_odds, 0.0).macro_f1, 4)

    figures = {"seconds": seconds, "validation_macro_f1": macro_f1("validation")}
    return figures | ({"macro_f1": macro_f1("test")} if figures["validation_macro_f1"] >= TARGET else {})


def trainers_time(bert):
    epochs = bert.fitted["epochs"]
    tokens = (epochs.index(max(epochs, key=merit)) + 1) * bert.fitted["train_tokens"]
    speed = trainer(BERT.corpus, grouped=False)
    return {"tokens": tokens, "tokens a second": speed, "seconds": round(tokens / speed)}


def once(name, measure, *arguments):
    if name not in recorded("time_to_target"):
        record("time_to_target", name, measure(*arguments))
    return recorded("time_to_target")[name]


if __name__ == "__main__":
    [bert] = [stored for stored in read_records(RESULTS / "cpu") if stored.cell == BERT]
    once("Trainer", trainers_time, bert)
    for rows in ROWS:
        if "macro_f1" in once(f"{rows} rows", one_pass, rows, bert.settings[f"{BERT.corpus} max_tokens"]):
            break
