"""Each encoder's forward pass, written once over abstract operations.

`packed.py` carries the operations out in torch and `export/graph.py` records them as ONNX, so what is
trained and what is exported can't drift apart. Weights go by their names in `transformers`.
"""

from typing import Any, Literal, Protocol

Pooling = Literal["cls", "mean"]


class Operations[T](Protocol):
    """`T` is a matrix with one row a token, or one row a text after pooling."""

    def embed(self, name: str, by: Literal["ids", "positions", "segments"], offset: int = 0) -> T: ...
    def linear(self, name: str, x: T) -> T: ...
    def norm(self, name: str, x: T, residual: T | None = None) -> T: ...
    def add(self, a: T, b: T) -> T: ...
    def multiply(self, a: T, b: T) -> T: ...
    def gelu(self, x: T) -> T: ...
    def dropout(self, x: T, rate: float) -> T: ...
    def split(self, x: T, parts: int) -> list[T]: ...
    def rotate(self, x: T, theta: float) -> T: ...
    def first_tokens(self, x: T) -> T: ...
    def mean_of_tokens(self, x: T) -> T: ...

    def attend(
        self, query: T, key: T, value: T, *, dropout: float, first_only: bool, reach: int | None = None
    ) -> T:
        """Attention within each text, to tokens at most `reach` away. With `first_only`, `query` holds
        just the first tokens."""


def first_position(config: Any) -> int:
    """RoBERTa counts positions from past its padding id."""
    return int(config.pad_token_id + 1) if config.model_type.endswith("roberta") else 0


class Bert:
    """Also RoBERTa, which has one segment type."""

    @staticmethod
    def embed[T](ops: Operations[T], config: Any) -> T:
        x = ops.embed("embeddings.word_embeddings", "ids")
        x = ops.add(x, ops.embed("embeddings.token_type_embeddings", "segments"))
        positions = ops.embed("embeddings.position_embeddings", "positions", first_position(config))
        return ops.dropout(ops.norm("embeddings.LayerNorm", x, positions), config.hidden_dropout_prob)

    @staticmethod
    def layer[T](ops: Operations[T], config: Any, index: int, x: T, first_only: bool) -> T:
        layer, rate = f"encoder.layer.{index}", config.hidden_dropout_prob
        key = ops.linear(f"{layer}.attention.self.key", x)
        value = ops.linear(f"{layer}.attention.self.value", x)
        if first_only:
            x = ops.first_tokens(x)
        query = ops.linear(f"{layer}.attention.self.query", x)
        y = ops.attend(query, key, value, dropout=config.attention_probs_dropout_prob, first_only=first_only)
        y = ops.dropout(ops.linear(f"{layer}.attention.output.dense", y), rate)
        x = ops.norm(f"{layer}.attention.output.LayerNorm", y, x)
        y = ops.gelu(ops.linear(f"{layer}.intermediate.dense", x))
        y = ops.dropout(ops.linear(f"{layer}.output.dense", y), rate)
        return ops.norm(f"{layer}.output.LayerNorm", y, x)


class ModernBert:
    @staticmethod
    def embed[T](ops: Operations[T], config: Any) -> T:
        x = ops.norm("embeddings.norm", ops.embed("embeddings.tok_embeddings", "ids"))
        return ops.dropout(x, config.embedding_dropout)

    @staticmethod
    def layer[T](ops: Operations[T], config: Any, index: int, x: T, first_only: bool) -> T:
        layer, kind = f"layers.{index}", config.layer_types[index]
        y = ops.norm(f"{layer}.attn_norm", x) if index else x
        query, key, value = ops.split(ops.linear(f"{layer}.attn.Wqkv", y), 3)
        theta = config.rope_parameters[kind]["rope_theta"]
        query, key = ops.rotate(query, theta), ops.rotate(key, theta)
        if first_only:
            x, query = ops.first_tokens(x), ops.first_tokens(query)
        reach = config.sliding_window if kind == "sliding_attention" else None
        y = ops.attend(
            query, key, value, dropout=config.attention_dropout, first_only=first_only, reach=reach
        )
        x = ops.add(x, ops.dropout(ops.linear(f"{layer}.attn.Wo", y), config.attention_dropout))
        y, gate = ops.split(ops.linear(f"{layer}.mlp.Wi", ops.norm(f"{layer}.mlp_norm", x)), 2)
        y = ops.dropout(ops.multiply(ops.gelu(y), gate), config.mlp_dropout)
        x = ops.add(x, ops.linear(f"{layer}.mlp.Wo", y))
        return ops.norm("final_norm", x) if index == config.num_hidden_layers - 1 else x


ARCHITECTURES: dict[str, type[Bert | ModernBert]] = {
    **dict.fromkeys(("bert", "roberta", "xlm-roberta"), Bert),
    "modernbert": ModernBert,
}


def token_vectors[T](ops: Operations[T], config: Any, layers: int) -> T:
    """Every token, as the lowest `layers` leave it."""
    architecture = ARCHITECTURES[config.model_type]
    x = architecture.embed(ops, config)
    for index in range(layers):
        x = architecture.layer(ops, config, index, x, first_only=False)
    return x


def text_vectors[T](ops: Operations[T], config: Any, pooling: Pooling, x: T, layers_done: int) -> T:
    """From `token_vectors` through the remaining layers, to one row a text."""
    last = config.num_hidden_layers - 1
    for index in range(layers_done, last + 1):
        # Nothing reads the last layer's other tokens, so they need not be computed.
        first_only = pooling == "cls" and index == last
        x = ARCHITECTURES[config.model_type].layer(ops, config, index, x, first_only)
    return x if pooling == "cls" else ops.mean_of_tokens(x)


def is_supported(config: Any) -> bool:
    activation = getattr(config, "hidden_act", None) or getattr(config, "hidden_activation", None)
    positions = getattr(config, "position_embedding_type", "absolute")
    return (
        config.model_type in ARCHITECTURES and activation == "gelu" and not positions.startswith("relative")
    )
