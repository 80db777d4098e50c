"""The encoder's linear layers, where training spends most of its time, each by its fastest route."""

import time

import torch
from torch import Tensor, nn
from torch.nn import functional

from deadpan.training.hardware import Hardware, is_faster_in_onednn
from deadpan.training.network.adapter import Adapter

USE_ONEDNN = torch.backends.mkldnn.is_available() and is_faster_in_onednn(torch.cpu.get_capabilities())


class LinearLayers:
    def __init__(self, encoder: nn.Module, adapter: Adapter | None) -> None:
        self._encoder, self._adapter = encoder, adapter
        self._frozen_in_bfloat16: dict[str, Tensor] = {}  # autocast would convert them again at every step

    def __call__(self, name: str, x: Tensor) -> Tensor:
        layer = self._encoder.get_submodule(name)
        assert isinstance(layer, nn.Linear)
        if not torch.is_autocast_enabled(x.device.type):
            y: Tensor = layer(x.to_mkldnn()).to_dense() if USE_ONEDNN and x.is_cpu else layer(x)
        elif layer.weight.requires_grad:
            y = layer(x)
        else:
            if name not in self._frozen_in_bfloat16:
                self._frozen_in_bfloat16[name] = layer.weight.bfloat16()
            x = x.bfloat16()
            y = functional.linear(x, self._frozen_in_bfloat16[name], layer.bias)
        return y if self._adapter is None else self._adapter.add_change(name, x, y)


def operations_a_second(hardware: Hardware) -> float:
    """This machine's best rate on a base encoder's largest product."""
    tokens, width, neurons = 1024, 768, 3072
    linear = LinearLayers(nn.Sequential(nn.Linear(width, neurons, device=hardware.device)), None)
    x, times = torch.randn(tokens, width, device=hardware.device), []
    with torch.no_grad(), hardware.autocast():
        for _ in range(12):
            started = time.perf_counter()
            linear("0", x)[0, 0].item()  # reading a value waits for the device
            times.append(time.perf_counter() - started)
    return 2 * tokens * width * neurons / min(times)
