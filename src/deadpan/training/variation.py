"""Changes to a training text that leave its label alone, so that the model learns to ignore them."""

import random
import re

from deadpan.corpora.examples import Example
from deadpan.text.groups import KINDS
from deadpan.text.identities import swap_identities

# Some corpora were published in lower case and without punctuation, and most of those are all sincere.
_LOWER_CASE_SHARE = 0.15
_QUESTION_MARK_SHARE = 0.5
_CAPITALISED_WORD = re.compile(r"\b[A-Z][a-z]+\b")
_UNMARKED_QUESTION = re.compile(
    r"(?:how|what|whats|when|where|which|who|why|can|could|would|will|should|is|are|am|do|does|did)\b"
    r"[\w' ,]*\w",
    re.I,
)


def vary(example: Example, chance: random.Random) -> Example:
    steps = {kind: chance.randrange(len(members)) for kind, members in KINDS.items()}
    text, context = swap_identities(example.text, steps), swap_identities(example.context, steps)
    if chance.random() < _LOWER_CASE_SHARE:
        text = _CAPITALISED_WORD.sub(lambda word: word[0].lower(), text)
    if chance.random() < _QUESTION_MARK_SHARE and _UNMARKED_QUESTION.fullmatch(text):
        text += "?"
    return example._replace(text=text, context=context)
