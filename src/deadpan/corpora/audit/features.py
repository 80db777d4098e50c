"""What a text holds that a model could latch on to: its tokens, and the habits of its typing."""

import re
import unicodedata

from deadpan.corpora.examples import Example
from deadpan.support.errors import quoted

# A feature is a token as written, in lower case, or one of these descriptions. Only they hold a space.
_HABITS = {
    "a link": re.compile(r"https?://|www\."),
    "any hashtag": re.compile(r"#[^\W\d]"),
    "any handle": re.compile(r"@\w"),
    "an HTML entity": re.compile(r"&#?\w{2,8};"),
    "an HTML tag": re.compile(r"</?\w+ ?/?>"),
    "a line break": re.compile(r"\n"),
    "a tab": re.compile(r"\t"),
    "a double space": re.compile(r"  "),
    "a space before punctuation": re.compile(r" [.,!?](?!\w)"),
}
_LENGTHS = {length: f"over {length:,} characters" for length in (20, 40, 80, 140, 280, 560, 1120)}
_TOKEN = re.compile(r"[#@]?\w+(?:['’]\w+)?|\S")
_LINK = re.compile(r"https?://\S+")


def features_of(example: Example) -> set[str]:
    text, lower = example.text, example.text.lower()
    features = {name for name, habit in _HABITS.items() if habit.search(lower)}
    features.update(_TOKEN.findall(_LINK.sub(" ", lower) if "a link" in features else lower))
    features.update(name for length, name in _LENGTHS.items() if len(text) > length)
    trimmed = text.strip()
    plain_checks = {
        "a leading space": text[:1].isspace(),
        "a trailing space": text[-1:].isspace(),
        "a capital letter": lower != text,
        "capitals only": text.isupper(),
        "a lower-case first letter": trimmed[:1].islower(),
        "a closing full stop": trimmed.endswith("."),
        "a letter or digit at the end": trimmed[-1:].isalnum(),
        "a character outside ASCII": not text.isascii(),
        "a context": bool(example.context.strip()),
    }
    features.update(name for name, holds in plain_checks.items() if holds)
    return features


def kind_of(feature: str) -> str:
    if " " in feature:
        return "habit"
    if len(feature) > 1 and feature[0] in "#@":
        return "hashtag" if feature[0] == "#" else "handle"
    return "word" if feature[0].isalnum() else "mark"


def describe(feature: str) -> str:
    """Words that can follow "texts with", and are safe to print."""
    kind = kind_of(feature)
    if kind == "habit":
        return feature
    if feature == "\\":  # quoting would double it
        return "a backslash"
    name = unicodedata.name(feature[0], "").lower() if kind == "mark" and not feature.isascii() else ""
    return f"the {kind} {quoted([feature])}" + (f" ({name})" if name else "")
