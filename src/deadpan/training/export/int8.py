"""Embeddings and matrix products in 8 bits."""

import numpy as np
from onnx import TensorProto

from deadpan.detector.weights import Matrix, quantise_layer, quantise_table
from deadpan.training.export.builder import GraphBuilder

_ZERO_POINT = np.array(128, np.uint8)  # unsigned activations have the fast kernels
_ONE = np.array(1, np.float32)


class Int8Layers:
    """Each matrix is named after its layer, which is how a hollow graph finds it again."""

    def __init__(self, graph: GraphBuilder) -> None:
        self._node, self._constant = graph.node, graph.constant
        self._quantised: dict[str, tuple[str, str]] = {}

    def embed(self, name: str, table: Matrix, ids: str) -> str:
        whole, scales = quantise_table(table)
        rows = self._node(
            "Cast", self._node("Gather", self._constant(whole, name), ids), to=TensorProto.FLOAT
        )
        return self._node("Mul", rows, self._node("Gather", scales, ids))

    def multiply(self, name: str, x: str, weight: Matrix, smoothing: Matrix | None) -> str:
        if smoothing is not None:
            x = self._node("Mul", x, self._constant(smoothing, f"{name}.smoothing"))
        if x not in self._quantised:  # the query, key and value share one input
            self._quantised[x] = self._quantise_tokens(x)
        tokens, token_scales = self._quantised[x]
        whole, scales = quantise_layer(weight, smoothing)
        matrix = self._constant(whole, name)
        product = self._node(
            "MatMulIntegerToFloat", tokens, matrix, _ONE, scales[0], _ZERO_POINT, domain="com.microsoft"
        )
        return self._node("Mul", product, token_scales)

    def _quantise_tokens(self, x: str) -> tuple[str, str]:
        """Each token gets its own scale: one for the batch would make a score depend on its neighbours."""
        largest = self._node("ReduceMax", self._node("Abs", x), np.array([-1]))
        largest = self._node("Max", largest, np.array(1e-12, np.float32))
        scales = self._node("Div", largest, np.array(127, np.float32))
        scaled = self._node("Mul", x, self._node("Reciprocal", scales))
        return self._node("QuantizeLinear", scaled, _ONE, _ZERO_POINT), scales
