"""The paper's BiLSTM and Kim's CNN, on fixed embeddings."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from deadpan.baselines.embeddings import Embeddings
from deadpan.detector.tokens import Tokens
from deadpan.training.network.base import Network

_DROPOUT = 0.5


class OnEmbeddings(Network):
    def __init__(self, embeddings: Embeddings, width: int) -> None:
        super().__init__(width, classes=2)
        self._embeddings = embeddings
        self.fixed_width = embeddings.layers * embeddings.width
        self.mix = nn.Parameter(torch.zeros(embeddings.layers))  # ELMo's learnt weighting of its layers
        self.scale = nn.Parameter(torch.ones(1))

    def read_fixed(self, batch: Sequence[Tokens]) -> list[Tensor]:
        return self._embeddings.read(batch)

    def embed(self, batch: Sequence[Tokens]) -> list[Tensor]:
        mixed = self.scale * self.mix.softmax(0) @ torch.cat(self.recall_fixed(batch))
        return list(mixed.split([len(tokens.ids) for tokens in batch]))


class BiLstm(OnEmbeddings):
    """One layer of 100 units each way, then the mean over tokens."""

    UNITS = 100

    def __init__(self, embeddings: Embeddings) -> None:
        super().__init__(embeddings, 2 * self.UNITS)
        # Two one-way layers, because torch's two-way one would read the padding or need slow packing.
        self.forwards, self.backwards = (nn.LSTM(embeddings.width, self.UNITS) for _ in range(2))

    def features(self, batch: Sequence[Tokens]) -> Tensor:
        texts = [functional.dropout(text, _DROPOUT, self.training) for text in self.embed(batch)]
        shares = pad_sequence([text.new_full((len(text), 1), 1 / len(text)) for text in texts])
        forwards, _ = self.forwards(pad_sequence(texts))
        backwards, _ = self.backwards(pad_sequence([text.flip(0) for text in texts]))
        return (torch.cat([forwards, backwards], -1) * shares).sum(0)


class Cnn(OnEmbeddings):
    """Kim 2014: 100 filters each of 3, 4 and 5 words, their peaks, dropout, and a cap on the head's norm."""

    SPANS, FILTERS, MOST_NORM = (3, 4, 5), 100, 3

    def __init__(self, embeddings: Embeddings) -> None:
        super().__init__(embeddings, len(self.SPANS) * self.FILTERS)
        self.filters = nn.ModuleList(nn.Conv1d(embeddings.width, self.FILTERS, span) for span in self.SPANS)

    def features(self, batch: Sequence[Tokens]) -> Tensor:
        self.head.weight.data.renorm_(2, 0, self.MOST_NORM)
        # End to end, with gaps so wide that no filter sees two texts.
        gap = max(self.SPANS) - 1
        texts = [functional.pad(text, (0, 0, 0, gap)) for text in self.embed(batch)]
        line = torch.cat(texts).T
        spans = zip(self.filters, self.SPANS, strict=True)
        responses = torch.cat([filters(functional.pad(line, (0, span - 1))) for filters, span in spans]).T
        peaks = [text[:-gap].amax(0) for text in responses.split([len(text) for text in texts])]
        return functional.dropout(torch.stack(peaks).relu(), _DROPOUT, self.training)


NETWORKS: dict[str, type[BiLstm | Cnn]] = {"bilstm": BiLstm, "cnn": Cnn}
