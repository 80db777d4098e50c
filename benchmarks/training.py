"""Training throughput against transformers.Trainer, for speed.py.

Both sides train every weight of bert-base-uncased with fused AdamW and clipping, in batches of 16, on texts
cut at 512 tokens. Each side's batches are drawn as for a whole epoch, so length grouping has the full set
to work with; then batches at evenly spaced lengths are timed. Speed counts real tokens, not padding.
"""

import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import torch
import transformers
from transformers.trainer_pt_utils import get_length_grouped_indices

from deadpan.corpora.catalogue import load_corpus
from deadpan.detector.tokens import Tokeniser
from deadpan.training.hardware import choose_hardware
from deadpan.training.learner import Learner
from deadpan.training.memory import keeping_freed_memory
from deadpan.training.network import linear
from deadpan.training.network.classifier import Classifier
from deadpan.training.network.pretrained import Pretrained, load_pretrained
from deadpan.training.recipe import load_recipe
from deadpan.training.stage import Batch, Stage

ENCODER, BATCH_SIZE, WARM_UP_STEPS = "google-bert/bert-base-uncased", 16, 2
TIMED_STEPS = {"sarcasm-v2": 10, "isarcasmeval": 16}
# Six a weight, in eleven layers and the last one's keys and values. Attention itself is not counted.
OPERATIONS_A_TOKEN = 6 * 768**2 * (11 * 12 + 2)


def prepare(corpus: str, *, grouped: bool) -> tuple[Pretrained, Stage, list[Batch]]:
    pretrained = load_pretrained(ENCODER)
    paper = load_recipe("paper").settings(corpus, is_target=True)
    settings = replace(paper, optimiser="adamw", learning_rate=5e-5, clip_norm=1.0)  # Trainer's defaults
    stage = Stage.prepare(load_corpus(corpus), settings, Tokeniser(pretrained.tokenizer_json, [], 512))

    rows = stage.train  # already shuffled
    if grouped:
        lengths, generator = [len(row.alone.ids) for row in rows], torch.Generator().manual_seed(0)
        rows = [rows[i] for i in get_length_grouped_indices(lengths, BATCH_SIZE, generator=generator)]
    epoch = [rows[i : i + BATCH_SIZE] for i in range(0, len(rows) - BATCH_SIZE + 1, BATCH_SIZE)]
    epoch.sort(key=lambda batch: max(len(row.alone.ids) for row in batch))
    steps = TIMED_STEPS[corpus]
    timed = [epoch[len(epoch) * (2 * step + 1) // (2 * steps)] for step in range(steps)]
    chosen = epoch[len(epoch) // 2 + 1 :][:WARM_UP_STEPS] + timed
    return pretrained, stage, [Batch([r.alone for r in batch], [r.label for r in batch]) for batch in chosen]


def tokens_per_second(batches: list[Batch], step_ends: list[float]) -> int:
    tokens = sum(batch.tokens for batch in batches[WARM_UP_STEPS:])
    return round(tokens / (step_ends[-1] - step_ends[WARM_UP_STEPS - 1]))


def ours(corpus: str) -> int:
    pretrained, stage, batches = prepare(corpus, grouped=False)
    learner = Learner(Classifier(pretrained.encoder, "cls", 2), stage, choose_hardware())
    step_ends = []
    with keeping_freed_memory():  # as the training loop does
        for step, batch in enumerate(batches):
            learner.learn(batch, step)
            step_ends.append(time.perf_counter())
    return tokens_per_second(batches, step_ends)


def trainer(corpus: str, grouped: bool) -> int:
    pretrained, _, batches = prepare(corpus, grouped=grouped)
    rows = [
        {"input_ids": t.ids, "label": label}
        for batch in batches
        for t, label in zip(batch.inputs, batch.targets, strict=True)
    ]
    step_ends = []

    class Clock(transformers.TrainerCallback):
        def on_step_end(self, *_, **__):
            step_ends.append(time.perf_counter())

    with tempfile.TemporaryDirectory() as scratch:
        arguments = transformers.TrainingArguments(
            scratch,
            per_device_train_batch_size=BATCH_SIZE,
            num_train_epochs=1,
            train_sampling_strategy="sequential",  # the batches were drawn above
            bf16=choose_hardware().bfloat16,
            use_cpu=not torch.cuda.is_available(),
            save_strategy="no",
            disable_tqdm=True,
        )
        model = transformers.AutoModelForSequenceClassification.from_pretrained(ENCODER)
        transformers.Trainer(
            model, arguments, train_dataset=rows, processing_class=pretrained.tokenizer, callbacks=[Clock]
        ).train()
    return tokens_per_second(batches, step_ends)


def measure(corpus: str) -> dict:
    """Tokens a second, in the precision that deadpan chooses here."""
    hardware = choose_hardware()
    runs = {
        "deadpan": (ours, corpus),
        "Trainer": (trainer, corpus, False),
        "Trainer, grouped by length": (trainer, corpus, True),
    }
    figures = {"precision": str(hardware)}
    for name, run in runs.items():
        # A process each, so that none inherits another's memory or compiled kernels.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            figures[name] = process.submit(*run).result()
    peak = linear.operations_a_second(hardware)
    share = figures["deadpan"] * OPERATIONS_A_TOKEN / peak
    return figures | {"peak GFLOP/s": round(peak / 1e9), "share of the peak": round(share, 2)}
