"""Reviews of films and products."""

import re
import tarfile
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from deadpan.corpora.examples import SINCERE, Example, Splits
from deadpan.corpora.readers import files
from deadpan.corpora.splits import VALIDATION_SHARE, sample, split, split_beside_test

_REVIEW_PATH = re.compile(r"(?:^|/)(train|test)/(?:pos|neg)/\d+_(\d+)\.txt$")
_SENTENCE_END = re.compile(r"(?<=[a-z][.!?]) (?=[A-Z])")


class _Review(NamedTuple):
    half: str
    stars: int
    text: str


def _imdb_files(folder: Path) -> Iterator[tuple[str, bytes]]:
    if archive := next(folder.glob("aclImdb*.tar*"), None):
        with tarfile.open(archive) as tar:
            yield from ((member.name, file.read()) for member in tar if (file := tar.extractfile(member)))
    else:
        for half in ("train", "test"):
            for side in ("neg", "pos"):
                paths = (folder / "aclImdb" / half / side).iterdir()
                yield from ((path.as_posix(), path.read_bytes()) for path in paths)


@lru_cache(maxsize=1)
def _imdb_reviews(folder: Path) -> list[_Review]:
    """Sorted, so that an archive and its unpacked folder give the same splits."""
    return sorted(
        # str.split also takes U+0085 for a space.
        _Review(path[1], int(path[2]), " ".join(content.decode().replace("<br />", " ").split()))
        for name, content in _imdb_files(folder)
        if (path := _REVIEW_PATH.search(name))
    )


def _imdb_half(folder: Path, half: str) -> list[Example]:
    return [Example(r.text, int(r.stars > 5)) for r in _imdb_reviews(folder) if r.half == half]


@lru_cache(maxsize=1)  # four corpora come from these splits, which take a quarter of a minute
def imdb(folder: Path) -> Splits:
    return split_beside_test(_imdb_half(folder, "train"), _imdb_half(folder, "test"), validation_share=0.1)


def imdb_paper(folder: Path, seed: int = 0) -> Splits:
    examples = _imdb_half(folder, "train") + _imdb_half(folder, "test")
    return split(examples, {"test": 1 / 10, "validation": 1 / 9}, seed)


def imdb_praise_whole(folder: Path) -> Splits:
    return _rated(folder, (9, 10))


def imdb_praise(folder: Path) -> Splits:
    return _sentences(imdb_praise_whole(folder), 1)


def imdb_complaints(folder: Path) -> Splits:
    """Not the lowest ratings, whose reviews are often sarcastic."""
    return _sentences(_rated(folder, (3, 4)), 1)


def _rated(folder: Path, stars: tuple[int, ...]) -> Splits:
    """The reviews with these ratings, taken as sincere, each in its split of `imdb`."""
    chosen = {review.text for review in _imdb_reviews(folder) if review.stars in stars}
    return {
        part: [Example(row.text, SINCERE) for row in rows if row.text in chosen]
        for part, rows in imdb(folder).items()
    }


def _sentences(reviews: Splits, each: int) -> Splits:
    """Some sentences of each sincere review, in that review's split."""

    def of(review: Example) -> list[Example]:
        return sample((Example(sentence, SINCERE) for sentence in _SENTENCE_END.split(review.text)), each)

    return {
        part: [sentence for row in rows if row.label == SINCERE for sentence in of(row)]
        for part, rows in reviews.items()
    }


def amazon_reviews(folder: Path, seed: int = 0) -> Splits:
    """A third is kept for testing: no other corpus here has long sarcastic texts. Stars are left out."""
    records = files.records(folder / "sample.csv")
    examples = [Example(row["review"], int(row["irony"] == "ironic")) for row in records]
    return split(examples, {"test": 1 / 3, "validation": VALIDATION_SHARE}, seed)


def amazon_sentences(folder: Path, seed: int = 0) -> Splits:
    return _sentences(amazon_reviews(folder, seed), 6)
