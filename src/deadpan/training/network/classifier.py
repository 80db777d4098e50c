"""An encoder with one linear layer on top."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from deadpan.detector.tokens import Tokens
from deadpan.training.network.architectures import ARCHITECTURES, Pooling
from deadpan.training.network.packed import PackedOperations


class Classifier(nn.Module):
    """Making a new one on the same encoder is the paper's transfer: the encoder stays, the head is fresh."""

    def __init__(self, encoder: Any, pooling: Pooling, classes: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.pooling = pooling
        self.head = nn.Linear(encoder.config.hidden_size, classes)

    def forward(self, batch: Sequence[Tokens]) -> Tensor:
        config, device = self.encoder.config, self.head.weight.device
        ops = PackedOperations(self.encoder, config.num_attention_heads, batch, device)
        pooled = ARCHITECTURES[config.model_type](ops, config, self.pooling)
        with torch.autocast(device.type, enabled=False):  # bfloat16 logits would tie too often to rank
            logits: Tensor = self.head(pooled.float())
        return logits

    def freeze(self, *, embeddings: bool, share: float) -> None:
        """Train everything but the lowest `share` of the layers, and the embeddings if so asked."""
        layers = round(share * self.encoder.config.num_hidden_layers)
        frozen = [f"{stack}.{index}." for stack in ("encoder.layer", "layers") for index in range(layers)]
        frozen += ["pooler.", "embeddings."] if embeddings else ["pooler."]  # nothing reads BERT's pooler
        for name, weight in self.encoder.named_parameters():
            weight.requires_grad_(not name.startswith(tuple(frozen)))

    def trainable_weights(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}
