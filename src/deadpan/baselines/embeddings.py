"""The fixed embeddings that the BiLSTM and the CNN read."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from deadpan.baselines.elmo import Elmo
from deadpan.baselines.vectors import read_vectors
from deadpan.baselines.words import word_tokenizer
from deadpan.detector.tokens import Tokens
from deadpan.training.network.classifier import Classifier
from deadpan.training.network.pretrained import load_pretrained


@dataclass(frozen=True)
class Embeddings:
    tokenizer_json: str
    layers: int
    width: int
    read: Callable[[Sequence[Tokens]], list[Tensor]]  # (tokens, layers, width) for each text


def from_elmo(folder: str, texts: Iterable[str], device: str) -> Embeddings:
    elmo, (tokenizer_json, words) = Elmo(Path(folder), device), word_tokenizer(texts)

    def read(batch: Sequence[Tokens]) -> list[Tensor]:
        return elmo.read([[words[id_] for id_ in tokens.ids[1:-1]] for tokens in batch])

    return Embeddings(tokenizer_json, elmo.layers, elmo.width, read)


def from_word_vectors(file: str, texts: Iterable[str], device: str) -> Embeddings:
    tokenizer_json, words = word_tokenizer(texts)
    table = torch.from_numpy(read_vectors(Path(file), words)).to(device)
    # Files differ widely in scale, and one learning rate must suit them all.
    table = (table / table[table.any(1)].std())[:, None]
    return Embeddings(tokenizer_json, 1, table.shape[-1], lambda batch: [table[text.ids] for text in batch])


def from_encoder(name: str, texts: Iterable[str], device: str) -> Embeddings:
    pretrained = load_pretrained(name)
    config = pretrained.encoder.config
    model = Classifier(pretrained.encoder, "mean", 2).requires_grad_(False).to(device)

    def read(batch: Sequence[Tokens]) -> list[Tensor]:
        return [text[:, None] for text in model.read_tokens(batch, config.num_hidden_layers)]

    return Embeddings(pretrained.tokenizer_json, 1, config.hidden_size, read)


EMBEDDINGS = {"elmo": from_elmo, "vectors": from_word_vectors, "encoder": from_encoder}
