"""Swapping one gender, nationality, religion or name for another.

Forum users are most often sarcastic about a few groups, so a model would learn that mentioning one is a
sign of sarcasm. Training swaps them at random, and the model cards count the verdicts that a swap changes.
"""

import re
from collections.abc import Mapping


def _members(table: str) -> list[list[str]]:
    return [[form.replace("_", " ") for form in member.split()] for member in table.split(",")]


# Each member lists its forms in the same order as the other members of its kind.
KINDS = {
    "gender": _members(
        "he him his himself man men male males boy boys guy guys gentleman gentlemen husband husbands "
        "boyfriend boyfriends father fathers dad dads son sons brother brothers uncle grandpa,"
        "she her her herself woman women female females girl girls gal gals lady ladies wife wives "
        "girlfriend girlfriends mother mothers mom moms daughter daughters sister sisters aunt grandma"
    ),
    "religion": _members(
        "Christian Christians Christianity, Muslim Muslims Islam, Jewish Jews Judaism, Hindu Hindus Hinduism,"
        "Buddhist Buddhists Buddhism, Sikh Sikhs Sikhism, Catholic Catholics Catholicism,"
        "Mormon Mormons Mormonism, atheist atheists atheism"
    ),
    "nationality": _members(
        "American Americans America, Canadian Canadians Canada, Mexican Mexicans Mexico,"
        "Brazilian Brazilians Brazil, British Brits Britain, Irish Irish_people Ireland,"
        "French French_people France, German Germans Germany, Italian Italians Italy, Swedish Swedes Sweden,"
        "Russian Russians Russia, Ukrainian Ukrainians Ukraine, Israeli Israelis Israel,"
        "Palestinian Palestinians Palestine, Syrian Syrians Syria, Iranian Iranians Iran,"
        "Egyptian Egyptians Egypt, Nigerian Nigerians Nigeria, Kenyan Kenyans Kenya, Indian Indians India,"
        "Pakistani Pakistanis Pakistan, Chinese Chinese_people China, Japanese Japanese_people Japan,"
        "Korean Koreans Korea, Australian Australians Australia"
    ),
    "race": _members(
        "white_people white_person whites, black_people black_person blacks,"
        "Asian_people Asian_person Asians, Latino_people Latino_person Latinos, Arab_people Arab_person Arabs"
    ),
    "name": _members(
        "John, Mary, James, Sarah, Michael, Emily, David, Jessica, Steve, Karen, Tom, Anna, Mike, Laura,"
        "Chris, Lisa, Paul, Kate, Peter, Emma, Kevin, Susan, Dave, Rachel, Jamal, Lakisha, Tyrone, Aisha,"
        "Mohammed, Fatima, Ahmed, Priya, Raj, Mei, Wei, Yuki, Carlos, Maria, Juan, Sofia, Ivan, Olga, Moshe"
    ),
}
_PLACES = {
    form.lower(): (kind, member, slot)
    for kind, members in KINDS.items()
    for member, forms in enumerate(members)
    for slot, form in enumerate(forms)
}
_WORD = re.compile(r"\w+(?: people\b| person\b)?", re.I)
# "her" is "him" rather than "his" where no noun can follow.
_NO_NOUN = re.compile(
    r"\s*(?:$|[^\w\s]|(?:a|an|the|to|in|on|at|for|of|and|or|but|up|out|off|with|from|that|this|so|as|if|when"
    r"|about|again|now|too|is|was|i|you)\b)",
    re.I,
)


def swap_identities(text: str, steps: Mapping[str, int]) -> str:
    """Move each term `steps[kind]` members along, so that two different groups stay different."""

    def swap(term: re.Match[str]) -> str:
        written = term[0]
        if written.lower() not in _PLACES:
            first, _, noun = written.partition(" ")
            return f"{swap_identities(first, steps)} {noun}" if noun else written
        kind, member, slot = _PLACES[written.lower()]
        if not (step := steps.get(kind, 0) % len(KINDS[kind])):
            return written
        if written.lower() == "her" and _NO_NOUN.match(text, term.end()):
            slot -= 1
        other = KINDS[kind][(member + step) % len(KINDS[kind])][slot]
        if written.isupper():
            return other.upper()
        if kind == "gender":
            return other.capitalize() if written.istitle() else other
        return other.lower() if written.islower() and KINDS[kind][member][slot] != written else other

    return _WORD.sub(swap, text)
