"""Seeded, stratified splits that keep a text and its duplicates together."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from deadpan.corpora.examples import Example, Splits
from deadpan.text.normalise import comparison_key

# The paper's section 5: a tenth to test, then a fifth of the rest to validate.
VALIDATION_SHARE = 0.2
PAPER_SHARES = {"test": 0.1, "validation": VALIDATION_SHARE}


def seeded_rank(key: str, seed: int | str) -> bytes:
    """A shuffle by hash, which unlike a random generator is the same in every Python and NumPy."""
    return hashlib.blake2b(f"{seed}:{key}".encode(errors="replace"), digest_size=8).digest()


def split(examples: Sequence[Example], shares: Mapping[str, float], seed: int = 0) -> Splits:
    """Take each share in turn from what is left, class by class; the remainder is `train`."""
    left = Counter(example.label for example in examples)
    room: dict[str, Counter[int]] = {}
    for name, share in shares.items():
        room[name] = Counter({label: math.floor(count * share + 1e-9) for label, count in left.items()})
        left -= room[name]

    duplicates = defaultdict(list)
    for example in examples:
        duplicates[comparison_key(example.text)].append(example)

    splits: Splits = {name: [] for name in ("train", *shares)}
    for key in sorted(duplicates, key=lambda key: seeded_rank(key, seed)):
        needed = Counter(example.label for example in duplicates[key])
        name = next((name for name in shares if needed <= room[name]), "train")
        splits[name] += duplicates[key]
        if name in room:
            room[name] -= needed
    return splits


def split_beside_test(
    train: Sequence[Example], test: list[Example], validation_share: float = VALIDATION_SHARE
) -> Splits:
    """For corpora published with a test set: drop its texts from the rest, and carve validation from that."""
    return split(excluding(train, keys_of(test)), {"validation": validation_share}) | {"test": test}


def keys_of(examples: Iterable[Example]) -> set[str]:
    return {comparison_key(example.text) for example in examples}


def excluding(examples: Iterable[Example], keys: Collection[str]) -> list[Example]:
    return [example for example in examples if comparison_key(example.text) not in keys]


def sample(examples: Iterable[Example], count: int | None, seed: str = "sample") -> list[Example]:
    """The same `count` examples every time, in shuffled order; all of them for None."""
    return sorted(examples, key=lambda example: seeded_rank(example.text, seed))[:count]
