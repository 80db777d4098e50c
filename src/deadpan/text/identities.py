"""Putting one gender, nationality, religion, race or name in another's place.

Forum users are most often sarcastic about a few groups, so a model would learn that mentioning one is a
sign of sarcasm. Training swaps them at random, which weakens that, and levelling them removes the rest.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Mapping

from deadpan.text.groups import ALSO_COMMON_WORDS, KINDS, SYNONYMS

_PLACES = {
    form.lower(): (kind, member, slot)
    for kind, members in KINDS.items()
    for member, forms in enumerate(members)
    for slot, form in enumerate(forms)
}
_PLACES |= {word: _PLACES[form] for word, form in SYNONYMS.items()}
_WORD = re.compile(r"(?P<article>an? )?(?P<word>\w+)", re.I)
# "her" is "him" rather than "his" where no noun can follow.
_NO_NOUN = re.compile(
    r"\s*(?:$|[^\w\s]|(?:a|an|the|to|in|on|at|for|of|and|or|but|up|out|off|with|from|that|this|so|as|if|when"
    r"|about|again|now|too|is|was|i|you)\b)",
    re.I,
)
# Before any other word, "black" and "white" are colours.
_PEOPLE = re.compile(
    r" (?:people|person|folks|(?:wo)?m[ae]n|lad(?:y|ies)|child(?:ren)?|famil(?:y|ies)|(?:(?:fe)?male|guy|gal"
    r"|dude|boy|girl|kid|friend|neighbou?r|student|colleague|coworker|customer|voter|american)s?)\b",
    re.I,
)


def swap_identities(text: str, steps: Mapping[str, int]) -> str:
    """Move each term `steps[kind]` members along, so that two different groups stay different."""
    moved = [kind for kind, step in steps.items() if step % len(KINDS[kind])]
    return _rewrite(text, moved, lambda kind, member: (member + steps[kind]) % len(KINDS[kind]))


def level_identities(text: str) -> str:
    """Whichever group a text names first becomes the first of its kind, and the next the second."""
    named: dict[str, dict[int, int]] = defaultdict(dict)
    return _rewrite(text, KINDS, lambda kind, member: named[kind].setdefault(member, len(named[kind])))


def _rewrite(text: str, kinds: Container[str], choose: Callable[[str, int], int]) -> str:
    def rewrite(term: re.Match[str]) -> str:
        written, word = term["word"], term["word"].lower()
        if word not in _PLACES or written in ALSO_COMMON_WORDS:
            return term[0]
        if word in ("black", "white") and not _PEOPLE.match(text, term.end()):
            return term[0]
        kind, member, slot = _PLACES[word]
        if kind not in kinds:
            return term[0]
        if word == "her" and _NO_NOUN.match(text, term.end()):
            slot -= 1
        other = _in_the_case_of(written, KINDS[kind][member][slot], KINDS[kind][choose(kind, member)][slot])
        return _article(term["article"], other) + other if term["article"] else other

    return _WORD.sub(rewrite, text)


def _in_the_case_of(written: str, listed: str, other: str) -> str:
    if written.isupper():
        return other.upper()
    if written.islower():
        return other if listed.islower() else other.lower()
    return other[0].upper() + other[1:]


def _article(written: str, word: str) -> str:
    ending = "n" if word[0].lower() in "aeiou" else ""
    return f"{written[0]}{ending.upper() if (written + word).isupper() else ending} "
