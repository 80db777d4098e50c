"""Splitting texts into words, for the models that have no vocabulary of their own."""

from collections.abc import Iterable

from tokenizers import Regex, Tokenizer, models, pre_tokenizers, processors

_EMOTICON = r"[:;=][-o^']?[()\[\]DPpOo/\\|*](?!\w)|<3"
# An emoticon, a word, a run of sentence punctuation such as "?!" or "...", or any other mark.
WORD = rf"{_EMOTICON}|\w+(?:'\w+)*|[.!?]+|[^\w\s]"
START, END, UNKNOWN = "[START]", "[END]", "[UNKNOWN]"


def word_tokenizer(texts: Iterable[str]) -> tuple[str, list[str]]:
    """A tokenizer's JSON that gives each word of these texts an id, and the words in the order of their ids.

    It learns nothing, so test texts may be among them.
    """
    splitter = pre_tokenizers.Split(Regex(WORD), behavior="removed", invert=True)
    found = (word for text in texts for word, _ in splitter.pre_tokenize_str(text))
    words = [START, END, UNKNOWN, *sorted(set(found))]
    tokenizer = Tokenizer(models.WordLevel({word: id_ for id_, word in enumerate(words)}, UNKNOWN))
    tokenizer.pre_tokenizer = splitter
    tokenizer.post_processor = processors.TemplateProcessing(
        single=f"{START} $A {END}", pair=f"{START} $A {END} $B {END}", special_tokens=[(START, 0), (END, 1)]
    )
    return tokenizer.to_str(), words
