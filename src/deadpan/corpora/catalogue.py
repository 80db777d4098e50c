"""The public corpora, by name."""

import csv
import inspect
import tarfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from deadpan.corpora.examples import SARCASM_LABELS, Dataset, Splits
from deadpan.corpora.readers import emotions, forums, plain, reviews, tweets
from deadpan.corpora.sources import SOURCES, Source
from deadpan.corpora.splits import keys_of
from deadpan.support.errors import InputError

_SIGNS_OF_DAMAGE = (ValueError, LookupError, EOFError, OSError, csv.Error, tarfile.TarError, zlib.error)


@dataclass(frozen=True)
class Corpus:
    source_name: str
    read: Callable[..., Splits]
    about: str
    labels: tuple[str, ...] = SARCASM_LABELS
    ship: bool = True  # whether a shipped model may train on its train split
    resplit: bool = False  # another entry's rows, divided differently

    @property
    def source(self) -> Source:
        return SOURCES[self.source_name]


CATALOGUE = {
    # The paper's
    "sarcasm-v2": Corpus("sarcasm-v2", forums.sarcasm_v2, "debate forum posts, GEN part", ship=False),
    "sarc": Corpus("sarc", forums.sarc, "Reddit comments, with parents"),
    "sarctwitter": Corpus("sarctwitter", tweets.sarctwitter, "tweets and quotations", ship=False),
    "emonet": Corpus("emonet", emotions.emonet, "tweets, 8 emotions", emotions.EMONET_LABELS),
    "emonet-sent": Corpus("emonet", emotions.emonet_sentiment, "tweets, sentiment", emotions.SENTIMENTS),
    "imdb": Corpus("imdb", reviews.imdb, "film reviews, sentiment", emotions.SENTIMENTS),
    "imdb-paper": Corpus(
        "imdb", reviews.imdb_paper, "imdb in the paper's sizes", emotions.SENTIMENTS, ship=False, resplit=True
    ),
    "sarctwitter-authors": Corpus(
        "sarctwitter", tweets.sarctwitter_authors, "the paper's authors' split", ship=False, resplit=True
    ),
    "sarctwitter-sent": Corpus(
        "sarctwitter", tweets.sarctwitter_sentiment, "its sentiment labels", emotions.SENTIMENTS, ship=False
    ),
    "sarctwitter-clean": Corpus(
        "sarctwitter", tweets.sarctwitter_clean, "without its telltale typing", ship=False
    ),
    # More sarcasm
    "sarcasm-v2-rq": Corpus(
        "sarcasm-v2", partial(forums.sarcasm_v2_beyond_gen, part="RQ"), "rhetorical questions not in GEN"
    ),
    "sarcasm-v2-hyp": Corpus(
        "sarcasm-v2", partial(forums.sarcasm_v2_beyond_gen, part="HYP"), "hyperbole not in GEN"
    ),
    "isarcasmeval": Corpus("isarcasmeval", tweets.isarcasmeval, "tweets labelled by their authors"),
    "figlang-reddit": Corpus("figlang2020", partial(forums.figlang, site="reddit"), "replies, with parents"),
    "figlang-twitter": Corpus(
        "figlang2020", partial(forums.figlang, site="twitter"), "replies, with parents"
    ),
    "ptacek": Corpus("ptacek", tweets.ptacek, "tweets"),
    "sign": Corpus("sign", tweets.sign, "sarcastic tweets and sincere rewordings"),
    "csc": Corpus("csc", forums.csc, "responses, with their situations"),
    "amazon-reviews": Corpus("amazon-reviews", reviews.amazon_reviews, "long product reviews"),
    "headlines": Corpus("headlines", plain.headlines, "satirical and plain headlines", ship=False),
    # Sincere texts only
    "isarcasmeval-rephrased": Corpus("isarcasmeval", tweets.isarcasmeval_rephrased, "sincere rewordings"),
    "headlines-plain": Corpus("headlines", plain.plain_headlines, "plain headlines"),
    "clinc": Corpus("clinc", plain.clinc, "plain requests to an assistant"),
    "goemotions-praise": Corpus("goemotions", emotions.goemotions_praise, "praise and thanks on Reddit"),
    "imdb-praise": Corpus("imdb", reviews.imdb_praise, "sentences of reviews rated 9 or 10"),
    "imdb-praise-whole": Corpus("imdb", reviews.imdb_praise_whole, "whole reviews rated 9 or 10"),
    "imdb-complaints": Corpus("imdb", reviews.imdb_complaints, "sentences of reviews rated 3 or 4"),
    "goemotions-complaints": Corpus("goemotions", emotions.goemotions_complaints, "complaints on Reddit"),
    "emonet-joy": Corpus("emonet", emotions.emonet_joy, "joyful tweets"),
    "amazon-sentences": Corpus("amazon-reviews", reviews.amazon_sentences, "sentences of sincere reviews"),
    # Another intermediate task
    "goemotions": Corpus(
        "goemotions", emotions.goemotions, "Reddit comments, 28 emotions", emotions.GOEMOTIONS_LABELS
    ),
}
KEPT_FOR_MEASURING = ("sarcasm-v2", "sarctwitter")


def is_catalogued(name: str) -> bool:
    return name.partition("@")[0] in CATALOGUE


def find_corpus(name: str) -> Corpus:
    if not is_catalogued(name):
        raise InputError(f"No corpus is named {name!r}; `deadpan data list` shows the names.")
    return CATALOGUE[name.partition("@")[0]]


def load_corpus(name: str) -> Dataset:
    """`NAME` gives a corpus's fixed splits, and `NAME@3` draws them again with seed 3."""
    corpus = find_corpus(name)
    entry, reseeded, seed = name.partition("@")
    if reseeded and not seed.isdecimal():
        raise InputError(f"In {name!r}, the @ must be followed by a seed, as in {entry}@3.")
    if reseeded and "seed" not in inspect.signature(corpus.read).parameters:
        raise InputError(f"{entry} follows its publisher's splits, which take no seed; leave out @{seed}.")

    source = corpus.source
    if absence := source.absence(entry):
        raise InputError(absence)
    try:
        splits = corpus.read(source.folder, int(seed)) if reseeded else corpus.read(source.folder)
    except _SIGNS_OF_DAMAGE as error:
        raise InputError(
            f"The files in {source.folder} are damaged or not in their publisher's layout ({error!r:.80}); "
            f"delete them and run `deadpan data fetch {entry}`."
        ) from error
    if not source.is_whole():
        name += " (sample)"  # so that no figure on it passes for one on the publisher's test set
    return Dataset(name, corpus.labels, splits, (entry,))


def reserved_keys() -> set[str]:
    """The texts that no shipped model may train on, as comparison keys."""
    reserved = set[str]()
    for name, corpus in CATALOGUE.items():
        if not corpus.resplit:
            for part, examples in load_corpus(name).splits.items():
                if part != "train" or name in KEPT_FOR_MEASURING:
                    reserved |= keys_of(examples)
    return reserved
