import random

import numpy as np
import pytest
import torch
import transformers

import deadpan
from deadpan.detector.tokens import Tokens
from deadpan.training.export import finish, pruning
from deadpan.training.network.classifier import Classifier
from deadpan.training.network.pretrained import load_pretrained


def random_inputs(count, seed):
    chance = random.Random(seed)
    lengths = (chance.randint(3, 12) for _ in range(count))
    return [Tokens([chance.randrange(5, 30) for _ in range(length)], length) for length in lengths]


def widths(model):
    return [layer.output.dense.in_features for layer in model.encoder.encoder.layer]


@pytest.fixture(autouse=True)
def seeded_heads():
    torch.manual_seed(0)


@pytest.fixture
def train(tiny, labels_csv, tmp_path, monkeypatch):
    recipe = tmp_path / "pruned.toml"
    recipe.write_text(f"neurons_kept = 0.5\n{tiny['recipe'].read_text()}")

    def run(least_texts=100, **options):
        monkeypatch.setattr(pruning, "LEAST_TEXTS", least_texts)
        return deadpan.train(labels_csv, out=tmp_path / "model", **tiny | {"recipe": recipe} | options)

    return run


@pytest.mark.parametrize(
    ("kind", "pooling", "left"), [("bert", "cls", [32, 64]), ("roberta", "mean", [32, 32])]
)
def test_a_neuron_that_copies_another_goes_at_no_cost(encoders, kind, pooling, left):
    model = Classifier(load_pretrained(encoders[kind]).encoder, pooling, 2).eval()
    for layer in model.encoder.encoder.layer:
        for weight in layer.intermediate.dense.parameters():
            weight.data[32:] = weight.data[:32]
    slim = pruning.pruned(model, random_inputs(300, 0), 0.5)

    with torch.no_grad():
        before, after = (each(random_inputs(50, 1)).diff() for each in (model, slim))
    assert (widths(model), widths(slim)) == ([64, 64], left)
    assert (after - before).std() < 0.02 * before.std()


def test_the_layer_that_matters_keeps_more(encoders):
    model = Classifier(load_pretrained(encoders["bert"]).encoder, "mean", 2).eval()
    model.encoder.encoder.layer[0].output.dense.weight.data *= 1e-3
    first, second = widths(pruning.pruned(model, random_inputs(300, 0), 0.5))
    assert (first, second) == (16, 64)


def test_the_graph_is_pruned_and_the_float32_weights_stay_whole(train, tiny_model, labelled_rows, tmp_path):
    slim, whole = train(), deadpan.load(tiny_model)
    unseen = [text for text, _ in labelled_rows(100, seed=2)]
    assert np.abs(slim.scores(unseen) - whole.scores(unseen)).mean() < 0.02
    assert len(slim.graph) < len(whole.graph)
    assert transformers.AutoModel.from_pretrained(tmp_path / "model").config.intermediate_size == 64
    assert "50% of its neurons" in (tmp_path / "model" / "README.md").read_text()


def test_every_neuron_stays_where_pruning_costs_f1(train, monkeypatch):
    def damaging(model, inputs, share):
        damaged = Classifier(model.encoder, model.pooling, 2)
        damaged.head.weight.data = -model.head.weight.data
        return damaged

    monkeypatch.setattr(finish, "pruned", damaging)
    manifest = train().manifest
    assert manifest.neurons_kept == 1
    assert manifest.metrics["validation"]["macro_f1"] > 0.95


def test_a_few_texts_prune_nothing(train):
    assert train(least_texts=1000).manifest.neurons_kept == 1


def test_modernbert_is_left_whole(train, encoders):
    assert train(encoder=encoders["modernbert"]).manifest.neurons_kept == 1
