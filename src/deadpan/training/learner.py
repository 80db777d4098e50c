"""One step of learning, and reading a model's answers."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from deadpan.corpora.examples import UNLABELLED
from deadpan.detector.tokens import Tokens
from deadpan.support.errors import DeadpanError
from deadpan.training.hardware import Hardware
from deadpan.training.network.classifier import Classifier
from deadpan.training.stage import Batch, Stage

_OPTIMISERS: dict[str, Any] = {
    "adagrad": torch.optim.Adagrad,
    "adam": torch.optim.Adam,
    "adamw": torch.optim.AdamW,
}
# Narrower encoders want higher rates: 4e-5 for a base one, and twice that for MiniLM.
_RATE_TIMES_WIDTH = 4e-5 * 768
_WARM_UP = 0.1  # of the linear schedule's steps
_TEXTS_PER_READING = 32


class Learner:
    def __init__(self, model: Classifier, stage: Stage, hardware: Hardware) -> None:
        self.model = model.to(hardware.device)
        self._settings = settings = stage.settings
        self._hardware = hardware
        self._peak_rate = settings.learning_rate or _RATE_TIMES_WIDTH / model.head.in_features
        self._total_steps = stage.epochs * stage.steps_per_epoch

        self._weights = list(model.trainable_weights().values())
        groups = [
            {"params": [w for w in self._weights if w.ndim > 1], "weight_decay": settings.weight_decay},
            {"params": [w for w in self._weights if w.ndim == 1], "weight_decay": 0.0},  # biases and norms
        ]
        fused = hardware.device == "cpu" or settings.optimiser != "adagrad"
        self.optimiser = _OPTIMISERS[settings.optimiser](groups, lr=self._peak_rate, fused=fused)

        labels = [row.label for row in stage.train if row.label != UNLABELLED]
        counts = torch.tensor(labels, dtype=torch.long).bincount(minlength=model.head.out_features)
        balanced = counts.sum() / len(counts) / counts.clamp(min=1)
        self._class_weights = (
            balanced if settings.balance_classes and labels else torch.ones(len(counts))
        ).to(hardware.device)

    def learn(self, batch: Batch, step: int) -> float:
        """Update the weights on one batch, and return its loss."""
        self.model.train(self._settings.dropout)
        targets = torch.tensor(batch.targets, device=self._hardware.device)
        with self._hardware.autocast():
            logits = self.model(batch.inputs)
        # A plain mean: dividing by the batch's own weights would undo much of the balancing.
        loss = functional.cross_entropy(logits, targets, self._class_weights, reduction="none").mean()
        loss.backward()

        norm = torch.nn.utils.get_total_norm([w.grad for w in self._weights if w.grad is not None])
        if not norm.isfinite():
            raise DeadpanError(
                "Training diverged, so no model was written; lower the recipe's learning_rate."
            )
        if norm > self._settings.clip_norm:  # clip_grad_norm_ would rewrite every gradient regardless
            torch.nn.utils.clip_grads_with_norm_(self._weights, self._settings.clip_norm, norm)
        for group in self.optimiser.param_groups:
            group["lr"] = self._learning_rate(step)
        self.optimiser.step()
        self.optimiser.zero_grad()
        return loss.item()

    def logits(self, inputs: Sequence[Tokens]) -> Tensor:
        self.model.eval()
        size = _TEXTS_PER_READING
        with torch.no_grad(), self._hardware.autocast():
            return torch.cat([self.model(inputs[i : i + size]) for i in range(0, len(inputs), size)]).cpu()

    def _learning_rate(self, step: int) -> float:
        if self._settings.schedule == "constant":
            return self._peak_rate
        done = (step + 0.5) / self._total_steps
        return self._peak_rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
