"""LoRA: training a low-rank change to each linear layer, so that only the change needs shipping.

PEFT would wrap the encoder's modules and cast to float32 around each; the packed forward pass adds the
change in one product instead.
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from deadpan.detector.weights import merged


class Adapter(nn.Module):
    """A layer's weight becomes `weight + up @ down`. One adapter goes through every stage of a run."""

    def __init__(self, layers: Mapping[str, nn.Linear], rank: int) -> None:
        super().__init__()
        self._places = {name: place for place, name in enumerate(layers)}
        self.down = nn.ParameterList(nn.Linear(layer.in_features, rank).weight for layer in layers.values())
        self.up = nn.ParameterList(torch.zeros(layer.out_features, rank) for layer in layers.values())

    def add_change(self, name: str, x: Tensor, y: Tensor) -> Tensor:
        """`y` is what the unchanged layer made of `x`."""
        place = self._places.get(name)
        if place is None:
            return y
        narrow = x @ self.down[place].T
        return y.addmm_(narrow, self.up[place].T.to(y.dtype))  # in place, which autocast does not convert

    def stored(self) -> dict[str, Tensor]:
        return {
            f"{name}.{side}": matrices[place].detach().half()
            for name, place in self._places.items()
            for side, matrices in (("up", self.up), ("down", self.down))
        }


def merge(stored: Mapping[str, Tensor], encoder: nn.Module) -> None:
    """Change the encoder's own weights by a stored adapter."""
    for name in (key.removesuffix(".up") for key in stored if key.endswith(".up")):
        weight, up, down = (
            encoder.get_parameter(f"{name}.weight"),
            stored[f"{name}.up"],
            stored[f"{name}.down"],
        )
        weight.data = torch.from_numpy(merged(weight.detach().numpy(), up.numpy(), down.numpy()))
