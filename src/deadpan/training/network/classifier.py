"""An encoder with one linear layer on top."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from deadpan.detector.tokens import Tokens
from deadpan.training.network.adapter import Adapter, merge
from deadpan.training.network.architectures import ARCHITECTURES, Pooling
from deadpan.training.network.linear import LinearLayers
from deadpan.training.network.packed import PackedOperations

_TOKENS_MULTIPLE = 32


class Classifier(nn.Module):
    """Making a new one on the same encoder is the paper's transfer: the encoder stays, the head is fresh."""

    def __init__(
        self,
        encoder: Any,
        pooling: Pooling,
        classes: int,
        adapter: Adapter | None = None,
        beside: Sequence[int] = (),
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.pooling = pooling
        self.head = nn.Linear(encoder.config.hidden_size, classes)
        self.heads_beside = nn.ModuleList(nn.Linear(encoder.config.hidden_size, count) for count in beside)
        self.adapter = adapter
        self._linear = LinearLayers(encoder, adapter)

    def forward(self, batch: Sequence[Tokens], task: int = 0) -> Tensor:
        """Task 0 is the stage's own, and the others are those trained beside it."""
        features = self.features(batch)
        with torch.autocast(features.device.type, enabled=False):  # bfloat16 logits would tie too often
            logits: Tensor = [self.head, *self.heads_beside][task](features)
        return logits

    def features(self, batch: Sequence[Tokens]) -> Tensor:
        config, device = self.encoder.config, self.head.weight.device
        is_compiled = device.type == "cpu" and torch.is_autocast_enabled("cpu")
        ops = PackedOperations(self.encoder, self._linear, _rounded_up(batch) if is_compiled else batch)
        return ARCHITECTURES[config.model_type](ops, config, self.pooling)[: len(batch)].float()

    def freeze(self, *, embeddings: bool, share: float) -> None:
        """Train the adapter; or else all but the lowest `share` of layers and, if so asked, embeddings."""
        frozen = _frozen_names(self.encoder, embeddings, share)
        for name, weight in self.encoder.named_parameters():
            weight.requires_grad_(self.adapter is None and not name.startswith(frozen))

    def merge_adapter(self) -> dict[str, Tensor]:
        """Go on without the adapter, if there is one, and return its weights."""
        stored = self.adapter.stored() if self.adapter else {}
        merge(stored, self.encoder)
        self.adapter, self._linear = None, LinearLayers(self.encoder, None)
        return stored

    def trainable_weights(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}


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


def _frozen_names(encoder: Any, embeddings: bool, share: float) -> tuple[str, ...]:
    layers = round(share * encoder.config.num_hidden_layers)
    frozen = [f"{stack}.{index}." for stack in ("encoder.layer", "layers") for index in range(layers)]
    return (*frozen, "pooler.", *["embeddings."] * embeddings)  # nothing reads BERT's pooler
