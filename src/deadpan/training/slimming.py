"""A pruned copy of a trained model, trained on until it has made up for what it lost."""

from dataclasses import replace

from deadpan.support.messages import say
from deadpan.training import team
from deadpan.training.checkpoints import Checkpoints, digest_of
from deadpan.training.export.pruning import can_prune, pruned
from deadpan.training.hardware import Hardware
from deadpan.training.learner import Learner
from deadpan.training.loop import run_stage
from deadpan.training.network.classifier import Classifier
from deadpan.training.recipe import Recipe
from deadpan.training.stage import Stage
from deadpan.training.transfer import Trained


def slimmed(
    trained: Trained, target: Stage, plan: Recipe, hardware: Hardware, seed: int
) -> Classifier | None:
    """None where the recipe keeps every neuron, or the model can't be pruned."""
    if plan.neurons_kept == 1 or not can_prune(trained.model, len(target.train)):
        return None
    inputs = [row.in_context for row in target.train]
    slim = team.from_the_leader(lambda: pruned(trained.model, inputs, plan.neurons_kept))
    if plan.recovery_epochs:
        say(f"{target.dataset.name}: training on with {plan.neurons_kept:.0%} of the neurons")
        settings = replace(target.settings, epochs=plan.recovery_epochs, min_steps=0)
        stage = replace(target, settings=settings, beside=())
        slim.freeze(embeddings=settings.freeze_embeddings, share=settings.frozen_share)
        checkpoints = Checkpoints(digest_of(trained.last_checkpoints.key, plan.neurons_kept, settings.epochs))
        with checkpoints.exclusively():
            run_stage(Learner(slim, stage, hardware), stage, checkpoints, seed + 1)
        checkpoints.discard()
    return slim.cpu().eval()
