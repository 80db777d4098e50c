"""The publishers' layouts and their traps, on made-up files."""

import bz2
import gzip
import tarfile

import pytest

from deadpan import InputError
from deadpan.corpora.catalogue import load_corpus
from deadpan.corpora.datasets import load_dataset
from deadpan.corpora.examples import Example
from deadpan.corpora.labelled import FileOptions


@pytest.fixture
def put(tmp_path, monkeypatch):
    monkeypatch.setenv("DEADPAN_DATA", str(tmp_path))

    def put(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes({".gz": gzip.compress, ".bz2": bz2.compress}.get(path.suffix, bytes)(text.encode()))

    return put


def all_rows(name):
    return sorted(row for rows in load_corpus(name).splits.values() for row in rows)


def put_sarc(put, suffix=""):
    def row(label, text):
        return f"{label}\t{text}\tuser\tsub\t1\t1\t0\t2016-01\t1\tthe parent\n"

    train = [row(i % 2, f"reply {i}") for i in range(20)]
    traps = [row(1, ""), row(1, "I think you forgot the"), row(0, "IN BOTH!")]
    put(f"sarc/train-balanced.csv{suffix}", "".join(train + traps))
    put(f"sarc/test-balanced.csv{suffix}", row(1, '"in ""both"""'))


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2"])
def test_sarc_in_the_publishers_layout(put, suffix):
    put_sarc(put, suffix)
    sarc = load_corpus("sarc")
    assert sarc.name == "sarc"
    assert sarc.splits["test"] == [Example('in "both"', 1, "the parent")]
    assert (len(sarc.splits["train"]), len(sarc.splits["validation"])) == (16, 4)


def test_contexts_come_only_when_asked_for(put):
    put_sarc(put)
    assert not load_dataset("sarc", FileOptions()).has_contexts
    assert load_dataset("sarc", FileOptions(context_column="context")).has_contexts


def test_emonet_loses_the_hashtag_that_gave_the_label(put):
    for name in ("Train", "Val", "Test"):
        put(f"emonet/Emo{name}1.tsv", '"two\nlines #yay #happy"\tjoy\r\nugh #scared\tfear\r\n')
    sentiment = load_corpus("emonet-sent")
    assert [(row.text, sentiment.labels[row.label]) for row in sentiment.splits["test"]] == [
        ("two\nlines #yay", "positive"),
        ("ugh", "negative"),
    ]
    with pytest.raises(InputError, match="no sarcasm labels"):
        load_dataset("emonet", FileOptions())


def test_imdb_unpacked_or_archived(put, tmp_path):
    for half in ("train", "test"):
        for i in range(10):
            put(f"imdb/aclImdb/{half}/pos/{i}_9.txt", f"{half} good<br /><br />film\x85{i}")
            put(f"imdb/aclImdb/{half}/neg/{i}_2.txt", f"{half} bad film {i}")
    put("imdb/aclImdb/train/unsup/0_0.txt", "unlabelled")
    unpacked = load_corpus("imdb").splits
    assert Example("test good film 3", 1) in unpacked["test"]
    assert [row.text[:5] for row in unpacked["train"] + unpacked["validation"]] == ["train"] * 20

    (tmp_path / "packed/imdb").mkdir(parents=True)
    with tarfile.open(tmp_path / "packed/imdb/aclImdb_v1.tar.gz", "w:gz") as tar:
        tar.add(tmp_path / "imdb/aclImdb", "aclImdb")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEADPAN_DATA", str(tmp_path / "packed"))
        assert load_corpus("imdb").splits == unpacked


def test_ptacek_loses_broken_rows_tags_spaces_and_repeats(put):
    header = ",Unnamed: 0,tweet,label\n"
    put(
        "ptacek/sarcastic_all_no_hashtags.csv",
        header + "0,0,Nice  day ,1\n1,1,Fun #sarcasm,1\n2,2,nice day,1\n",
    )
    put("ptacek/negative_all.csv", header + "0,0,cut\rin two,0\n1,1,Hello,0\n")
    assert all_rows("ptacek") == [Example("Fun", 1), Example("Hello", 0), Example("Nice day", 1)]


def test_sign_keeps_each_tweet_once_with_a_real_rewording(put):
    put("sign/train.csv", " love rain, love rain\n love rain, hate rain\n love rain, rain is bad\n")
    assert all_rows("sign") == [Example("hate rain", 0), Example("love rain", 1)]


def test_a_missing_corpus_says_how_to_get_it(put):
    with pytest.raises(InputError, match=r"deadpan data fetch emonet-sent.*DEADPAN_DATA"):
        load_corpus("emonet-sent")
    with pytest.raises(InputError, match=r"github\.com/ef2020.*put sample\.csv in"):
        load_corpus("amazon-reviews")


def test_damaged_files_are_named(put):
    put("clinc/data_full.json", '{"train": [')
    with pytest.raises(InputError, match="damaged"):
        load_corpus("clinc")


def test_only_splits_of_our_own_take_a_seed(put):
    put("sign/train.csv", "".join(f"love {i}, hate {i}\n" for i in range(30)))
    assert load_corpus("sign@0").splits == load_corpus("sign").splits != load_corpus("sign@1").splits
    with pytest.raises(InputError, match="take no seed"):
        load_corpus("emonet@1")


def test_a_mixture_takes_the_rows_that_it_names(put, tmp_path):
    put_sarc(put)
    put("sign/train.csv", "".join(f"love {i}, hate {i}\n" for i in range(30)))
    put("mix.toml", "sarc = {train = 5, validation = 2}\nsign = {train = 1000}\n")
    mixture = load_dataset(tmp_path / "mix.toml", FileOptions())
    assert mixture.corpora == ("sarc", "sign")
    assert [len(mixture.splits[part]) for part in ("train", "validation")] == [5 + 44, 2]
