"""One step of learning, and reading a model's answers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from deadpan.corpora.examples import UNLABELLED
from deadpan.detector.tokens import Tokens
from deadpan.support.errors import DeadpanError
from deadpan.support.messages import say
from deadpan.training import team
from deadpan.training.hardware import Hardware
from deadpan.training.network.base import TEXTS_PER_READING, Network
from deadpan.training.stage import Batch, Stage

_OPTIMISERS: dict[str, Any] = {
    "adagrad": torch.optim.Adagrad,
    "adam": torch.optim.Adam,
    "adamw": torch.optim.AdamW,
}
# Narrower encoders want higher rates: 4e-5 for a base one, and twice that for MiniLM.
_RATE_TIMES_WIDTH = 4e-5 * 768
_WARM_UP = 0.1  # of the linear schedule's steps
_MOST_REMEMBERED = 250_000_000  # numbers, which take a gigabyte


class Learner:
    def __init__(self, model: Network, stage: Stage, hardware: Hardware) -> None:
        self.model = model.to(hardware.device)
        self._settings = settings = stage.settings
        self._hardware = hardware
        self.peak_rate = settings.learning_rate or _RATE_TIMES_WIDTH / model.head.in_features
        self._total_steps = stage.epochs * stage.steps_per_epoch

        self._weights = list(model.trainable_weights().values())
        groups = [
            {"params": [w for w in self._weights if w.ndim > 1], "weight_decay": settings.weight_decay},
            {"params": [w for w in self._weights if w.ndim == 1], "weight_decay": 0.0},  # biases and norms
        ]
        fused = hardware.device == "cpu" or settings.optimiser != "adagrad"
        self.optimiser = _OPTIMISERS[settings.optimiser](groups, lr=self.peak_rate, fused=fused)

        self._class_weights = [_class_weights(task).to(hardware.device) for task in (stage, *stage.beside)]

    def learn(self, batch: Batch, step: int) -> float:
        """Update the weights on one batch, and return the loss of the stage's own task."""
        self.model.train(self._settings.dropout)
        losses = [self._backward(part, task) for task, part in enumerate((batch, *batch.beside))]
        loss = team.add_up(losses[0], self._weights)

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
        return loss

    @contextmanager
    def remembering(self, stage: Stage) -> Iterator[None]:
        """Keep what the fixed part makes of the stage's texts, where that saves work and fits in memory."""
        inputs = stage.inputs() if self.model.fixed_width else []
        numbers = sum(len(tokens.ids) for tokens in inputs) * self.model.fixed_width
        with ExitStack() as stack:
            if 0 < numbers <= _MOST_REMEMBERED and stage.epochs > team.size():  # each process reads them all
                say(f"{stage.dataset.name}: reading the texts through the frozen layers, once for all epochs")
                with torch.no_grad(), self._hardware.autocast():
                    stack.enter_context(self.model.remembering(inputs))
            yield

    def logits(self, inputs: Sequence[Tokens]) -> Tensor:
        return self._read(self.model, inputs)

    def log_odds(self, inputs: Sequence[Tokens]) -> NDArray[np.float64]:
        """Of sarcasm, where that is the task."""
        return self.logits(inputs).diff()[:, 0].double().numpy()

    def features(self, inputs: Sequence[Tokens]) -> Tensor:
        return self._read(self.model.features, inputs)

    def _backward(self, batch: Batch, task: int) -> Tensor:
        """Add this process's part of the gradient of the batch's loss."""
        device, inputs = self._hardware.device, team.own_part(batch.inputs)
        if not inputs:
            return torch.zeros((), device=device)
        with self._hardware.autocast():
            logits = self.model(inputs, task)
        targets = torch.tensor(team.own_part(batch.targets), device=device)
        # A plain mean: dividing by the batch's own weights would undo much of the balancing.
        loss = functional.cross_entropy(logits, targets, self._class_weights[task], reduction="sum") / len(
            batch.inputs
        )
        loss.backward()
        return loss

    def _read(self, function: Callable[[Sequence[Tokens]], Tensor], inputs: Sequence[Tokens]) -> Tensor:
        self.model.eval()
        own, size = team.own_part(inputs), TEXTS_PER_READING
        with torch.no_grad(), self._hardware.autocast():
            rows = [function(own[i : i + size]).cpu() for i in range(0, len(own), size)]
        return torch.cat([block for part in team.all_parts(rows) for block in part])

    def _learning_rate(self, step: int) -> float:
        if self._settings.schedule == "constant":
            return self.peak_rate
        done = (step + 0.5) / self._total_steps
        return self.peak_rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))


def _class_weights(stage: Stage) -> Tensor:
    labels = [row.label for row in stage.train if row.label != UNLABELLED]
    if not (stage.settings.balance_classes and labels):
        return torch.ones(len(stage.dataset.labels))
    counts = torch.tensor(labels).bincount(minlength=len(stage.dataset.labels))
    return counts.sum() / len(counts) / counts.clamp(min=1)
