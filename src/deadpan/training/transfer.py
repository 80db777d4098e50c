"""The paper's method: fine-tune on each task in turn, with a fresh head each time."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import torch

from deadpan.corpora.examples import SARCASM_LABELS
from deadpan.support.messages import say
from deadpan.training.checkpoints import Checkpoints, digest_of
from deadpan.training.hardware import Hardware
from deadpan.training.learner import Learner
from deadpan.training.loop import run_stage
from deadpan.training.network.classifier import Classifier, new_adapter
from deadpan.training.network.pretrained import Pretrained
from deadpan.training.recipe import Recipe
from deadpan.training.stage import Stage

# Raise this when the same inputs would train to other weights, so that no stale stage is reused.
_LOOP_VERSION = 4


@dataclass(frozen=True)
class Trained:
    model: Classifier
    adapter: dict[str, torch.Tensor]  # already merged into the model; empty if the recipe has none
    records: list[dict[str, Any]]  # one a stage, for the manifest
    last_checkpoints: Checkpoints


def transfer(
    pretrained: Pretrained, stages: list[Stage], plan: Recipe, hardware: Hardware, seed: int
) -> Trained:
    key = digest_of(_LOOP_VERSION, pretrained.digest(), plan.pooling, str(hardware), seed)
    if plan.adapter_rank:
        key = digest_of(key, plan.adapter_rank, stages[-1].settings.frozen_share)
    records: list[dict[str, Any]] = []
    for stage, model in zip(stages, classifiers(pretrained, stages, plan, seed), strict=True):
        # Each key covers the one before, so it stands for everything that shaped the weights.
        for task in (stage, *stage.beside):
            key = digest_of(
                key, asdict(task.settings), task.dataset.labels, task.train, task.validation, task is stage
            )
        checkpoints = Checkpoints(key)
        with checkpoints.exclusively():
            if result := checkpoints.result():
                say(f"{stage.dataset.name}: reusing the finished stage")
                model.load_state_dict(result["weights"], strict=False)
            else:
                say(f"{stage.dataset.name}: training on {len(stage.train):,} rows ({hardware})")
                epochs = run_stage(Learner(model, stage, hardware), stage, checkpoints, seed)
                result = {"weights": model.trainable_weights(), "epochs": epochs}
                checkpoints.finish(result)
        records.append(_record(stage, hardware, result["epochs"]))
    return Trained(model.cpu().eval(), model.merge_adapter(), records, checkpoints)


def classifiers(pretrained: Pretrained, stages: list[Stage], plan: Recipe, seed: int) -> Iterator[Classifier]:
    """One for each stage as its turn comes, all on the same encoder and adapter."""
    torch.manual_seed(seed)
    last_share = stages[-1].settings.frozen_share
    adapter = new_adapter(pretrained.encoder, plan.adapter_rank, last_share) if plan.adapter_rank else None
    for place, stage in enumerate(stages):
        torch.manual_seed(seed + place)
        model = Classifier(
            pretrained.encoder, plan.pooling, len(stage.dataset.labels), adapter, stage.classes_beside
        )
        if pretrained.training and len(stages) == 1 and stage.dataset.labels == SARCASM_LABELS:
            model.head.load_state_dict(pretrained.training.head)  # it goes on with the task that it knows
        share = last_share if adapter else stage.settings.frozen_share
        model.freeze(embeddings=stage.settings.freeze_embeddings, share=share)
        yield model


def _record(stage: Stage, hardware: Hardware, epochs: list[dict[str, float]]) -> dict[str, Any]:
    return {
        "data": " + ".join(task.dataset.name for task in (stage, *stage.beside)),
        "corpora": [name for task in (stage, *stage.beside) for name in task.dataset.corpora],
        "labels": list(stage.dataset.labels),
        "train_rows": len(stage.train),
        "validation_rows": len(stage.validation),
        "data_sha256": stage.data_sha256,
        "settings": asdict(stage.settings),
        "hardware": str(hardware),
        "epochs": epochs,
    }
