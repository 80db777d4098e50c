"""Sarcasm in tweets."""

import re
from collections import defaultdict
from pathlib import Path

from deadpan.corpora.examples import SARCASTIC, SINCERE, Example, Splits
from deadpan.corpora.readers import files
from deadpan.corpora.splits import PAPER_SHARES, excluding, keys_of, split, split_beside_test
from deadpan.text.markers import remove_markers
from deadpan.text.normalise import comparison_key

_ARTEFACT = re.compile(r"\\| +(?= |[.,!?;:](?!\w))")


def _sarctwitter_file(path: Path) -> list[Example]:
    return [Example(row[1], int(row[5] == "Yes")) for row in files.rows(path) if row[0] != "Text_ID"]


def sarctwitter(folder: Path, seed: int = 0) -> Splits:
    """With its text untouched, as the paper used it."""
    return split(_sarctwitter_file(folder / "text_and_annorations.csv"), PAPER_SHARES, seed)


def sarctwitter_sentiment(folder: Path, seed: int = 0) -> Splits:
    """The same texts and splits, labelled with the sentiment that their authors meant."""
    polarities = {row[1]: row[2] for row in files.rows(folder / "text_and_annorations.csv")}
    return {
        part: [Example(row.text, int(polarities[row.text] == "1")) for row in rows]
        for part, rows in sarctwitter(folder, seed).items()
    }


def sarctwitter_authors(folder: Path) -> Splits:
    names = {"train": "Train1.csv", "validation": "Val1.csv", "test": "Test1.csv"}
    return {part: _sarctwitter_file(folder / name) for part, name in names.items()}


def sarctwitter_clean(folder: Path, seed: int = 0) -> Splits:
    """The same splits without the backslashes and double spaces of the plain texts, or the spaced
    punctuation of the sarcastic film reviews."""
    return {
        part: [example._replace(text=_ARTEFACT.sub("", example.text)) for example in examples]
        for part, examples in sarctwitter(folder, seed).items()
    }


def isarcasmeval(folder: Path) -> Splits:
    def examples(name: str, column: str) -> list[Example]:
        records = files.records(folder / name)
        return [Example(row[column], int(row["sarcastic"])) for row in records if row[column].strip()]

    return split_beside_test(examples("train.En.csv", "tweet"), examples("task_A_En_test.csv", "text"))


def isarcasmeval_rephrased(folder: Path) -> Splits:
    """The authors' sincere rewordings, each in the split of the tweet that it rewords."""
    rewordings = {row["tweet"]: row["rephrase"] for row in files.records(folder / "train.En.csv")}
    return {
        part: [Example(rewordings[row.text], SINCERE) for row in rows if rewordings[row.text].strip()]
        for part, rows in isarcasmeval(folder).items()
        if part != "test"
    }


def ptacek(folder: Path, seed: int = 0) -> Splits:
    distinct: dict[str, Example] = {}
    for name, label in (("sarcastic_all_no_hashtags.csv", SARCASTIC), ("negative_all.csv", SINCERE)):
        # Unquoted carriage returns broke a few rows apart; the header fails the same check.
        for row in files.rows(folder / name):
            if len(row) == 4 and row[3] == str(label):
                # Cutting the tags left stray spaces in the sarcastic tweets alone.
                text = " ".join(remove_markers(row[2]).split())
                distinct.setdefault(comparison_key(text), Example(text, label))
    distinct.pop("", None)
    return split(list(distinct.values()), PAPER_SHARES, seed)


def sign(folder: Path, seed: int = 0) -> Splits:
    """Each tweet once, with one of its rewordings in the same split."""
    rewordings = defaultdict(list)
    for tweet, rewording in files.rows(folder / "train.csv"):
        rewordings[tweet.strip()].append(Example(rewording.strip(), SINCERE))
    tweets = [Example(tweet, SARCASTIC) for tweet in rewordings]
    # A rewording that copies its tweet means that the reader saw no sarcasm to remove.
    copies = keys_of(tweets) | {""}
    return {
        part: [row for tweet in rows for row in (tweet, *excluding(rewordings[tweet.text], copies)[:1])]
        for part, rows in split(tweets, PAPER_SHARES, seed).items()
    }
