"""CUDA graphs. Launching a step's thousand kernels takes Python far longer than the GPU takes to run them."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

import torch
from torch import Tensor

TOKENS_MULTIPLE = 128  # batches are filled up to it, so that a stage needs few recordings


class _Recording(NamedTuple):
    graph: torch.cuda.CUDAGraph
    inputs: list[Tensor]
    result: Tensor


class Replays:
    """Whatever else the work reads or writes, such as weights and their gradients, must stay in place."""

    def __init__(self) -> None:
        self._recordings: dict[Hashable, _Recording] = {}
        self._stream, self._memory = torch.cuda.Stream(), torch.cuda.graph_pool_handle()

    def run(self, work: Callable[..., Tensor], kind: Hashable, *inputs: Tensor) -> Tensor:
        """`work(*inputs)` on the GPU. Its kernels must depend on nothing but `kind` and the shapes."""
        key = kind, *(tensor.shape for tensor in inputs)
        if key not in self._recordings:
            return self._run_and_record(work, key, [tensor.cuda() for tensor in inputs])
        recording = self._recordings[key]
        for place, tensor in zip(recording.inputs, inputs, strict=True):
            place.copy_(tensor)
        recording.graph.replay()
        return recording.result.clone()  # the recordings share their memory

    def _run_and_record(self, work: Callable[..., Tensor], key: Hashable, inputs: list[Tensor]) -> Tensor:
        """Recording runs nothing, and needs the libraries to have met the work on its stream."""
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            result = work(*inputs)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, self._memory, self._stream):  # which first waits for the device
            self._recordings[key] = _Recording(graph, inputs, work(*inputs))
        return result
