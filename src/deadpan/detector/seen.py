"""A digest of the texts whose labels a model was trained on, so that they need not flatter its results."""

import hashlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from deadpan.text.markers import remove_markers
from deadpan.text.normalise import comparison_key

# Four bytes a text: with 200,000 of them, one new text in 20,000 passes for seen.
_HASH = np.dtype("<u4")


def digest(texts: Iterable[str], *earlier: bytes) -> bytes:
    """Sorted hashes of the texts, with those of earlier digests."""
    hashes = np.concatenate([_hashes(texts), np.frombuffer(b"".join(earlier), _HASH)])
    return np.unique(hashes).astype(_HASH).tobytes()


def are_in(seen: bytes, texts: Iterable[str]) -> NDArray[np.bool_]:
    return np.isin(_hashes(texts), np.frombuffer(seen, _HASH))


def _hashes(texts: Iterable[str]) -> NDArray[np.uint32]:
    keys = (comparison_key(remove_markers(text)).encode(errors="replace") for text in texts)
    return np.frombuffer(b"".join(hashlib.blake2b(key, digest_size=4).digest() for key in keys), _HASH)
