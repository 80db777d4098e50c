"""Running the ONNX graph on every core."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from deadpan.detector.tokens import Tokens
from deadpan.support.machine import available_cores

# The official builds report usage to their maker unless this is set before they are imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()  # for a program that imported it before us

# Enough rows for the matrix products to run at full speed, and few enough to stay in a core's cache.
TOKENS_PER_BATCH = 384


class Runtime:
    def __init__(self, graph: bytes, matrices: Mapping[str, NDArray[np.int8]] | None = None) -> None:
        options = onnxruntime.SessionOptions()
        # A single-threaded stream per core beats one shared stream, and leaves no pool for a fork to break.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it keeps a plan for every shape of input
        options.log_severity_level = 3
        # The session may go on reading these, so they are kept.
        self._filling = [
            onnxruntime.OrtValue.ortvalue_from_numpy(matrix) for matrix in (matrices or {}).values()
        ]
        if matrices:
            options.add_external_initializers(list(matrices), self._filling)
        self._session = onnxruntime.InferenceSession(
            graph,
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # the fused kernel is the slower one
        )

    def logits(self, inputs: Sequence[Tokens]) -> NDArray[np.float64]:
        """The log-odds of sarcasm for each input."""
        logits = np.empty(len(inputs))

        def run(batch: list[int]) -> None:
            ids = np.array([inputs[i].ids for i in batch], dtype=np.int64)
            starts = np.array([[inputs[i].second_segment] for i in batch])
            segments = (np.arange(ids.shape[1]) >= starts).astype(np.int64)
            [classes] = self._session.run(None, {"ids": ids, "segments": segments})
            logits[batch] = classes[:, 1] - classes[:, 0]

        batches = _batches_of_equal_length(inputs)
        if len(batches) == 1:
            run(batches[0])
        else:
            with ThreadPoolExecutor(available_cores()) as streams:
                list(streams.map(run, batches))
        return logits


def _batches_of_equal_length(inputs: Sequence[Tokens]) -> list[list[int]]:
    """With no padding, no work is wasted and no input can affect its neighbours."""
    by_length = defaultdict(list)
    for index, tokens in enumerate(inputs):
        by_length[len(tokens.ids)].append(index)
    batches = []
    for length, indices in sorted(by_length.items(), reverse=True):
        size = max(1, TOKENS_PER_BATCH // length)
        batches += [indices[start : start + size] for start in range(0, len(indices), size)]
    return batches
