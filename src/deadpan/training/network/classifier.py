"""An encoder with one linear layer on top."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from deadpan.detector.tokens import Tokens
from deadpan.training.network.adapter import Adapter, merge
from deadpan.training.network.architectures import Pooling, text_vectors, token_vectors
from deadpan.training.network.base import Network
from deadpan.training.network.linear import LinearLayers
from deadpan.training.network.packed import PackedOperations

_TOKENS_MULTIPLE = 32


class Classifier(Network):
    """Making a new one on the same encoder is the paper's transfer: the encoder stays, the head is fresh."""

    def __init__(
        self,
        encoder: Any,
        pooling: Pooling,
        classes: int,
        adapter: Adapter | None = None,
        beside: Sequence[int] = (),
    ) -> None:
        super().__init__(encoder.config.hidden_size, classes, beside)
        self.encoder = encoder
        self.pooling = pooling
        self.adapter = adapter
        self._linear = LinearLayers(encoder, adapter)
        self._fixed_layers = 0

    def read_fixed(self, batch: Sequence[Tokens]) -> list[Tensor]:
        return self.read_tokens(batch, self._fixed_layers)

    def read_tokens(self, batch: Sequence[Tokens], layers: int) -> list[Tensor]:
        """Each text's tokens, as the lowest `layers` leave them."""
        lengths = [len(tokens.ids) for tokens in batch]
        x = token_vectors(self._operations(batch, dropout=False), self.encoder.config, layers)
        return list(x[: sum(lengths)].split(lengths))

    def features(self, batch: Sequence[Tokens]) -> Tensor:
        config, ops = self.encoder.config, self._operations(batch, self.training)
        x = ops.joined(self.recall_fixed(batch)) if self._fixed_layers else token_vectors(ops, config, 0)
        return text_vectors(ops, config, self.pooling, x, self._fixed_layers)[: len(batch)].float()

    def freeze(self, *, embeddings: bool, share: float) -> None:
        """Train the adapter; or else all but the lowest `share` of layers and, if so asked, embeddings."""
        config, frozen = self.encoder.config, _frozen_names(self.encoder, embeddings, share)
        for name, weight in self.encoder.named_parameters():
            weight.requires_grad_(self.adapter is None and not name.startswith(frozen))
        # Never the last layer, which also pools.
        layers = min(_frozen_layers(self.encoder, share), config.num_hidden_layers - 1)
        self._fixed_layers = layers if embeddings or self.adapter else 0
        self.fixed_width = config.hidden_size if self._fixed_layers else 0

    def merge_adapter(self) -> dict[str, Tensor]:
        """Go on without the adapter, if there is one, and return its weights."""
        stored = self.adapter.stored() if self.adapter else {}
        merge(stored, self.encoder)
        self.adapter, self._linear = None, LinearLayers(self.encoder, None)
        return stored

    def _operations(self, batch: Sequence[Tokens], dropout: bool) -> PackedOperations:
        is_compiled = self.head.weight.is_cpu and torch.is_autocast_enabled("cpu")
        texts = _rounded_up(batch) if is_compiled else batch
        return PackedOperations(self.encoder, self._linear, texts, dropout)


def _rounded_up(batch: Sequence[Tokens]) -> list[Tokens]:
    """With a filler text. The CPU compiles and keeps bfloat16 kernels for every new number of tokens."""
    length = _TOKENS_MULTIPLE - sum(len(tokens.ids) for tokens in batch) % _TOKENS_MULTIPLE
    return [*batch, Tokens([0] * length, length)]


def new_adapter(encoder: Any, rank: int, frozen_share: float) -> Adapter:
    frozen = _frozen_names(encoder, True, frozen_share)
    layers = {
        name: layer
        for name, layer in encoder.named_modules()
        if isinstance(layer, nn.Linear) and not name.startswith(frozen)
    }
    return Adapter(layers, rank)


def _frozen_layers(encoder: Any, share: float) -> int:
    return round(share * int(encoder.config.num_hidden_layers))


def _frozen_names(encoder: Any, embeddings: bool, share: float) -> tuple[str, ...]:
    layers = _frozen_layers(encoder, share)
    frozen = [f"{stack}.{index}." for stack in ("encoder.layer", "layers") for index in range(layers)]
    return (*frozen, "pooler.", *["embeddings."] * embeddings)  # nothing reads BERT's pooler
