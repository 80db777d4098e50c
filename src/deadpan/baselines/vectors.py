"""Word vectors, from a file in word2vec's binary or text format, or in GloVe's."""

import gzip
import zlib
from collections.abc import Iterator, Sequence
from io import BufferedReader, TextIOWrapper
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from deadpan.support.errors import InputError

RANDOM = Path("random")  # in place of a file: vectors that mean nothing, for trying the code
_RANDOM_WIDTH = 50
Vectors = NDArray[np.float32]
_File = gzip.GzipFile | BufferedReader


def read_vectors(path: Path, words: Sequence[str]) -> Vectors:
    """A row for each word, or for its lower case, or else zeros. Other words are never held in memory."""
    if path == RANDOM:
        return np.random.default_rng(0).standard_normal((len(words), _RANDOM_WIDTH), np.float32)
    spellings = [(word.encode(), word.lower().encode()) for word in words]
    wanted, found = set(chain.from_iterable(spellings)), dict[bytes, Vectors]()
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            entries = _binary if ".bin" in path.name.lower() else _text
            for word, vector in entries(file, wanted):
                found.setdefault(word, vector)
        if not found:
            raise InputError(f"{path} has none of the texts' words; name English word vectors in UTF-8.")
        zeros = np.zeros_like(next(iter(found.values())))
        return np.stack([found.get(word, found.get(lower, zeros)) for word, lower in spellings])
    except InputError:
        raise
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise InputError(
            f"Can't read {path} as word vectors ({error!s:.80}); a binary file's name must hold .bin, "
            "and a text file must be in UTF-8."
        ) from error


def _binary(file: _File, wanted: set[bytes]) -> Iterator[tuple[bytes, Vectors]]:
    count, width = map(int, file.readline(100).split())
    for _ in range(count):
        word = bytearray()
        while (byte := file.read(1)) not in (b" ", b""):
            word += byte
        if len(numbers := file.read(4 * width)) < 4 * width:
            raise EOFError("it is cut short")
        if (name := bytes(word).lstrip(b"\n")) in wanted:
            yield name, np.frombuffer(numbers, "<f4")


def _text(file: _File, wanted: set[bytes]) -> Iterator[tuple[bytes, Vectors]]:
    # Latin-1 keeps every byte: word2vec cuts long words in the middle of a character.
    raw = (line.encode("latin-1") for line in TextIOWrapper(file, "latin-1"))
    lines = (line.removeprefix(b"\xef\xbb\xbf") for line in raw if line.strip())
    opening = list(islice(lines, 2))  # word2vec's first line is a heading, and GloVe's a word
    width = len(opening[-1].split()) - 1 if opening else 0
    if opening and not width:
        raise ValueError("its lines hold no numbers")
    for line in chain(opening, lines):
        # A few of GloVe's "words" hold spaces, so a line may have more fields than a vector needs.
        if line.split(maxsplit=1)[0] in wanted and len(fields := line.split()) <= width + 1:
            if len(fields) == width + 1:
                yield fields[0], np.array(fields[1:], np.float32)
            elif line is not opening[0]:
                raise ValueError("a line is cut short")
