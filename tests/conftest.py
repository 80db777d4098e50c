"""Tiny encoders and made-up labelled texts, so that no test needs the network."""

import csv
import os
import random

os.environ["HF_HUB_OFFLINE"] = "1"

import pytest
from hypothesis import settings

import deadpan
from deadpan.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

OPENINGS = {1: ["oh great", "just perfect", "how wonderful"], 0: ["sadly", "please note", "i see"]}
EVENTS = ["the train is late", "it rains again", "my phone died", "the printer broke", "we have a meeting"]
ENDINGS = [
    "today",
    "this morning",
    "at work",
    "on monday",
    "before lunch",
    "as usual",
    "right now",
    "at home",
]
WORDS = sorted({word for line in [*OPENINGS[0], *OPENINGS[1], *EVENTS, *ENDINGS] for word in line.split()})
TINY_RECIPE = """
max_tokens = 32
[stage]
learning_rate = 4e-3
epochs = 4
min_steps = 0
freeze_embeddings = false
frozen_share = 0
[intermediate]
epochs = 1
"""


def make_rows(count, seed=0, sarcastic_share=0.5):
    """Distinct (text, label) pairs whose opening gives the label."""
    chance, rows = random.Random(seed), {}
    while len(rows) < count:
        label = int(len(rows) < count * sarcastic_share)
        words = [
            chance.choice(OPENINGS[label]),
            chance.choice(EVENTS),
            *chance.sample(ENDINGS, chance.randint(0, 3)),
        ]
        rows[" ".join(words)] = label
    return list(rows.items())


def save_csv(path, rows, header=("text", "label")):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def save_encoder(kind, folder):
    import torch
    import transformers
    from tokenizers import ByteLevelBPETokenizer

    if kind == "roberta":
        bpe = ByteLevelBPETokenizer()
        specials = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
        bpe.train_from_iterator(
            [" " + " ".join(WORDS), *WORDS] * 2, special_tokens=specials, show_progress=False
        )
        bpe.save_model(str(folder))
        tokenizer = transformers.RobertaTokenizer.from_pretrained(folder)
        particulars = {"type_vocab_size": 1}
    else:
        vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *"[]↑{},!"]
        tokenizer = transformers.BertTokenizer(vocab={token: i for i, token in enumerate(vocabulary)})
        ids = {"bos_token_id": 2, "cls_token_id": 2, "eos_token_id": 3, "sep_token_id": 3}
        particulars = (
            {"local_attention": 6, "global_attn_every_n_layers": 3, **ids} if kind == "modernbert" else {}
        )
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(tokenizer),
        pad_token_id=tokenizer.pad_token_id,
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        max_position_embeddings=128,
        initializer_range=0.1,
        **particulars,
    )
    torch.manual_seed(0)
    model = transformers.AutoModel.from_config(config)
    for weight in model.parameters():  # or a forgotten bias, which starts at zero, would go unnoticed
        if weight.ndim == 1:
            weight.data += 0.05 * torch.randn_like(weight)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def labelled_rows():
    return make_rows


@pytest.fixture(scope="session")
def write_csv():
    return save_csv


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("DEADPAN_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def encoders(tmp_path_factory):
    return {
        kind: save_encoder(kind, tmp_path_factory.mktemp(kind)) for kind in ("bert", "roberta", "modernbert")
    }


@pytest.fixture(scope="session")
def tiny(encoders, tmp_path_factory):
    """Arguments of `deadpan.train` that make it finish in a second."""
    recipe = tmp_path_factory.mktemp("recipe") / "tiny.toml"
    recipe.write_text(TINY_RECIPE)
    return {"encoder": encoders["bert"], "recipe": recipe}


@pytest.fixture(scope="session")
def labels_csv(tmp_path_factory):
    return save_csv(tmp_path_factory.mktemp("data") / "labels.csv", make_rows(200))


@pytest.fixture(scope="session")
def tiny_model(tiny, labels_csv, tmp_path_factory):
    """The folder of a trained model."""
    folder = tmp_path_factory.mktemp("trained")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEADPAN_CACHE", str(folder / "cache"))
        deadpan.train(labels_csv, out=folder / "model", **tiny)
    return folder / "model"


@pytest.fixture
def deadpan_cli(capsys):
    """Run the command line in this process, and return its status, output and messages."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return stopped.value.code or 0, *capsys.readouterr()

    return run
