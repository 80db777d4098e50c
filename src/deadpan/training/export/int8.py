"""Embeddings and matrix products in 8 bits."""

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from deadpan.training.export.builder import GraphBuilder

# Without VNNI, x86 adds two products of a byte and a weight in 16 bits; 2 * 255 * 63 still fits.
LARGEST_WEIGHT = 63
_ZERO_POINT = np.array(128, np.uint8)  # unsigned activations have the fast kernels
_ONE = np.array(1, np.float32)


def quantise(
    matrix: NDArray[np.float32], axis: int, largest: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Whole numbers, and the scales along the other axis that turn them back."""
    scales = np.maximum(np.abs(matrix).max(axis=axis, keepdims=True), 1e-12) / largest
    return np.rint(matrix / scales).astype(np.int8), scales


class Int8Layers:
    def __init__(self, graph: GraphBuilder) -> None:
        self._node = graph.node
        self._quantised: dict[str, tuple[str, str]] = {}

    def embed(self, table: NDArray[np.float32], ids: str) -> str:
        whole, scales = quantise(table, axis=1, largest=127)
        rows = self._node("Cast", self._node("Gather", whole, ids), to=TensorProto.FLOAT)
        return self._node("Mul", rows, self._node("Gather", scales, ids))

    def multiply(self, x: str, matrix: NDArray[np.float32]) -> str:
        if x not in self._quantised:  # the query, key and value share one input
            self._quantised[x] = self._quantise_tokens(x)
        tokens, token_scales = self._quantised[x]
        whole, scales = quantise(matrix, axis=0, largest=LARGEST_WEIGHT)
        product = self._node(
            "MatMulIntegerToFloat", tokens, whole, _ONE, scales[0], _ZERO_POINT, domain="com.microsoft"
        )
        return self._node("Mul", product, token_scales)

    def _quantise_tokens(self, x: str) -> tuple[str, str]:
        """Each token gets its own scale: one for the batch would make a score depend on its neighbours."""
        largest = self._node("ReduceMax", self._node("Abs", x), np.array([-1]))
        largest = self._node("Max", largest, np.array(1e-12, np.float32))
        scales = self._node("Div", largest, np.array(127, np.float32))
        scaled = self._node("Mul", x, self._node("Reciprocal", scales))
        return self._node("QuantizeLinear", scaled, _ONE, _ZERO_POINT), scales
