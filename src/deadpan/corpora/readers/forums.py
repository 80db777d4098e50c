"""Sarcasm in forum posts, Reddit comments and conversations."""

import re
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from deadpan.corpora.examples import Example, Splits
from deadpan.corpora.readers import files
from deadpan.corpora.splits import PAPER_SHARES, excluding, keys_of, split, split_beside_test

# Sarcasm V2 spells the forum's smileys out, sometimes run into the next word.
_SMILEYS = {
    "agree": "👍", "angel": "😇", "angry": "😠", "banghead": "🤦", "birthdaycake": "🎂", "bouncer": "😄",
    "bye": "👋", "censored": "🤬", "chicken": "🐔", "clown": "🤡", "confused": "😕", "cool": "😎",
    "cry": "😢", "donno": "🤷", "embarrassed": "😳", "frazzled": "😵", "good": "👍", "hoho": "😂",
    "ic": "🧐", "idea": "💡", "kill": "🔪", "love": "😍", "mad": "😡", "rolleyes": "🙄", "smilie": "🙂",
    "wow": "😮",
}  # fmt: skip
_SPELT_SMILEY = re.compile(f"emoticonx({'|'.join(_SMILEYS)})", re.I)

# "You forgot the /s" is labelled sarcastic only because it ended in the marker, which was then cut.
_CUT_MARKER_REMARK = re.compile(
    r"\b(?:forgot|dropped|missed|missing|needs?)(?: to (?:put|add))? (?:the|this|your|an?)\W*$", re.I
)
_SPACED_CONTRACTION = re.compile(r"(?<=\w) ?’ (?=(?:s|t|d|m|re|ve|ll)\b)", re.I)
_SPACED_PUNCTUATION = re.compile(r" (?=[.,!?:;%)”])|(?<=[($“]) ")
_SPACED_QUOTATION = re.compile(r'" ([^"]*) "')


def _sarcasm_v2_part(folder: Path, part: str) -> list[Example]:
    records = files.records(folder / f"{part}-sarc-notsarc.csv")
    return [Example(record["text"], int(record["class"] == "sarc")) for record in records]


def sarcasm_v2(folder: Path, seed: int = 0) -> Splits:
    """The GEN part with its text untouched, as the paper used it."""
    return split(_sarcasm_v2_part(folder, "GEN"), PAPER_SHARES, seed)


def sarcasm_v2_beyond_gen(folder: Path, seed: int = 0, *, part: str) -> Splits:
    examples = excluding(_sarcasm_v2_part(folder, part), keys_of(_sarcasm_v2_part(folder, "GEN")))
    drawn = [
        example._replace(text=_SPELT_SMILEY.sub(lambda spelt: _SMILEYS[spelt[1].lower()], example.text))
        for example in examples
    ]
    return split(drawn, PAPER_SHARES, seed)


def sarc(folder: Path) -> Splits:
    """The publisher's balanced files when present, else a sample in Kaggle's layout."""

    def examples(rows: Iterable[list[str]]) -> list[Example]:
        return [Example(row[1], int(row[0]), row[9]) for row in rows if row[0] != "label" and row[1].strip()]

    if all(files.find(folder / f"{s}-balanced.csv") for s in ("train", "test")):
        train, test = (examples(files.rows(folder / f"{s}-balanced.csv", "\t")) for s in ("train", "test"))
    else:
        train, test = (examples(files.rows(folder / f"sample-{s}.csv")) for s in ("train", "test"))
    return split_beside_test([row for row in train if not _CUT_MARKER_REMARK.search(row.text)], test)


def figlang(folder: Path, *, site: str) -> Splits:
    # The tweets were published tokenised ("can ’ t ? ?"), which no user's text looks like.
    restore = _detokenise if site == "twitter" else str

    def examples(part: str) -> list[Example]:
        return [
            Example(restore(row["response"]), int(row["label"] == "SARCASM"), restore(row["context"][-1]))
            for row in files.json_lines(folder / f"sarcasm_detection_shared_task_{site}_{part}.jsonl")
        ]

    return split_beside_test(examples("training"), examples("testing"))


def _detokenise(text: str) -> str:
    text = _SPACED_QUOTATION.sub(r'"\1"', _SPACED_CONTRACTION.sub("’", text))
    return _SPACED_PUNCTUATION.sub("", text)


def csc(folder: Path) -> Splits:
    """A response is sarcastic when its mean rating is above the middle of the scale from 1 to 6."""

    def examples(part: str) -> list[Example]:
        return [
            Example(
                item["text"]["response"],
                int(mean(map(float, item["annotations"].values())) > 3.5),
                item["text"]["context"],
            )
            for item in files.json_document(folder / f"CSC_{part}.json").values()
        ]

    return {"train": examples("train"), "validation": examples("dev"), "test": examples("test")}
