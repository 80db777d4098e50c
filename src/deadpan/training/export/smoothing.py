"""Taming outlier channels before quantising, as in SmoothQuant.

A few channels of a base encoder run far larger than the rest and use up a token's 8 bits. Multiplying each
channel by a factor and dividing its weights by the same one changes no product, and shares that range
between the two.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from numpy.typing import NDArray

from deadpan.detector.tokens import Tokens
from deadpan.training.network.classifier import Classifier


def smoothing_factors(model: Classifier, sample: Sequence[Tokens]) -> dict[str, NDArray[np.float32]]:
    """For each linear layer of the encoder, what to multiply each input channel by."""
    factors = {}

    def measure(name: str, layer: torch.nn.Linear, inputs: tuple[torch.Tensor]) -> None:
        peaks = (x.abs().amax(0).clamp(min=1e-3) for x in (layer.weight, inputs[0].to_dense()))
        factors[name] = torch.div(*peaks).sqrt().numpy()

    layers = [item for item in model.encoder.named_modules() if isinstance(item[1], torch.nn.Linear)]
    hooks = [layer.register_forward_pre_hook(partial(measure, name)) for name, layer in layers]
    with torch.no_grad():
        model(sample)
    for hook in hooks:
        hook.remove()
    return factors
