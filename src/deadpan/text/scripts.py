"""Which writing systems a text uses."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable

from deadpan.text.normalise import tidy


def _letters_by_script(text: str) -> Counter[str]:
    # A letter's name starts with its script: LATIN, CYRILLIC, ARABIC, CJK and so on.
    scripts: Counter[str] = Counter()
    for character, count in Counter(text).items():
        if character.isalpha():
            scripts[unicodedata.name(character, "UNKNOWN").partition(" ")[0]] += count
    return scripts


def common_scripts(texts: Iterable[str]) -> list[str]:
    """The scripts of at least one letter in fifty: those that a model trained on these texts can read."""
    scripts = _letters_by_script("".join(texts))
    return sorted(script for script, count in scripts.items() if count >= scripts.total() / 50)


def is_mostly_outside(text: str, scripts: Collection[str]) -> bool:
    if text.isascii() and "LATIN" in scripts:
        return False
    letters = _letters_by_script(tidy(text))
    return sum(letters[script] for script in scripts) < letters.total() / 2
