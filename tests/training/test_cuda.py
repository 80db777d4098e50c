"""The GPU's own routes, against the CPU's. The other tests of training use a GPU too, where there is one."""

import copy
import random
from dataclasses import replace

import numpy as np
import pytest
import torch

import deadpan
from deadpan.corpora.examples import SARCASM_LABELS, Dataset
from deadpan.detector.tokens import Tokens
from deadpan.training.hardware import Hardware
from deadpan.training.learner import Learner
from deadpan.training.network.classifier import Classifier, new_adapter
from deadpan.training.network.pretrained import load_pretrained
from deadpan.training.recipe import load_recipe
from deadpan.training.stage import Row, Stage
from deadpan.training.teacher import TorchReader, load_teacher

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def random_inputs(count):
    chance = random.Random(0)
    lengths = (chance.randint(3, 40) for _ in range(count))
    return [Tokens([chance.randrange(5, 30) for _ in range(length)], length // 2) for length in lengths]


def random_stage(**changes):
    rows = [Row(tokens, tokens, tokens.ids[1] % 2) for tokens in random_inputs(200)]
    settings = replace(load_recipe("paper").settings("any", is_target=True), **changes)
    return Stage(Dataset("any", SARCASM_LABELS, {}), settings, rows, rows)


def flat(tensors):
    return torch.cat([tensor.detach().cpu().flatten() for tensor in tensors])


def error(ours, reference):
    return ((ours - reference).norm() / reference.norm()).item()


@pytest.mark.parametrize(("bfloat16", "tolerance"), [(False, 1e-4), (True, 0.03)])
@pytest.mark.parametrize("pooling", ["cls", "mean"])
@pytest.mark.parametrize("kind", ["bert", "roberta", "modernbert"])
def test_logits_and_gradients_are_those_of_the_cpu(encoders, kind, pooling, bfloat16, tolerance):
    model, inputs = Classifier(load_pretrained(encoders[kind]).encoder, pooling, 2).eval(), random_inputs(70)
    model.freeze(embeddings=False, share=0)

    def results(hardware):
        with hardware.autocast():
            logits = model.to(hardware.device)(inputs)
        gradients = torch.autograd.grad(logits.square().sum(), list(model.trainable_weights().values()))
        return flat([logits]), flat(gradients)

    on_the_cpu, on_the_gpu = results(Hardware("cpu", False)), results(Hardware("cuda", bfloat16))
    assert max(map(error, on_the_gpu, on_the_cpu, strict=True)) < tolerance


@pytest.mark.parametrize(("rank", "share"), [(0, 0), (0, 0.5), (4, 0.5)])
@pytest.mark.parametrize("kind", ["bert", "modernbert"])
def test_replayed_steps_learn_what_the_cpu_learns(encoders, kind, rank, share):
    encoder = load_pretrained(encoders[kind]).encoder
    start = Classifier(encoder, "cls", 2, new_adapter(encoder, rank, share) if rank else None, beside=[2])
    start.freeze(embeddings=bool(share), share=share)
    stage = replace(random_stage(dropout=False), beside=[random_stage()])

    def change(hardware):
        learner = Learner(copy.deepcopy(start), stage, hardware)
        weights = learner.model.trainable_weights().values()
        learner.optimiser = torch.optim.SGD(weights)  # the others blow up the rounding of tiny gradients
        learner.peak_rate = 0.02
        losses = [learner.learn(batch, step) for step, batch in enumerate(stage.batches(0, seed=0))]
        return torch.tensor(losses), flat(weights) - flat(start.trainable_weights().values())

    on_the_cpu, on_the_gpu = change(Hardware("cpu", False)), change(Hardware("cuda", True))
    assert max(map(error, on_the_gpu, on_the_cpu, strict=True)) < 0.05


def test_a_replay_drops_out_by_its_seed(encoders):
    stage = random_stage()
    learner = Learner(
        Classifier(load_pretrained(encoders["bert"]).encoder, "cls", 2), stage, Hardware("cuda", True)
    )
    learner.peak_rate, batch = 0, stage.batches(0, seed=0)[0]

    def loss(seed):
        torch.manual_seed(seed)
        return learner.learn(batch, 0)

    recorded, other, replayed = loss(1), loss(2), loss(1)
    assert recorded == pytest.approx(replayed, abs=1e-6)
    assert recorded != pytest.approx(other, abs=1e-4)


def test_a_teacher_scores_on_the_gpu_as_its_graph_does(tiny_model, labelled_rows):
    texts, teacher = ["", *(text for text, _ in labelled_rows(300, seed=3))], load_teacher(tiny_model)
    assert isinstance(teacher.runtime, TorchReader)
    np.testing.assert_allclose(teacher.scores(texts), deadpan.load(tiny_model).scores(texts), atol=0.03)
