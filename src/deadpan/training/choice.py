"""`--via auto`: rank the intermediate tasks cheaply, try the best few and none, and keep the winner."""

import math
import time
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np

from deadpan.corpora.catalogue import CATALOGUE, load_corpus
from deadpan.corpora.examples import SARCASTIC, Dataset
from deadpan.corpora.splits import sample
from deadpan.support.messages import say
from deadpan.training.checkpoints import Checkpoints
from deadpan.training.hardware import Hardware
from deadpan.training.learner import Learner
from deadpan.training.loop import merit
from deadpan.training.network.classifier import Classifier
from deadpan.training.recipe import Recipe
from deadpan.training.route import Route
from deadpan.training.transfer import classifiers
from deadpan.training.transferability import log_me

NO_TRANSFER = "none"
TASKS = ("emonet-sent", "emonet", "goemotions", "imdb")
FINALISTS = 3
# About 150,000 tokens, so that each task costs the same few minutes. A review counts up to where it is cut.
_CHARACTERS_OF_A_TASK, _MOST_OF_A_TEXT = 600_000, 1100
_VALIDATION_ROWS_OF_A_TASK = 100
_ROWS_TO_RANK_BY = 1000
_STEPS_TO_TIME = 4


@dataclass(frozen=True)
class Choice:
    route: Route
    record: dict[str, dict[str, Any]]  # for the manifest: how each candidate fared
    checkpoints: list[Checkpoints]  # of the finalists' last stages, which a stopped run needs


def tasks_to_hand() -> list[Dataset]:
    return [_shortened(load_corpus(name)) for name in TASKS if CATALOGUE[name].source.is_present()]


def choose(routes: dict[str, Route], plan: Recipe, hardware: Hardware, seed: int) -> Choice:
    say(_cost(routes, plan, hardware))
    record = {
        name: {"log_me": transferability(route, plan, hardware, seed)} for name, route in routes.items()
    }
    ranked = sorted(routes, key=lambda name: -record[name]["log_me"])
    say("Ranked by LogME: " + ", ".join(f"{name} {record[name]['log_me']:.3f}" for name in ranked))

    merits, checkpoints = {}, []
    for name in finalists(routes, ranked):
        say(f"Trying {name}")
        trained = routes[name].prepare(plan).train(hardware, seed)
        merits[name] = max(map(merit, trained.records[-1]["epochs"]))
        record[name]["validation_macro_f1"] = merits[name][0]
        checkpoints.append(trained.last_checkpoints)
    winner = max(merits, key=merits.__getitem__)
    scores = ", ".join(f"{name} {100 * macro_f1:.1f}" for name, (macro_f1, _) in merits.items())
    say(f"Keeping {winner}. Validation macro-F1: {scores}")
    return Choice(routes[winner], record, checkpoints)


def finalists(routes: dict[str, Route], ranked: list[str]) -> list[str]:
    """The ranking is too weak a guide to rule out what a run would do without it, so those come first."""
    direct = [name for name, route in routes.items() if len(route.stages) == 1]
    return list(dict.fromkeys(direct + ranked))[:FINALISTS]


def transferability(route: Route, plan: Recipe, hardware: Hardware, seed: int) -> float:
    """Of the encoder as it stands before the last stage, to the target's training rows."""
    prepared = route.prepare(plan)
    *tasks, target = prepared.stages
    if tasks:
        model = replace(prepared, stages=tasks).train(hardware, seed).model
    else:
        model = Classifier(prepared.start.encoder, prepared.plan.pooling, 2)
    rows = target.train[:_ROWS_TO_RANK_BY]
    features = Learner(model, target, hardware).features([row.in_context for row in rows])
    return log_me(features.double().numpy(), np.array([row.label == SARCASTIC for row in rows]))


def _shortened(task: Dataset) -> Dataset:
    rows = sample(task.splits["train"], None)
    totals = accumulate(min(len(row.text), _MOST_OF_A_TEXT) for row in rows)
    train = [row for row, total in zip(rows, totals, strict=True) if total <= _CHARACTERS_OF_A_TASK]
    validation = sample(task.splits["validation"], _VALIDATION_ROWS_OF_A_TASK)
    return replace(task, splits={"train": train, "validation": validation})


def _cost(routes: dict[str, Route], plan: Recipe, hardware: Hardware) -> str:
    """From a few steps on this machine. Reading a token takes about a third as long as learning from it."""
    prepared = routes[NO_TRANSFER].prepare(plan)
    [target] = prepared.stages
    [model] = classifiers(prepared.start, [target], prepared.plan, seed=0)
    learner, batches = Learner(model, target, hardware), target.batches(0, 0)
    learner.learn(batches[0], 0)  # the first step also sets up the optimiser
    started = time.monotonic()
    for batch in batches[:_STEPS_TO_TIME]:
        learner.learn(batch, 0)
    speed = sum(batch.tokens for batch in batches[:_STEPS_TO_TIME]) / (time.monotonic() - started)

    runs, epoch = min(FINALISTS, len(routes)), sum(batch.tokens for batch in batches)
    tasks = sum(len(route.stages) - 1 for route in routes.values())
    ranking = len(routes) * sum(len(row.in_context.ids) for row in target.train[:_ROWS_TO_RANK_BY]) / 3
    seconds = (runs * target.epochs * epoch * (1 + 1 / 12) + ranking) / speed
    once = math.ceil(tasks * _CHARACTERS_OF_A_TASK / 4 / speed / 60)
    return (
        f"Choosing among {', '.join(routes)}: about {math.ceil(seconds / 60)} min for {runs} runs on the data"
        + (f", and {once} min for the tasks unless they are in the cache" if tasks else "")
    )
