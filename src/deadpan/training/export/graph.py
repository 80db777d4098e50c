"""The encoder's operations, recorded as an ONNX graph for a batch of texts of equal length."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper

from deadpan.training.export.builder import GraphBuilder
from deadpan.training.export.int8 import Int8Layers
from deadpan.training.network.architectures import text_vectors, token_vectors
from deadpan.training.network.classifier import Classifier

Weights = Mapping[str, NDArray[np.float32]]


def build_graph(model: Classifier, *, int8: bool, smoothing: Weights | None = None) -> bytes:
    weights = {name: weight.numpy() for name, weight in model.encoder.state_dict().items()}
    graph, config = GraphBuilder(), model.encoder.config
    ops = GraphOperations(graph, config, weights, int8, smoothing or {})
    pooled = text_vectors(ops, config, model.pooling, token_vectors(ops, config, 0), 0)
    head, bias = (weight.numpy() for weight in model.head.state_dict().values())
    logits = graph.node(
        "Squeeze", graph.node("Add", graph.node("MatMul", pooled, head.T), bias), np.array([1])
    )
    graph.nodes.append(helper.make_node("Identity", [logits], ["logits"]))
    inputs = [
        helper.make_tensor_value_info(n, TensorProto.INT64, ["texts", "tokens"]) for n in ("ids", "segments")
    ]
    return graph.serialise(
        inputs, [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["texts", None])]
    )


class GraphOperations:
    """Values are the names of tensors shaped (texts, tokens, width)."""

    def __init__(
        self, graph: GraphBuilder, config: Any, weights: Weights, int8: bool, smoothing: Weights
    ) -> None:
        self._graph, self._node = graph, graph.node
        self._int8 = Int8Layers(graph) if int8 else None
        self._weights, self._smoothing = weights, smoothing
        self._heads: int = config.num_attention_heads
        self._head_width: int = config.hidden_size // self._heads
        self._epsilon: float = getattr(config, "layer_norm_eps", None) or config.norm_eps
        length = self._node("Squeeze", self._node("Shape", "ids", start=1))
        self._positions = self._node("Range", np.array(0), length, np.array(1))

    def embed(self, name: str, by: Literal["ids", "positions", "segments"], offset: int = 0) -> str:
        table = self._weights[f"{name}.weight"][offset:]
        if by == "ids" and self._int8:
            return self._int8.embed(name, table, "ids")
        if by == "positions":
            return self._node("Gather", table, self._node("Unsqueeze", self._positions, np.array([0])))
        return self._node("Gather", np.repeat(table, 2, axis=0) if len(table) == 1 else table, by)

    def linear(self, name: str, x: str) -> str:
        weight, bias = self._weights[f"{name}.weight"], self._weights.get(f"{name}.bias")
        if self._int8:
            y = self._int8.multiply(name, x, weight, self._smoothing.get(name))
        else:
            y = self._node("MatMul", x, weight.T)
        return y if bias is None else self._node("Add", y, bias)

    def norm(self, name: str, x: str, residual: str | None = None) -> str:
        scale = self._weights[f"{name}.weight"]
        bias = self._weights.get(f"{name}.bias", np.zeros_like(scale))
        # Not SkipLayerNormalization, whose CPU kernel takes five times as long as these two.
        x = x if residual is None else self.add(x, residual)
        return self._node("LayerNormalization", x, scale, bias, epsilon=self._epsilon)

    def add(self, a: str, b: str) -> str:
        return self._node("Add", a, b)

    def multiply(self, a: str, b: str) -> str:
        return self._node("Mul", a, b)

    def gelu(self, x: str) -> str:
        return self._node("Gelu", x)

    def dropout(self, x: str, rate: float) -> str:
        return x

    def split(self, x: str, parts: int) -> list[str]:
        return self._graph.node_with_outputs(parts, "Split", x, axis=-1, num_outputs=parts)

    def rotate(self, x: str, theta: float) -> str:
        half = self._head_width // 2
        positions = self._node("Reshape", self._positions, np.array([-1, 1, 1]))
        frequencies = (theta ** -(np.arange(half) / half)).astype(np.float32)
        angles = self._node("Mul", self._node("Cast", positions, to=TensorProto.FLOAT), frequencies)
        cos, sin = self._node("Cos", angles), self._node("Sin", angles)
        first, second = self.split(self._by_head(x), 2)
        turned_first = self._node("Sub", self.multiply(first, cos), self.multiply(second, sin))
        turned_second = self.add(self.multiply(second, cos), self.multiply(first, sin))
        return self._joined(self._node("Concat", turned_first, turned_second, axis=-1))

    def first_tokens(self, x: str) -> str:
        return self._node("Gather", x, np.array([0]), axis=1)

    def mean_of_tokens(self, x: str) -> str:
        return self._node("ReduceMean", x, np.array([1]))

    def attend(
        self, query: str, key: str, value: str, *, dropout: float, first_only: bool, reach: int | None = None
    ) -> str:
        inputs = [query, key, value]
        if reach is not None:
            asking = np.array(0) if first_only else self._node("Unsqueeze", self._positions, np.array([1]))
            distance = self._node("Abs", self._node("Sub", asking, self._positions))
            too_far = self._node("Greater", distance, np.array(reach))
            penalty = np.full((1, 1, 1, 1), -np.inf, np.float32)
            inputs += ["", "", self._node("Where", too_far, penalty, np.zeros_like(penalty))]
        return self._node("MultiHeadAttention", *inputs, num_heads=self._heads, domain="com.microsoft")

    def _by_head(self, x: str) -> str:
        return self._node("Reshape", x, np.array([0, 0, self._heads, self._head_width]))

    def _joined(self, x: str) -> str:
        return self._node("Reshape", x, np.array([0, 0, self._heads * self._head_width]))
