"""Our unpadded forward pass and our ONNX graph, against padded `transformers`."""

import numpy as np
import onnx
import pytest
import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from deadpan import InputError
from deadpan.detector.runtime import Runtime
from deadpan.detector.tokens import Tokeniser
from deadpan.training.export.graph import build_graph
from deadpan.training.export.smoothing import smoothing_factors
from deadpan.training.network.classifier import Classifier
from deadpan.training.network.packed import PackedOperations
from deadpan.training.network.pretrained import load_pretrained

TEXTS = [
    "oh great",
    "sadly the train is late today " * 14,
    "it rains again",
    "i see we have a meeting at work",
]
CONTEXTS = ["my phone died", "", "", "how wonderful"]
LABELS = torch.tensor([1, 0, 0, 1])


@pytest.fixture(params=[(k, p) for k in ("bert", "roberta", "modernbert") for p in ("cls", "mean")], ids=str)
def model_and_batch(request, encoders):
    kind, pooling = request.param
    pretrained = load_pretrained(encoders[kind])
    tokeniser = Tokeniser(pretrained.tokenizer_json, [], pretrained.max_tokens)
    batch = list(map(tokeniser.frame, tokeniser.pieces(TEXTS), tokeniser.pieces(CONTEXTS), strict=True))
    return Classifier(pretrained.encoder, pooling, 2).eval(), batch


def padded_logits(model, batch):
    config = model.encoder.config
    ids = pad_sequence(
        [torch.tensor(t.ids) for t in batch], batch_first=True, padding_value=config.pad_token_id
    )
    mask = ids != config.pad_token_id
    inputs = {"input_ids": ids, "attention_mask": mask}
    if config.model_type == "bert":
        starts = torch.tensor([[t.second_segment] for t in batch])
        inputs["token_type_ids"] = (torch.arange(ids.shape[1]) >= starts).long()
    states = model.encoder(**inputs).last_hidden_state
    mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
    return model.head(states[:, 0] if model.pooling == "cls" else mean)


def test_loss_and_gradients_equal_those_of_padded_transformers(model_and_batch):
    model, batch = model_and_batch
    weights = [weight for name, weight in model.named_parameters() if "pooler" not in name]
    ours, theirs = (cross_entropy(logits, LABELS) for logits in (model(batch), padded_logits(model, batch)))
    torch.testing.assert_close(ours, theirs, atol=1e-6, rtol=1e-5)
    gradients = [torch.autograd.grad(loss, weights) for loss in (ours, theirs)]
    torch.testing.assert_close(*gradients, atol=1e-6, rtol=1e-4)


@pytest.mark.parametrize(("int8", "tolerance"), [(False, 1e-5), (True, 0.05)])
@pytest.mark.parametrize("smooth", [False, True])
def test_the_graph_gives_the_logits_of_transformers(model_and_batch, int8, tolerance, smooth):
    model, batch = model_and_batch
    graph = build_graph(model, int8=int8, smoothing=smoothing_factors(model, batch) if smooth else None)
    expected = padded_logits(model, batch).diff()[:, 0].detach()
    np.testing.assert_allclose(Runtime(graph).logits(batch), expected, atol=tolerance)


def test_smoothing_rescues_an_outlier_channel(encoders):
    pretrained = load_pretrained(encoders["bert"])
    tokeniser = Tokeniser(pretrained.tokenizer_json, [], pretrained.max_tokens)
    batch = [tokeniser.frame(ids, []) for ids in tokeniser.pieces(TEXTS + CONTEXTS)]
    model = Classifier(pretrained.encoder, "cls", 2).eval().requires_grad_(False)
    for layer in model.encoder.encoder.layer:
        layer.intermediate.dense.bias[0] = 300
        layer.output.dense.weight[:, 0] /= 300
    exact = Runtime(build_graph(model, int8=False)).logits(batch)
    plain, smoothed = (
        np.abs(Runtime(build_graph(model, int8=True, smoothing=factors)).logits(batch) - exact).mean()
        for factors in (None, smoothing_factors(model, batch))
    )
    assert smoothed < plain / 5


def test_int8_weights_cannot_saturate_a_cpu_without_vnni(model_and_batch):
    graph = onnx.load_from_string(build_graph(model_and_batch[0], int8=True)).graph
    constants = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    matrices = [constants[node.input[1]] for node in graph.node if node.op_type == "MatMulIntegerToFloat"]
    assert len(matrices) >= 8
    assert max(2 * 255 * int(np.abs(matrix.astype(int)).max()) for matrix in matrices) < 2**15


def test_dropout_drops_its_share_and_keeps_the_mean(model_and_batch):
    model, batch = model_and_batch
    torch.manual_seed(0)
    ops = PackedOperations(model.encoder, None, batch, dropout=True)
    dropped = ops.dropout(torch.ones(501, 499), 0.1)
    assert (dropped == 0).float().mean().item() == pytest.approx(0.1, abs=0.003)
    assert dropped.mean().item() == pytest.approx(1, abs=0.004)


@pytest.mark.parametrize("bfloat16", [False, True])
def test_remembering_the_frozen_layers_changes_no_logit_and_spares_their_work(model_and_batch, bfloat16):
    model, batch = model_and_batch
    expected = padded_logits(model, batch)
    model.freeze(embeddings=True, share=0.5)
    with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16), model.remembering(batch):
        model.read_fixed = None
        torch.testing.assert_close(
            model(batch[::-1]).flip(0), expected, atol=0.05 if bfloat16 else 1e-5, rtol=0
        )


def test_freezing_spares_the_upper_layers(model_and_batch):
    model, _ = model_and_batch
    model.freeze(embeddings=True, share=0.5)
    names = " ".join(model.trainable_weights())
    assert ".1." in names and "head" in names and ".0." not in names and "embeddings" not in names


def test_an_unknown_or_missing_encoder_is_refused(tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(InputError, match=r"gpt2.*use bert, roberta"):
        load_pretrained(tmp_path)
    with pytest.raises(InputError, match="Can't load the encoder"):
        load_pretrained(tmp_path / "nothing")
