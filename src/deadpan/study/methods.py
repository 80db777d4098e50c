"""How each kind of model is trained on a cell's data, and scores its test rows."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import torch

from deadpan.baselines.embeddings import EMBEDDINGS
from deadpan.baselines.networks import NETWORKS
from deadpan.baselines.svm import counted_features, fit_svm, vector_features
from deadpan.corpora.examples import SARCASM_LABELS, SARCASTIC, SPLITS, Dataset
from deadpan.detector import load
from deadpan.detector.detector import sigmoid
from deadpan.detector.tokens import Tokeniser
from deadpan.evaluation.metrics import Floats
from deadpan.study.grid import MODELS
from deadpan.study.profile import Profile
from deadpan.training.checkpoints import Checkpoints, digest_of
from deadpan.training.export.calibration import fit_calibration, place_threshold
from deadpan.training.hardware import choose_hardware
from deadpan.training.learner import Learner
from deadpan.training.loop import merit, run_stage
from deadpan.training.network.pretrained import load_pretrained
from deadpan.training.network.trained import find_trained, load_trained
from deadpan.training.recipe import Recipe, ThresholdRule
from deadpan.training.route import Route
from deadpan.training.stage import Stage

SEED = 0  # the same for every split, so that all of them share one run of each intermediate task


@dataclass(frozen=True)
class Outcome:
    seconds: float  # of training on the last corpus, at every rate tried
    fitted: dict[str, Any] = field(default_factory=dict)
    scores: Floats | None = None  # none for an intermediate task
    threshold: float = 0.0


@dataclass(frozen=True)
class Fit:
    learner: Learner
    stage: Stage
    tokeniser: Tokeniser
    plan: Recipe
    epochs: list[dict[str, float]]


def fine_tune(name: str, datasets: list[Dataset], profile: Profile) -> Outcome:
    """Each stage's rate is chosen in turn. A finished intermediate stage comes from the cache."""
    model = MODELS[name]
    plan = profile.recipe(model.method)
    hardware = choose_hardware(plan.bfloat16)
    start = partial(load_trained, find_trained(model.start)) if model.start else None

    def fit(stages: list[Dataset], plan: Recipe) -> Fit:
        route = Route(start or partial(load_pretrained, plan.encoder), [[dataset] for dataset in stages])
        prepared = route.prepare(plan)
        trained = prepared.train(hardware, SEED)
        if stages[-1].labels == SARCASM_LABELS:
            trained.last_checkpoints.discard()
        learner = Learner(trained.model, prepared.target, hardware)
        return Fit(learner, prepared.target, prepared.tokeniser, plan, trained.records[-1]["epochs"])

    for count, dataset in enumerate(datasets, 1):
        best, seconds = _tuned(partial(fit, datasets[:count]), plan, dataset, profile.rates_for(model.method))
        plan = best.plan
    return _outcome(best, datasets[-1], plan.threshold, seconds)


def train_network(name: str, datasets: list[Dataset], profile: Profile) -> Outcome:
    [dataset], kind, plan = datasets, MODELS[name].embeddings, profile.recipe("networks")
    hardware, source = choose_hardware(allow_bfloat16=False), profile.source_of(kind)
    texts = (row.text for rows in dataset.splits.values() for row in rows)
    embeddings = EMBEDDINGS[kind](source, texts, hardware.device)

    def fit(plan: Recipe) -> Fit:
        settings = plan.settings(dataset.name, is_target=True)
        tokeniser = Tokeniser(embeddings.tokenizer_json, [], settings.max_tokens)
        stage = Stage.prepare(dataset, settings, tokeniser)
        torch.manual_seed(SEED)
        learner = Learner(NETWORKS[name.partition("-")[0]](embeddings), stage, hardware)
        checkpoints = Checkpoints(digest_of(name, source, repr(settings), stage.data_sha256))
        with checkpoints.exclusively():
            epochs = run_stage(learner, stage, checkpoints, SEED)
        checkpoints.discard()
        return Fit(learner, stage, tokeniser, plan, epochs)

    best, seconds = _tuned(fit, plan, dataset, profile.rate_factors)
    return _outcome(best, dataset, plan.threshold, seconds)


def train_svm(name: str, datasets: list[Dataset], profile: Profile) -> Outcome:
    parts, started = [datasets[0].splits[part] for part in SPLITS], time.monotonic()
    texts, labels = [[r.text for r in rows] for rows in parts], [[r.label for r in rows] for rows in parts]
    if kind := MODELS[name].embeddings:
        train, validation, test = vector_features(profile.source_of(kind), texts)
    else:
        train, validation, test = counted_features(name, texts)
    svm = fit_svm(train, labels[0], validation, labels[1])
    return Outcome(time.monotonic() - started, {"cost": svm.C}, svm.decision_function(test))


def run_shipped(name: str, datasets: list[Dataset], profile: Profile) -> Outcome:
    """Without authors' markers, which a detector would take at their word."""
    detector, rows = load(name), datasets[0].without_markers().splits["test"]
    scores = np.nan_to_num(detector.scores([row.text for row in rows]))  # an unscored row is not flagged
    return Outcome(0, {"fingerprint": detector.fingerprint}, scores, detector.manifest.threshold)


METHODS = {
    "bert": fine_tune,
    "default": fine_tune,
    "networks": train_network,
    "svm": train_svm,
    "shipped": run_shipped,
}


def _tuned(
    fit: Callable[[Recipe], Fit], plan: Recipe, dataset: Dataset, factors: list[float]
) -> tuple[Fit, float]:
    started = time.monotonic()
    fits = (fit(plan.with_rate_times(factor, dataset.name)) for factor in factors)
    best = max(fits, key=lambda fit: max(map(merit, fit.epochs)))
    return best, time.monotonic() - started


def _outcome(fit: Fit, dataset: Dataset, rule: ThresholdRule, seconds: float) -> Outcome:
    fitted = {
        "learning_rate": fit.learner.peak_rate,
        "train_rows": len(fit.stage.train),
        "train_tokens": sum(len(row.in_context.ids) for row in fit.stage.train),
        "steps_per_epoch": fit.stage.steps_per_epoch,
        "epochs": fit.epochs,
    }
    if dataset.labels != SARCASM_LABELS:
        return Outcome(seconds, fitted)

    test = fit.learner.log_odds(fit.tokeniser.alone([row.text for row in dataset.splits["test"]]))
    if rule == "argmax":
        return Outcome(seconds, fitted, sigmoid(test), 0.5)
    validation = fit.learner.log_odds([row.in_context for row in fit.stage.validation])
    truth = np.array([row.label == SARCASTIC for row in fit.stage.validation])
    slope, intercept = fit_calibration(validation, truth)
    threshold = place_threshold(rule, validation, slope, intercept)
    return Outcome(seconds, fitted, sigmoid(slope * test + intercept), threshold)
