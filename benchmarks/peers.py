"""What a capable user would score texts with in deadpan's place. Each peer is loaded before it is timed."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
import transformers
from recording import seconds

from deadpan.detector.manifest import Manifest
from deadpan.detector.runtime import onnxruntime  # with its telemetry off
from deadpan.support.hub import prepare_hub_client
from deadpan.support.machine import available_cores
from deadpan.training.hardware import choose_hardware

prepare_hub_client()

BASE_ENCODER = "FacebookAI/roberta-base"  # the size of the popular irony models
BATCH_SIZES = (8, 32)
Peer = Callable[[list[str]], object]
transformers.logging.set_verbosity_error()


def pipeline() -> Peer:
    dtype = torch.bfloat16 if choose_hardware().bfloat16 else torch.float32
    classify = transformers.pipeline("text-classification", BASE_ENCODER, dtype=dtype, truncation=True)
    return lambda batch: classify(batch, batch_size=len(batch))


def stock_runtime(manifest: Manifest) -> Peer:
    """The model's own encoder, fused and quantised by ONNX Runtime's tools. Its weights are random."""
    from onnxruntime.quantization import quantize_dynamic
    from onnxruntime.transformers.optimizer import optimize_model

    config = transformers.AutoConfig.from_pretrained(manifest.encoder)
    model = transformers.AutoModelForSequenceClassification.from_config(config, attn_implementation="eager")
    tokenizer = transformers.AutoTokenizer.from_pretrained(manifest.encoder)
    example = tokenizer(["a short text", "another"], padding=True, return_tensors="pt")
    names = ["input_ids", "attention_mask", "token_type_ids"]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = available_cores()
    with tempfile.TemporaryDirectory() as scratch:
        plain, fused, quantised = (str(Path(scratch, name)) for name in ("plain", "fused", "quantised"))
        torch.onnx.export(
            model.eval(),
            tuple(example[name] for name in names),
            plain,
            input_names=names,
            dynamic_axes={name: {0: "texts", 1: "tokens"} for name in names},
            dynamo=False,
        )
        optimize_model(plain, "bert", config.num_attention_heads, config.hidden_size).save_model_to_file(
            fused
        )
        quantize_dynamic(fused, quantised, extra_options={"DefaultTensorType": 1})  # 1 is float32
        session = onnxruntime.InferenceSession(quantised, options)

    def score(batch: list[str]) -> object:
        ids = tokenizer(batch, padding=True, truncation=True, max_length=512, return_tensors="np")
        types = {entry.name: entry.type.removeprefix("tensor(")[:-1] for entry in session.get_inputs()}
        return session.run(None, {name: np.asarray(ids[name], kind) for name, kind in types.items()})

    return score


def texts_a_second(peer: Peer, texts: list[str], encoder: str, budget: float) -> float:
    """With the texts sorted by their tokens, at the better batch size.

    Batches are taken at even steps along that order, as many as fit in the budget of seconds.
    """
    lengths = map(len, transformers.AutoTokenizer.from_pretrained(encoder)(texts).input_ids)
    ordered = [text for _, text in sorted(zip(lengths, texts, strict=True))]

    def rate(size: int) -> float:
        def batches(count: int) -> list[list[str]]:
            starts = ((len(ordered) - size) * (2 * step + 1) // (2 * count) for step in range(count))
            return [ordered[start : start + size] for start in starts]

        trial = seconds(lambda: peer(*batches(1)))
        chosen = batches(max(3, min(len(ordered) // size, round(budget / len(BATCH_SIZES) / trial))))
        return len(chosen) * size / seconds(lambda: list(map(peer, chosen)))

    return max(map(rate, BATCH_SIZES))
