"""Rebuild the shipped models and their cards: python recipes/shipped/build.py [--cards] [accurate] [fast]

It needs every corpus under $DEADPAN_DATA, and goes on from where it was stopped. The whole models, with
their float32 weights, are kept in models/, and one that is already there is not trained again.
With --cards, the shipped weights stay as they are, and are only measured again.
"""

import argparse
import shutil
import tomllib
from dataclasses import replace
from pathlib import Path

from findings import findings
from trial import Trial, rows_of

import deadpan
from deadpan.detector.loading import SHIPPED_MODELS
from deadpan.detector.manifest import (
    CARD_FILE,
    GRAPH_FILE,
    MANIFEST_FILE,
    SEEN_FILE,
    TOKENIZER_FILE,
    Manifest,
)
from deadpan.detector.prevalence import CUTS, ErrorRates, measure_kinds
from deadpan.text.normalise import LEVELLING, STEPS
from deadpan.training.export.card import write_card
from deadpan.training.export.hollow import write_hollow

HERE = Path(__file__).parent
TRAINED = HERE.parent.parent / "models"
BASE_RATE = 0.3  # on validation data, this comes nearest to both 2% false alarms on praise and 55% recall
# `fast` scores reviews so low that only a lower cut tells its sarcastic validation ones from the rest.
SHARE_CUTS = {"accurate": CUTS, "fast": (0.15, *CUTS[1:])}


def trained(name: str) -> Path:
    folder = TRAINED / name
    if folder.exists():
        return folder
    options = {"recipe": HERE / f"{name}.toml", "context_column": "context", "out": folder}
    if name == "accurate":
        deadpan.train(HERE / "mixture.toml", **options)
    elif name == "draft":
        deadpan.distill(trained("accurate"), HERE / "lessons.toml", **options)
    else:
        deadpan.distill("accurate", HERE / "revision.toml", from_model=trained("draft"), **options)
    return folder


def ship(name: str) -> None:
    whole, shipped = trained(name), SHIPPED_MODELS / name
    shipped.mkdir(exist_ok=True)
    if name == "accurate":
        write_hollow(whole, shipped)
    else:
        for file in (MANIFEST_FILE, GRAPH_FILE, TOKENIZER_FILE, SEEN_FILE):
            shutil.copyfile(whole / file, shipped / file)


def finish(name: str) -> None:
    shipped = SHIPPED_MODELS / name
    manifest = Manifest.read(shipped).adjusted(base_rate=BASE_RATE)
    # Training swapped identities at random, so a levelled text is like those that the model learnt from.
    steps = [step for step in STEPS if step in (*manifest.normalisation, LEVELLING)]
    (shipped / MANIFEST_FILE).write_text(replace(manifest, normalisation=steps).to_json(), "utf-8")

    trial = Trial(deadpan.load(name))
    manifest = replace(trial.detector.manifest, error_rates=error_rates(trial, SHARE_CUTS[name]))
    trial.detector.manifest = manifest
    (shipped / MANIFEST_FILE).write_text(manifest.to_json(), "utf-8")
    (shipped / CARD_FILE).write_text(write_card(name, manifest, *findings(trial)), "utf-8")


def error_rates(trial: Trial, scores: tuple[float, ...]) -> ErrorRates:
    """For each corpus on its own, where training measured them on the mixture as a whole."""
    cuts, kinds = trial.detector.manifest.logits_at(scores), []
    for corpus in tomllib.loads((HERE / "mixture.toml").read_text()):
        kinds += measure_kinds(
            corpus, rows_of(corpus, "validation"), trial.logits(corpus, "validation"), cuts
        )
    return ErrorRates(cuts, kinds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["accurate", "fast"])
    parser.add_argument("--cards", action="store_true")
    arguments = parser.parse_args()
    for model in arguments.models:
        if not arguments.cards:
            ship(model)
        finish(model)
