"""A batch of texts laid end to end, with no padding."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from torch import Tensor

from deadpan.detector.tokens import Tokens


@dataclass(frozen=True)
class Layout:
    texts: int  # without the filler
    lengths: list[int]
    tokens: Tensor  # four rows: each token's id, position and segment, and the text that it belongs to
    edges: Tensor  # where each text starts, and then where the last one ends

    @property
    def longest(self) -> int:
        """No text is longer. Rounded up, so that many batches share it."""
        return max(128, 1 << (max(self.lengths) - 1).bit_length())


def lay_out(batch: Sequence[Tokens], multiple: int = 0) -> Layout:
    """A filler text brings the tokens up to a `multiple`, for kernels that are prepared for each shape."""
    lengths = [len(tokens.ids) for tokens in batch]
    real = sum(lengths)
    if multiple:
        lengths.append(multiple - real % multiple)
    edges = np.cumsum([0, *lengths], dtype=np.int32)
    ids, positions, segments, owners = rows = np.zeros((4, edges[-1]), np.int32)
    owners[:] = np.repeat(np.arange(len(lengths)), lengths)
    ids[:real] = np.fromiter(chain.from_iterable(tokens.ids for tokens in batch), np.int32, real)
    positions[:real] = np.arange(real) - edges[owners[:real]]
    segments[:real] = positions[:real] >= np.array([tokens.second_segment for tokens in batch])[owners[:real]]
    return Layout(len(batch), lengths, torch.from_numpy(rows), torch.from_numpy(edges))
