"""The one normalisation that training and prediction share.

A model's manifest lists its steps by name, so a released step must keep its behaviour:
to change one, add another under a new name.
"""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable

from deadpan.text.identities import level_identities

_LINK_OR_HANDLE = re.compile(r"(?:\bhttps?://|\bwww\.)\S+|<url>|(?<![\w@])@\w+|(?<![\w/])/?u/[\w-]{3,}", re.I)
_LINE_BREAK_TAG = re.compile(r"<br ?/?>", re.I)
# Only entities that end in a semicolon: html.unescape alone would turn "this&nothing" into "this¬hing".
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,8});", re.I)
_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys("‘’‚´`", "'")
    | dict.fromkeys("“”„«»", '"')
    | dict.fromkeys("–—−", "-")
    | dict.fromkeys("\u200b\u200d\u2060\ufe0e\ufe0f\ufeff\u00ad")  # invisible
)
_SHOUTED_WORDS = re.compile(r"\b[A-Z][A-Z']*[A-Z]\b(?: [A-Z][A-Z']*\b)*")
_SYMBOL = re.compile(r"([\u2300-\u2bff\U0001f000-\U0001faff])\1*")
_LEFT_BY_HANDLES = re.compile(r"^(?:RT\b)? ?(?:[:,.] )+")
_LEFT_BY_LINKS = re.compile(r"\[([^\[\]]{0,200})\]\((?= |$)")  # Markdown's
_STRAY_SPACE_OR_ESCAPE = re.compile(r" (?=[.,!?](?!\w))|\\(?=['\"])")
_SENTENCE_START_OR_I = re.compile(r"(?:^|(?<=[.!?] ))[a-z](?![A-Z])|\bi(?=[ ']|$)")
_CLOSING_FULL_STOP = re.compile(r"(?<=[^.])\.$")
_NOT_A_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


def tidy(text: str) -> str:
    """Remove what depends on where a text was typed or stored, and keep what its author said."""
    text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};"), text)
    text = unicodedata.normalize("NFKC", text.translate(_PLAIN_PUNCTUATION))
    text = _LINK_OR_HANDLE.sub(" ", _LINE_BREAK_TAG.sub(" ", text))
    return " ".join(text.split())


def even_style(text: str) -> str:
    """After `tidy`, give every text the same habits of typing, which say more of its source than its tone."""
    text = _LEFT_BY_LINKS.sub(r"\1", _LEFT_BY_HANDLES.sub("", text)) or text
    text = _STRAY_SPACE_OR_ESCAPE.sub("", text)
    return _CLOSING_FULL_STOP.sub("", _SENTENCE_START_OR_I.sub(lambda letter: letter[0].upper(), text))


def mark_capitals(text: str) -> str:
    """Put an arrow before words in capitals, for vocabularies that drop case."""
    return _SHOUTED_WORDS.sub(r"↑ \g<0>", text)


def name_emoji(text: str) -> str:
    """Spell out emoji, for vocabularies that would read them all as the unknown token."""
    return _SYMBOL.sub(lambda run: f" {{{unicodedata.name(run[1], '').lower()}}} ", text)


LEVELLING = "level-identities"
STEPS: dict[str, Callable[[str], str]] = {
    "tidy": tidy,
    "even-style": even_style,
    LEVELLING: level_identities,
    "mark-capitals": mark_capitals,
    "name-emoji": name_emoji,
}


def normalise(text: str, steps: Iterable[str]) -> str:
    for step in steps:
        text = STEPS[step](text)
    return text


def comparison_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing, punctuation, links or handles."""
    tidied = tidy(text)
    return _NOT_A_LETTER_OR_DIGIT.sub("", tidied.casefold()) or tidied
