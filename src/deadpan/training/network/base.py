"""What the training loop needs of a network."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor, nn

from deadpan.detector.tokens import Tokens

TEXTS_PER_READING = 32


class Network(nn.Module, ABC):
    """Perhaps a fixed part, which training leaves alone; then a trained part; then a head for each task."""

    def __init__(self, width: int, classes: int, beside: Sequence[int] = ()) -> None:
        super().__init__()
        self.head = nn.Linear(width, classes)
        self.heads_beside = nn.ModuleList(nn.Linear(width, count) for count in beside)
        self.fixed_width = 0  # the numbers that the fixed part makes of a token; 0 if there is none
        self._remembered: dict[tuple[int, ...], Tensor] = {}

    @abstractmethod
    def read_fixed(self, batch: Sequence[Tokens]) -> list[Tensor]:
        """For each text, what the fixed part makes of its tokens."""

    @abstractmethod
    def features(self, batch: Sequence[Tokens]) -> Tensor:
        """One row a text, for the heads."""

    def forward(self, batch: Sequence[Tokens], task: int = 0) -> Tensor:
        """Task 0 is the stage's own, and the others are those trained beside it."""
        features = self.features(batch)
        with torch.autocast(features.device.type, enabled=False):  # bfloat16 logits would tie too often
            logits: Tensor = [self.head, *self.heads_beside][task](features)
        return logits

    def recall_fixed(self, batch: Sequence[Tokens]) -> list[Tensor]:
        if all(_key(tokens) in self._remembered for tokens in batch):
            return [self._remembered[_key(tokens)] for tokens in batch]
        return self.read_fixed(batch)

    @contextmanager
    def remembering(self, inputs: Sequence[Tokens]) -> Iterator[None]:
        """Run these inputs through the fixed part once, in place of once an epoch.

        All are read beforehand, so that a resumed run rounds as the first did.
        """
        for start in range(0, len(inputs), TEXTS_PER_READING):
            batch = inputs[start : start + TEXTS_PER_READING]
            self._remembered.update(zip(map(_key, batch), self.read_fixed(batch), strict=True))
        try:
            yield
        finally:
            self._remembered.clear()

    def trainable_weights(self) -> dict[str, Tensor]:
        return {name: weight for name, weight in self.named_parameters() if weight.requires_grad}


def _key(tokens: Tokens) -> tuple[int, ...]:
    return tokens.second_segment, *tokens.ids
