"""The one loop that runs every stage."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import torch

from deadpan.evaluation.metrics import confusion, macro_f1
from deadpan.support.messages import say
from deadpan.training.checkpoints import Checkpoints
from deadpan.training.learner import Learner
from deadpan.training.memory import keeping_freed_memory
from deadpan.training.progress import StageProgress
from deadpan.training.stage import Stage


@dataclass
class History:
    step: int = 0
    loss_this_epoch: float = 0.0
    epochs: list[dict[str, float]] = field(default_factory=list)

    @property
    def epochs_without_gain(self) -> int:
        scores = [epoch["validation_macro_f1"] for epoch in self.epochs]
        return len(scores) - 1 - int(np.argmax(scores)) if scores else 0

    @property
    def last_is_best(self) -> bool:
        return merit(self.epochs[-1]) == max(map(merit, self.epochs))


def merit(epoch: dict[str, float]) -> tuple[float, float]:
    # A small validation set often ties on F1, and its earliest tie is barely trained.
    return epoch["validation_macro_f1"], -epoch["validation_loss"]


def run_stage(learner: Learner, stage: Stage, checkpoints: Checkpoints, seed: int) -> list[dict[str, float]]:
    """Train until validation macro-F1 stops rising, and leave the best epoch's weights in the model."""
    weights = learner.model.trainable_weights()
    history, best = History(), None
    if saved := checkpoints.resume():
        history, best = History(**saved["history"]), saved["best"]
        learner.model.load_state_dict(saved["weights"], strict=False)
        learner.optimiser.load_state_dict(saved["optimiser"])
        say(f"{stage.dataset.name}: resuming after step {history.step:,}")

    def state() -> dict[str, Any]:
        optimiser = learner.optimiser.state_dict()
        return {"history": asdict(history), "best": best, "weights": weights, "optimiser": optimiser}

    with keeping_freed_memory(), learner.remembering(stage), StageProgress(stage, history.step) as progress:
        while len(history.epochs) < stage.epochs and not _out_of_patience(history, stage):
            epoch = len(history.epochs)
            for batch in stage.batches(epoch, seed)[history.step - epoch * stage.steps_per_epoch :]:
                # Seeding each step makes dropout repeat after a resume, with no generator state to save.
                torch.manual_seed(int(np.random.SeedSequence([seed, history.step]).generate_state(1)[0]))
                loss = learner.learn(batch, history.step)
                history.step += 1
                history.loss_this_epoch += loss / stage.steps_per_epoch
                progress.advance(loss, batch.tokens)
                checkpoints.save_if_due(state)

            validated = _validate(learner, stage)
            history.epochs.append({"loss": history.loss_this_epoch} | validated)
            progress.report_epoch(epoch, history.loss_this_epoch, validated["validation_macro_f1"])
            history.loss_this_epoch = 0.0
            if history.last_is_best:
                best = {name: weight.detach().to("cpu", copy=True) for name, weight in weights.items()}

    learner.model.load_state_dict(best or {}, strict=False)
    return history.epochs


def _out_of_patience(history: History, stage: Stage) -> bool:
    # On a tiny set, a few epochs without progress are only a few steps.
    return history.epochs_without_gain >= stage.settings.patience and history.step >= stage.settings.min_steps


def _validate(learner: Learner, stage: Stage) -> dict[str, float]:
    logits = learner.logits([row.in_context for row in stage.validation])
    labels = [row.label for row in stage.validation]
    counts = confusion(labels, logits.argmax(1).numpy(), logits.shape[1])
    return {
        "validation_loss": torch.nn.functional.cross_entropy(logits, torch.tensor(labels)).item(),
        "validation_macro_f1": macro_f1(counts),
        "validation_accuracy": float(counts.trace() / counts.sum()),
    }
