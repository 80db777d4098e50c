"""From texts to token ids, in the same way for training and prediction."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tokenizers import Tokenizer

from deadpan.text.characters import without_half_emoji
from deadpan.text.normalise import normalise


class Tokens(NamedTuple):
    """One input of the model: a text, then perhaps its parent message as a second segment."""

    ids: list[int]
    second_segment: int  # the index at which it starts; len(ids) if there is none


class Tokeniser:
    def __init__(self, tokenizer_json: str, normalisation: Sequence[str], max_tokens: int) -> None:
        self._normalisation = normalisation
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # a "[SEP]" in a user's text is only text

        # Learn this vocabulary's frame from an example, so that ids can be cut first and framed after.
        pair = self._tokenizer.encode("a", "b")
        first, second = ([i for i, owner in enumerate(pair.sequence_ids) if owner == n] for n in (0, 1))
        self._opening: list[int] = pair.ids[: first[0]]
        self._between: list[int] = pair.ids[first[-1] + 1 : second[0]]
        self._closing: list[int] = pair.ids[second[-1] + 1 :]
        self._room = max_tokens - len(self._opening) - len(self._closing)

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's ids: normalised, uncut and unframed."""
        normalised = [normalise(without_half_emoji(text), self._normalisation) for text in texts]
        encodings = self._tokenizer.encode_batch_fast(normalised, add_special_tokens=False)
        return [encoding.ids for encoding in encodings]

    def frame(self, text: list[int], context: list[int]) -> Tokens:
        """The context gets the room that the text leaves, and keeps its end: that is what was answered."""
        first = self._opening + text[: self._room]
        spare = self._room - len(text) - len(self._between)
        if not context or spare <= 0:
            return Tokens(first + self._closing, len(first) + len(self._closing))
        first += self._between
        return Tokens(first + context[-spare:] + self._closing, len(first))

    def alone(self, texts: Sequence[str]) -> list[Tokens]:
        """Each text with no context, cut to one window."""
        return [self.frame(ids, []) for ids in self.pieces(texts)]

    def windows(self, text: list[int], context: list[int]) -> list[Tokens]:
        """The whole text, in as few windows of equal length as hold it."""
        if len(text) <= self._room:
            return [self.frame(text, context)]
        count = math.ceil(len(text) / self._room)
        return [self.frame(text[part], []) for part in equal_parts(len(text), count)]


def equal_parts(length: int, count: int) -> list[slice]:
    return [slice(*edges) for edges in pairwise(length * i // count for i in range(count + 1))]
