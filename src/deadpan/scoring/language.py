"""Noticing a file in another language, whose scores would look as sure as any and mean little."""

from deadpan.tables.columns import WORD

# Frequent in English, and rare in the other languages that share its letters.
ENGLISH = """
    the and you your of to that this these those it its is are were be been have has had not with for from
    they their them there she his our my what when where why how who which would could should can did does
    but just very really too much more some any than then about after again another because only out up at
    by if get got like love know think people time day good great bad best well new now never thanks thank
    yeah nice works don didn doesn isn
"""
ENGLISH_WORDS = frozenset(ENGLISH.split())
MIN_ENGLISH_SHARE = 0.08
MIN_LETTERS = 100  # fewer are no evidence
ALWAYS_READ = 1000
THEN_READ_EVERY = 20


class LanguageCheck:
    def __init__(self) -> None:
        self._texts = self._letters = self._words = self._english = 0

    def add(self, text: str) -> None:
        self._texts += 1
        if self._texts > ALWAYS_READ and self._texts % THEN_READ_EVERY:
            return
        tokens = (token for token in text[:500].lower().split() if not token.startswith(("@", "#", "http")))
        words = WORD.findall(" ".join(tokens))
        self._letters += sum(map(len, words))
        self._words += len(words)
        self._english += sum(word in ENGLISH_WORDS for word in words)

    @property
    def looks_foreign(self) -> bool:
        return self._letters >= MIN_LETTERS and self._english < MIN_ENGLISH_SHARE * self._words
