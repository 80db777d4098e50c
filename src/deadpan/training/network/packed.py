"""The encoder's operations in torch, on texts laid end to end with no padding."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Literal

import torch
from torch import Tensor
from torch.nn import functional

from deadpan.detector.tokens import Tokens

# Neighbouring texts share one masked attention up to this many tokens, trading wasted scores for fewer calls.
_TOKENS_PER_BLOCK = {"cpu": 80, "cuda": 1024}


class PackedOperations:
    def __init__(
        self, encoder: Any, linear: Callable[[str, Tensor], Tensor], batch: Sequence[Tokens], dropout: bool
    ) -> None:
        self._encoder, self._linear, self._has_dropout = encoder, linear, dropout
        self._heads, device = encoder.config.num_attention_heads, encoder.device
        lengths = [len(tokens.ids) for tokens in batch]
        self._lengths = torch.tensor(lengths, device=device)
        self._starts = self._lengths.cumsum(0) - self._lengths
        self._owners = torch.repeat_interleave(self._lengths)  # the text that each token belongs to
        positions = torch.arange(sum(lengths), device=device) - self._starts[self._owners]
        second_segments = torch.tensor([tokens.second_segment for tokens in batch], device=device)
        self._indices = {
            "ids": torch.tensor([id_ for tokens in batch for id_ in tokens.ids], device=device),
            "positions": positions,
            "segments": (positions >= second_segments[self._owners]).long(),
        }
        self._block_texts, self._block_tokens = _blocks(lengths, _TOKENS_PER_BLOCK[device.type])
        self._masks: dict[tuple[bool, int | None], list[Tensor]] = {}

    def embed(self, name: str, by: Literal["ids", "positions", "segments"], offset: int = 0) -> Tensor:
        table = self._encoder.get_submodule(name)
        indices = self._indices[by] + offset
        rows: Tensor = table(indices if table.num_embeddings != 1 else torch.zeros_like(indices))
        return rows

    def joined(self, texts: Sequence[Tensor]) -> Tensor:
        """The leading texts' tokens as one matrix, with zeros for those of any others."""
        x = torch.cat(list(texts))
        return functional.pad(x, (0, 0, 0, len(self._owners) - len(x)))

    def linear(self, name: str, x: Tensor) -> Tensor:
        return self._linear(name, x)

    def norm(self, name: str, x: Tensor, residual: Tensor | None = None) -> Tensor:
        y: Tensor = self._encoder.get_submodule(name)(x if residual is None else x + residual)
        return y

    def add(self, a: Tensor, b: Tensor) -> Tensor:
        return a + b

    def multiply(self, a: Tensor, b: Tensor) -> Tensor:
        return a * b

    def gelu(self, x: Tensor) -> Tensor:
        return functional.gelu(x)

    def dropout(self, x: Tensor, rate: float) -> Tensor:
        if not rate or not self._has_dropout:
            return x
        if x.is_cuda:
            return functional.dropout(x, rate)
        # torch's CPU dropout spends a 64-bit draw on each element; 16 bits will do, at a quarter of the time.
        draws = torch.empty(math.ceil(x.numel() / 4), dtype=torch.int64).random_(-(2**63), None)
        kept = draws.view(torch.int16)[: x.numel()].view(x.shape) >= round(rate * 2**16) - 2**15
        return x * kept.to(x.dtype) / (1 - rate)

    def split(self, x: Tensor, parts: int) -> list[Tensor]:
        return list(x.chunk(parts, dim=-1))

    def rotate(self, x: Tensor, theta: float) -> Tensor:
        first, second = x.unflatten(1, (self._heads, 2, -1)).unbind(2)
        half = first.shape[-1]
        angles = self._indices["positions"][:, None, None] / theta ** (torch.arange(half).to(x.device) / half)
        cos, sin = angles.cos(), angles.sin()
        return torch.stack([first * cos - second * sin, second * cos + first * sin], dim=2).flatten(1)

    def first_tokens(self, x: Tensor) -> Tensor:
        return x[self._starts]

    def mean_of_tokens(self, x: Tensor) -> Tensor:
        return (
            x.new_zeros(len(self._lengths), x.shape[1]).index_add(0, self._owners, x) / self._lengths[:, None]
        )

    def attend(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        *,
        dropout: float,
        first_only: bool,
        reach: int | None = None,
    ) -> Tensor:
        def by_block(x: Tensor, sizes: list[int]) -> list[Tensor]:
            return [block.transpose(0, 1) for block in x.float().unflatten(1, (self._heads, -1)).split(sizes)]

        queries = by_block(query, self._block_texts if first_only else self._block_tokens)
        keys, values = by_block(key, self._block_tokens), by_block(value, self._block_tokens)
        outputs = []
        # In float32: the CPU's bfloat16 kernels are compiled anew for every shape, and these never repeat.
        with torch.autocast(query.device.type, enabled=False):
            for q, k, v, mask in zip(queries, keys, values, self._masks_for(first_only, reach), strict=True):
                weights = torch.baddbmm(mask, q, k.mT, alpha=q.shape[-1] ** -0.5).softmax(-1)
                outputs.append(torch.bmm(self.dropout(weights, dropout), v).transpose(0, 1))
        return torch.cat(outputs).flatten(1)

    def _masks_for(self, first_only: bool, reach: int | None) -> list[Tensor]:
        """For each block, minus infinity where a query must not see a key."""
        if (first_only, reach) not in self._masks:
            keys = torch.arange(len(self._owners), device=self._owners.device).split(self._block_tokens)
            queries = self._starts.split(self._block_texts) if first_only else keys
            masks = []
            for q, k in zip(queries, keys, strict=True):
                visible = self._owners[q, None] == self._owners[k]
                if reach is not None:
                    visible &= (q[:, None] - k).abs() <= reach
                masks.append(torch.where(visible, 0.0, -math.inf))
            self._masks[first_only, reach] = masks
        return self._masks[first_only, reach]


def _blocks(lengths: Sequence[int], most_tokens: int) -> tuple[list[int], list[int]]:
    """Group neighbouring texts, and count each group's texts and tokens."""
    texts: list[int] = []
    tokens: list[int] = []
    for length in lengths:
        if tokens and tokens[-1] + length <= most_tokens:
            texts[-1] += 1
            tokens[-1] += length
        else:
            texts.append(1)
            tokens.append(length)
    return texts, tokens
