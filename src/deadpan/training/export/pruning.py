"""Removing the feed-forward neurons that a trained model needs least, as in Optimal Brain Surgeon.

Those layers are two thirds of an encoder's arithmetic, and one task uses few of the upper ones' neurons.
They go one at a time, and the others' weights are refitted to stand in for each.
"""

import copy
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from deadpan.detector.tokens import Tokens
from deadpan.training.network.architectures import ARCHITECTURES, Bert, text_vectors, token_vectors
from deadpan.training.network.base import TEXTS_PER_READING
from deadpan.training.network.classifier import Classifier
from deadpan.training.network.packed import PackedOperations

LEAST_TEXTS = 1000  # fewer don't show which neurons other texts will need
_MOST_TOKENS = 120_000
_RIDGE = 1e-3  # of the mean variance, so that neurons which never fire leave the equations solvable
_BLOCK = 16  # matrix kernels work in whole blocks of this width


def can_prune(model: Classifier, texts: int) -> bool:
    return ARCHITECTURES[model.encoder.config.model_type] is Bert and texts >= LEAST_TEXTS


def pruned(model: Classifier, inputs: Sequence[Tokens], share: float) -> Classifier:
    """A copy with the `share` of neurons that the scores of the leading `inputs` depend on most."""
    slim = Classifier(copy.deepcopy(model.encoder).requires_grad_(), model.pooling, 2).eval()
    slim.head = model.head
    # With `cls` pooling the last layer runs for one token, and so costs next to nothing.
    layers = list(slim.encoder.encoder.layer)[: -1 if model.pooling == "cls" else None]
    activities, sensitivities = _moments(slim, [layer.output.dense for layer in layers], inputs)
    rankings = [
        _rank(torch.linalg.cholesky(sensitivity).T @ _outgoing(layer), activity)
        for layer, activity, sensitivity in zip(layers, activities, sensitivities, strict=True)
    ]
    most_harm = torch.cat([harms for _, harms in rankings]).quantile(1 - share)
    for layer, activity, (order, harms) in zip(layers, activities, rankings, strict=True):
        blocks = max(1, round(int((harms > most_harm).sum()) / _BLOCK))
        _keep(order[-blocks * _BLOCK :].sort().values, layer, activity)
    return slim


def _moments(
    model: Classifier, watched: list[nn.Linear], inputs: Sequence[Tokens]
) -> tuple[list[Tensor], list[Tensor]]:
    """For each layer, how its neurons and a constant vary together, and which of its outputs move the score.

    A token counts by how much the score depends on it.
    """
    activities = [torch.zeros(layer.in_features + 1, layer.in_features + 1) for layer in watched]
    sensitivities = [torch.zeros(layer.out_features, layer.out_features) for layer in watched]
    passes: list[tuple[Tensor, Tensor]] = []

    def linear(name: str, x: Tensor) -> Tensor:
        layer = model.encoder.get_submodule(name)
        y: Tensor = layer(x)
        if layer in watched:
            passes.append((functional.pad(x.detach(), (0, 1), value=1), y))
        return y

    config, tokens = model.encoder.config, 0
    for start in range(0, len(inputs), TEXTS_PER_READING):
        passes.clear()
        ops = PackedOperations(
            model.encoder, linear, inputs[start : start + TEXTS_PER_READING], dropout=False
        )
        logits = model.head(text_vectors(ops, config, model.pooling, token_vectors(ops, config, 0), 0))
        gradients = torch.autograd.grad(logits.diff().sum(), [y for _, y in passes])
        for index, ((x, _), gradient) in enumerate(zip(passes, gradients, strict=True)):
            size = gradient.norm(dim=1, keepdim=True).clamp(min=1e-12)
            activities[index].addmm_((x * size).T, x)
            sensitivities[index].addmm_((gradient / size).T, gradient)
        if (tokens := tokens + len(gradients[0])) >= _MOST_TOKENS:
            break
    return list(map(_ridged, activities)), list(map(_ridged, sensitivities))


def _rank(weights: Tensor, activity: Tensor) -> tuple[Tensor, Tensor]:
    """A layer's neurons in the order in which to remove them, and the harm of removing each by then."""
    inverse, left = torch.linalg.inv(activity), torch.ones(len(activity) - 1, dtype=torch.bool)
    order, harms = [], []
    for _ in range(len(left)):
        harm, least = torch.where(left, (weights.square().sum(0) / inverse.diag())[:-1], torch.inf).min(0)
        stand_ins = inverse[least] / inverse[least, least]
        for matrix in (weights, inverse):
            matrix.addr_(matrix[:, least].clone(), stand_ins, alpha=-1)
        left[least] = False
        order.append(least)
        harms.append(harm)
    return torch.stack(order), torch.stack(harms)


def _keep(neurons: Tensor, layer: Any, activity: Tensor) -> None:
    kept, incoming = functional.pad(neurons, (0, 1), value=len(activity) - 1), layer.intermediate.dense
    refitted = torch.linalg.solve(activity[kept][:, kept], activity[kept] @ _outgoing(layer).T).T
    layer.intermediate.dense = _linear(incoming.weight[neurons], incoming.bias[neurons])
    layer.output.dense = _linear(refitted[:, :-1], refitted[:, -1])


def _outgoing(layer: Any) -> Tensor:
    """The weights from each neuron, and last from the constant."""
    return torch.column_stack([layer.output.dense.weight, layer.output.dense.bias]).detach().double()


def _ridged(moments: Tensor) -> Tensor:
    return moments.double() + _RIDGE * moments.diag().mean() * torch.eye(len(moments))


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.shape[1], weight.shape[0])
    layer.load_state_dict({"weight": weight, "bias": bias})
    return layer
