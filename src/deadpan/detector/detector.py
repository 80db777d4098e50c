"""The detector: texts in, verdicts out."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from deadpan.detector.inputs import as_texts
from deadpan.detector.manifest import Manifest
from deadpan.detector.runtime import Runtime
from deadpan.detector.seen import are_in
from deadpan.detector.tokens import Tokeniser, Tokens
from deadpan.support.errors import InputError
from deadpan.text.markers import find_marker
from deadpan.text.scripts import is_mostly_outside

if TYPE_CHECKING:
    from deadpan.detector.explanation import Explanation

MAX_CHARACTERS = 50_000
MARKED = "marked as sarcastic by its author"
# Token ids take far more memory than their text, so a huge call is worked through in parts.
_CHARACTERS_PER_PART = 500_000


@dataclass(frozen=True, slots=True)
class Prediction:
    """`sarcastic` and `score` are None where a text was not scored, and `note` then says why."""

    sarcastic: bool | None
    score: float | None
    note: str = ""


class Detector:
    """Safe to share between threads, to fork and to pickle."""

    def __init__(
        self,
        manifest: Manifest,
        tokenizer_json: str,
        graph: bytes,
        matrices: Mapping[str, NDArray[np.int8]] | None = None,  # those that a hollow graph lacks
        seen: bytes = b"",
    ) -> None:
        self.manifest = manifest
        self.tokenizer_json = tokenizer_json
        self.graph = graph
        self.seen = seen
        self._matrices = matrices
        self._tokeniser = Tokeniser(tokenizer_json, manifest.normalisation, manifest.max_tokens)
        self._runtime = Runtime(graph, self._matrices)

    def __reduce__(self) -> tuple[Any, ...]:
        return Detector, (self.manifest, self.tokenizer_json, self.graph, self._matrices, self.seen)

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the scores could."""
        described = (self.manifest.to_json() + self.tokenizer_json).encode()
        return hashlib.sha256(described + self.graph).hexdigest()

    def predict(self, texts: Iterable[object], contexts: Iterable[object] | None = None) -> list[Prediction]:
        """One prediction for each text. `contexts` holds the message that each answers, or None."""
        logits, notes = self.logits(texts, contexts)
        threshold = self.manifest.threshold
        return [
            Prediction(score >= threshold, score, note) if score == score else Prediction(None, None, note)
            for score, note in zip(calibrate(self.manifest, logits).tolist(), notes, strict=True)
        ]

    def scores(
        self, texts: Iterable[object], contexts: Iterable[object] | None = None
    ) -> NDArray[np.float64]:
        """The probability that each text is sarcastic; NaN where it was not scored."""
        return calibrate(self.manifest, self.logits(texts, contexts)[0])

    def has_seen(self, texts: Iterable[object]) -> NDArray[np.bool_]:
        """Whether the model was trained on each text's label, leaving aside case, punctuation and links."""
        return are_in(self.seen, as_texts(texts, "texts"))

    # Quoted, as `inspect.signature` would fail on a name that only type checkers import.
    def explain(self, text: str, context: str | None = None) -> "Explanation":  # noqa: UP037
        """A text's prediction, with the words or passages that drive its score."""
        from deadpan.detector.explanation import explain  # which builds on this module

        return explain(self, text, context)

    def logits(
        self, texts: Iterable[object], contexts: Iterable[object] | None = None
    ) -> tuple[NDArray[np.float64], list[str]]:
        """The model's log-odds before calibration, and a note for each text. A marked text's are infinite."""
        bodies = as_texts(texts, "texts")
        parents = [""] * len(bodies) if contexts is None else as_texts(contexts, "contexts")
        if len(parents) != len(bodies):
            raise InputError(f"There are {len(bodies)} texts but {len(parents)} contexts; give one for each.")

        places: dict[tuple[str, str], int] = {}
        order = [places.setdefault(pair, len(places)) for pair in zip(bodies, parents, strict=True)]
        marked = [place for (text, _), place in places.items() if marker_range(text)]
        distinct = list(places)
        for place in marked:
            distinct[place] = ("", "")  # the model need not read it
        logits, notes = np.empty(len(distinct)), [""] * len(distinct)
        for part in _parts(distinct):
            logits[part], notes[part] = self._read(distinct[part])
        for place in marked:
            logits[place], notes[place] = np.inf, MARKED
        return logits[order], [notes[place] for place in order]

    def _read(self, pairs: list[tuple[str, str]]) -> tuple[list[float], list[str]]:
        uses_context = self.manifest.uses_context
        texts = self._tokeniser.pieces([text[:MAX_CHARACTERS] for text, _ in pairs])
        parents = [context[-MAX_CHARACTERS:] if uses_context else "" for _, context in pairs]
        contexts = self._tokeniser.pieces(parents) if any(parents) else [[]] * len(pairs)

        windows: list[Tokens] = []
        edges, notes = [0], []
        for (text, context), text_ids, context_ids in zip(pairs, texts, contexts, strict=True):
            refusal = self._refusal(text[:MAX_CHARACTERS], text_ids)
            if not refusal:
                windows += self._tokeniser.windows(text_ids, context_ids)
            edges.append(len(windows))
            notes.append(refusal or self._caveat(text, context))

        # The mean, because the highest window would make length alone look like sarcasm.
        logits = self._runtime.logits(windows).tolist()
        return [sum(logits[a:b]) / (b - a) if b > a else np.nan for a, b in pairwise(edges)], notes

    def _refusal(self, text: str, ids: list[int]) -> str:
        if not text.strip():
            return "no text"
        if not ids:
            return "no text besides links, handles or invisible characters"
        if is_mostly_outside(text, self.manifest.scripts):
            return "written in a script that this model can't read"
        return ""

    def _caveat(self, text: str, context: str) -> str:
        if len(text) > MAX_CHARACTERS:
            return f"only the first {MAX_CHARACTERS:,} characters were read"
        if context and not self.manifest.uses_context:
            return "context ignored: this model was trained without it"
        return ""


def marker_range(text: str) -> tuple[int, int] | None:
    """Where its author marked a text as sarcastic, if anywhere. Of a huge text, the end is searched."""
    skipped = max(0, len(text) - MAX_CHARACTERS)
    marker = find_marker(text[skipped:])
    return (skipped + marker.start(), skipped + marker.end()) if marker else None


def _parts(pairs: list[tuple[str, str]]) -> Iterator[slice]:
    start = characters = 0
    for end, (text, context) in enumerate(pairs, 1):
        characters += len(text) + len(context)
        if characters >= _CHARACTERS_PER_PART or end == len(pairs):
            yield slice(start, end)
            start, characters = end, 0


def calibrate(manifest: Manifest, logits: NDArray[np.float64]) -> NDArray[np.float64]:
    return sigmoid(manifest.slope * logits + manifest.intercept)


def sigmoid(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    return 0.5 + 0.5 * np.tanh(logits / 2)  # this form can't overflow
