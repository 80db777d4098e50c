"""The catalogue against the real files, where DEADPAN_DATA names them."""

import hashlib
import os
import re
from collections import Counter
from functools import cache

import pytest

from deadpan.corpora.catalogue import CATALOGUE, load_corpus
from deadpan.corpora.readers import files
from deadpan.corpora.sources import SOURCES
from deadpan.corpora.splits import keys_of

pytestmark = pytest.mark.skipif("DEADPAN_DATA" not in os.environ, reason="DEADPAN_DATA is not set")

# Training, validation and test rows, and a digest of the validation split: no shipped model trains on it,
# so it must never change.
EXPECTED = {
    "sarcasm-v2": (4696, 1172, 652, "168b6210"),
    "sarc": (118704, 29675, 10000, "1827fef1"),
    "sarctwitter": (716, 179, 99, "773a0a28"),
    "emonet": (38673, 4833, 4833, "9d30518b"),
    "emonet-sent": (38673, 4833, 4833, "9d30518b"),
    "imdb": (22390, 2487, 25000, "a3f5e0ba"),
    "imdb-paper": (40000, 5000, 5000, "d64f98fd"),
    "sarctwitter-authors": (716, 179, 99, "81a5958d"),
    "sarctwitter-sent": (716, 179, 99, "773a0a28"),
    "sarctwitter-clean": (716, 179, 99, "308ee49b"),
    "sarcasm-v2-rq": (949, 236, 131, "61fe8a8e"),
    "sarcasm-v2-hyp": (798, 199, 110, "b52f0a93"),
    "isarcasmeval": (2774, 692, 1400, "3fbfd435"),
    "figlang-reddit": (3520, 880, 1800, "377ce3f0"),
    "figlang-twitter": (3999, 999, 1800, "dcd8d186"),
    "ptacek": (41451, 10361, 5756, "3eaab7ee"),
    "sign": (3290, 815, 456, "13db8c83"),
    "csc": (5628, 704, 704, "1c72c81c"),
    "amazon-reviews": (457, 113, 284, "edab95c7"),
    "headlines": (20607, 5151, 2861, "f03bc43b"),
    "isarcasmeval-rephrased": (689, 173, 0, "3f9496aa"),
    "headlines-plain": (10790, 2697, 1498, "ddba2345"),
    "clinc": (15100, 3100, 5500, "a3c6e798"),
    "goemotions-praise": (4573, 1148, 643, "1979a974"),
    "imdb-praise": (6293, 682, 7345, "ab979e97"),
    "imdb-praise-whole": (6293, 682, 7345, "15df7bdc"),
    "imdb-complaints": (4562, 514, 5177, "c9c035a0"),
    "goemotions-complaints": (2919, 751, 397, "5e9b65c2"),
    "emonet-joy": (15069, 1884, 1894, "528b8e2b"),
    "amazon-sentences": (1030, 269, 658, "e4fcaca7"),
    "goemotions": (26163, 6527, 3618, "a16868cb"),
}


@cache
def splits_of(name):
    if not CATALOGUE[name].source.is_present():
        pytest.skip(f"{name} is not on disk")
    return load_corpus(name).splits


def texts_of(name):
    return [row.text for rows in splits_of(name).values() for row in rows]


@pytest.mark.parametrize("name", CATALOGUE)
def test_sizes_and_the_fixed_validation_split(name):
    splits = splits_of(name)
    if name == "sarc" and SOURCES["sarc"].is_whole():
        pytest.skip("these figures are the sample's")
    digest = hashlib.sha256("\0".join(row.text for row in splits["validation"]).encode()).hexdigest()[:8]
    sizes = [len(splits.get(part, [])) for part in ("train", "validation", "test")]
    assert (*sizes, digest) == EXPECTED[name]


def test_emonet_matches_the_papers_tables_3_and_4():
    labels = CATALOGUE["emonet"].labels
    assert Counter(labels[row.label] for row in splits_of("emonet")["train"]) == {
        "joy": 15069, "sadness": 7400, "fear": 5198, "anger": 2795,
        "surprise": 2758, "disgust": 2362, "trust": 1779, "anticipation": 1312,
    }  # fmt: skip
    assert [sum(row.label for row in rows) for rows in splits_of("emonet-sent").values()] == [
        20918,
        2603,
        2599,
    ]


@pytest.mark.parametrize(
    "name", ["sarcasm-v2", "sarc", "sarctwitter", "isarcasmeval", "figlang-reddit", "ptacek"]
)
def test_no_training_text_is_also_held_out(name):
    splits = splits_of(name)
    assert not keys_of(splits["train"]) & keys_of(splits["validation"] + splits["test"])


@pytest.mark.parametrize("name", ["sarcasm-v2-rq", "sarcasm-v2-hyp"])
def test_the_shippable_parts_of_sarcasm_v2_hold_nothing_of_gen(name):
    gen = keys_of(row for rows in splits_of("sarcasm-v2").values() for row in rows)
    assert not gen & keys_of(splits_of(name)["train"])


@pytest.mark.parametrize(
    ("name", "trap"),
    [
        ("imdb", "<br />|\x85"),
        ("ptacek", r"(?i)#sarcasm|\s$"),
        ("sarctwitter-clean", r"\\|  | [.,!?]( |$)"),
        ("sarcasm-v2-hyp", "(?i)emoticonx"),
        ("figlang-twitter", r" \? \?| ’ t\b"),
    ],
)
def test_traps_are_gone(name, trap):
    assert sum(bool(re.search(trap, text)) for text in texts_of(name)) == 0


def test_the_papers_corpora_keep_their_text_as_published():
    assert sum("\\" in text for text in texts_of("sarctwitter")) == 229


def test_sarc_in_the_publishers_layout(tmp_path):
    excerpt = SOURCES["sarc"].folder / "princeton-layout-excerpt.csv"
    if not excerpt.exists():
        pytest.skip("the excerpt is not on disk")
    for part in ("train", "test"):
        (tmp_path / f"{part}-balanced.csv").symlink_to(excerpt)
    test = CATALOGUE["sarc"].read(tmp_path)["test"]
    assert len(test) == 200 and all(row.context for row in test)


@pytest.mark.parametrize("name", [name for name in SOURCES if name not in ("sarc", "imdb")])
def test_the_hashes_for_fetching_are_those_of_the_files(name):
    source = SOURCES[name]
    if not source.is_present():
        pytest.skip(f"{name} is not on disk")
    for file_name, sha256 in zip(source.file_names, source.files.values(), strict=True):
        with files.open_text(source.folder / file_name) as file:
            assert hashlib.sha256(file.buffer.read()).hexdigest() == sha256
