"""Emotion and sentiment in short posts: intermediate tasks, and a source of sincere praise."""

from pathlib import Path

from deadpan.corpora.examples import SINCERE, Example, Splits
from deadpan.corpora.readers import files
from deadpan.corpora.splits import PAPER_SHARES, split

SENTIMENTS = ("negative", "positive")
_NEGATIVE_EMOTIONS = ("sadness", "fear", "anger", "disgust")
EMONET_LABELS = ("joy", "surprise", "trust", "anticipation", *_NEGATIVE_EMOTIONS)
GOEMOTIONS_LABELS = (
    "admiration", "amusement", "anger", "annoyance", "approval", "caring", "confusion", "curiosity",
    "desire", "disappointment", "disapproval", "disgust", "embarrassment", "excitement", "fear",
    "gratitude", "grief", "joy", "love", "nervousness", "optimism", "pride", "realization", "relief",
    "remorse", "sadness", "surprise", "neutral",
)  # fmt: skip
_PRAISE = ("admiration", "excitement", "gratitude", "joy", "love")
_COMPLAINTS = ("anger", "confusion", "disappointment", "disgust", "fear", "remorse", "sadness")


def emonet(folder: Path) -> Splits:
    """Each tweet is cut at its last `#`, as in the paper's code: that hashtag gave the label."""
    names = {"train": "EmoTrain1.tsv", "validation": "EmoVal1.tsv", "test": "EmoTest1.tsv"}
    return {
        part: [
            Example(text.rsplit("#", 1)[0].strip(), EMONET_LABELS.index(emotion))
            for text, emotion in files.rows(folder / name, "\t")
        ]
        for part, name in names.items()
    }


def emonet_sentiment(folder: Path) -> Splits:
    return {
        part: [row._replace(label=int(EMONET_LABELS[row.label] not in _NEGATIVE_EMOTIONS)) for row in rows]
        for part, rows in emonet(folder).items()
    }


def emonet_joy(folder: Path) -> Splits:
    return {
        part: [Example(row.text, SINCERE) for row in rows if EMONET_LABELS[row.label] == "joy"]
        for part, rows in emonet(folder).items()
    }


def goemotions(folder: Path, seed: int = 0) -> Splits:
    """The comments that have exactly one emotion."""
    rows = files.rows(folder / "train.tsv", "\t")
    return split([Example(text, int(ids)) for text, ids, _ in rows if "," not in ids], PAPER_SHARES, seed)


def goemotions_praise(folder: Path, seed: int = 0) -> Splits:
    return _sincere_comments(folder, seed, _PRAISE)


def goemotions_complaints(folder: Path, seed: int = 0) -> Splits:
    """Without annoyance and disapproval, which raters also chose for sarcasm."""
    return _sincere_comments(folder, seed, _COMPLAINTS)


def _sincere_comments(folder: Path, seed: int, emotions: tuple[str, ...]) -> Splits:
    return {
        # [NAME] and [RELIGION] are the publisher's masks, which would mark a text as this corpus's.
        part: [
            Example(row.text, SINCERE)
            for row in rows
            if GOEMOTIONS_LABELS[row.label] in emotions and "[" not in row.text
        ]
        for part, rows in goemotions(folder, seed).items()
    }
