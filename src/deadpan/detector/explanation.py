"""Which parts of a text drive its score, found by leaving each out in turn."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from deadpan.detector.detector import MAX_CHARACTERS, Detector, Prediction, marker_range, sigmoid
from deadpan.detector.inputs import as_texts
from deadpan.detector.manifest import Manifest, log_odds
from deadpan.text.markers import remove_markers

# Leaving out each word of a text costs the square of its length, so a long text is explained by passages.
SHORT_CHARACTERS = 500
SHORT_WORDS = 80
# In a text longer than this, a passage is left out of the section around it, and not out of the whole.
WHOLE_CHARACTERS = 2000
SECTION_CHARACTERS = 500
CONTEXT_CHARACTERS_A_TOKEN = 16  # generous: the rest of a context is never read

_WORD = re.compile(
    r"""(?:https?://|www\.)\S+ | /?u/[\w-]{3,} | &\#?\w{2,8};  # half a link or an entity would read as words
    | [@\#]?\w[\w\u0300-\u036f]*(?:['’-]\w[\w\u0300-\u036f]*)*
    | [^\w\s\x00-\x7f]+ | (?P<mark>\S)(?P=mark)*  # emoji, and punctuation""",
    re.VERBOSE | re.IGNORECASE,
)
# A sentence or line, joined to the next if it is very short, and cut at a space if it is very long.
_PASSAGE = re.compile(
    r"""\S(?: .{24,240}?(?:[.!?…]["'”’)]?(?=\s)|(?=\n)) | .{0,240}\Z | .{24,240}(?=\s) | .{240})""",
    re.VERBOSE | re.DOTALL,
)

Range = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Span:
    """`text[start:end]` of the original. Without it, the score would be lower by `weight`."""

    start: int
    end: int
    text: str
    weight: float


@dataclass(frozen=True, slots=True)
class Explanation(Prediction):
    """A prediction, with a span for each word of a short text or each passage of a long one, in order."""

    spans: list[Span] = field(default_factory=list)

    def strongest(self, count: int = 3) -> list[Span]:
        """The spans that move the score most, in either direction."""
        return sorted(self.spans, key=lambda span: -abs(span.weight))[:count]


def explain(detector: Detector, text: object, context: object = None) -> Explanation:
    [body], [parent] = as_texts([text], "text"), as_texts([context], "context")
    occlusion = Occlusion(detector.manifest, body, parent)
    return occlusion.explanation(detector.predict(occlusion.texts, occlusion.contexts))


class Occlusion:
    """The batch to score, and how to read its predictions. They are apart so that a server can queue it."""

    def __init__(self, manifest: Manifest, text: str, context: str) -> None:
        self._text, self._base_rate = text, manifest.base_rate
        self._marker = marker_range(text)
        read = "" if self._marker else text[:MAX_CHARACTERS]
        self._sections = _sections(read)
        # The whole text, and then each section: first intact, then without each of its parts.
        variants = [variant for parts in self._sections for variant in _variants(read, parts)]
        # Taking "the" out of "you forgot the /s" must not turn the text into a marked one.
        self.texts = [text, *map(remove_markers, variants)]
        # A text of several sections leaves the model no room for a context, so nor may its sections.
        fits = len(self._sections) == 1
        parent = context[-manifest.max_tokens * CONTEXT_CHARACTERS_A_TOKEN :] if fits else ""
        self.contexts = [context] + [parent] * len(variants)

    def explanation(self, predictions: Sequence[Prediction]) -> Explanation:
        whole, *variants = predictions
        if self._marker:
            spans = [self._span(self._marker, 1.0)]
        else:
            spans = [] if whole.score is None else list(self._weighed(whole.score, variants))
        return Explanation(whole.sarcastic, whole.score, whole.note, spans)

    def _weighed(self, score: float, variants: Sequence[Prediction]) -> Iterator[Span]:
        odds, whole = (self._log_odds(variant.score) for variant in variants), self._log_odds(score)
        lengths = [parts[-1][1] - parts[0][0] for parts in self._sections]
        total = sum(lengths)
        for parts, length in zip(self._sections, lengths, strict=True):
            intact = next(odds)
            # A long text's log-odds are a mean, in which a section counts by its length.
            drops = np.array([0] + [intact - next(odds) for _ in parts]) * length / total
            before, *after = sigmoid(whole - drops).tolist()
            yield from (self._span(part, before - left) for part, left in zip(parts, after, strict=True))

    def _log_odds(self, score: float | None) -> float:
        """Where nothing readable is left, all that is known is the base rate."""
        return log_odds(self._base_rate if score is None else min(max(score, 1e-12), 1 - 1e-12))

    def _span(self, part: Range, weight: float) -> Span:
        return Span(*part, self._text[slice(*part)], weight)


def _sections(text: str) -> list[list[Range]]:
    """The parts to leave out, in groups of about equal length."""
    if len(text.strip()) <= SHORT_CHARACTERS:
        words = [word.span() for word in _WORD.finditer(text)]
        if len(words) <= SHORT_WORDS:
            return [words] if words else []
    passages = [(found.start(), found.start() + len(found[0].rstrip())) for found in _PASSAGE.finditer(text)]
    if len(text) <= WHOLE_CHARACTERS:
        return [passages]
    size = len(text) / math.ceil(len(text) / SECTION_CHARACTERS)
    return [list(group) for _, group in groupby(passages, lambda passage: sum(passage) / 2 // size)]


def _variants(text: str, parts: list[Range]) -> Iterator[str]:
    first, last = parts[0][0], parts[-1][1]
    yield text[first:last]
    for start, end in parts:
        before, after = text[first:start].rstrip(" "), text[end:last]
        yield (before + " " * after[:1].isalnum() + after).strip()
