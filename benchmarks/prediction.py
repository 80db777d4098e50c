"""Prediction speed against a transformers pipeline: python benchmarks/prediction.py

deadpan is timed as a whole command, from process start to the written file. The peer is roberta-base, the
size of the popular irony models, already loaded and given the same texts sorted by length in batches of
32. As it is far slower, it runs evenly spaced batches of that list.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import torch
import transformers
from recording import record, seconds

import deadpan
from deadpan.corpora.catalogue import load_corpus
from deadpan.tables import write_table
from deadpan.training.hardware import choose_hardware

PEER, PEER_BATCH_SIZE = "FacebookAI/roberta-base", 32
# Corpus, texts for deadpan, batches for the peer.
WORKLOADS = {"tweets": ("emonet", 30_000, 30), "forum posts": ("sarcasm-v2", 4_600, 10)}


def command(*arguments: object) -> Callable[[], object]:
    program = Path(sys.executable).with_name("deadpan")
    return lambda: subprocess.run([program, *map(str, arguments)], check=True, capture_output=True)


def peer_rate(texts: list[str], batches: int, dtype: torch.dtype) -> float:
    classify = transformers.pipeline("text-classification", PEER, dtype=dtype, truncation=True)
    ordered = sorted(texts, key=lambda text: len(classify.tokenizer(text).input_ids))
    starts = [len(ordered) * (2 * i + 1) // (2 * batches) for i in range(batches)]
    chosen = [text for start in starts for text in ordered[start : start + PEER_BATCH_SIZE]]
    classify(ordered[:PEER_BATCH_SIZE], batch_size=PEER_BATCH_SIZE)
    return len(chosen) / seconds(lambda: classify(chosen, batch_size=PEER_BATCH_SIZE))


def throughput(texts: list[str], peer_batches: int) -> dict[str, float]:
    detector = deadpan.load()
    with tempfile.TemporaryDirectory() as scratch:
        source, scored = Path(scratch, "texts.csv"), Path(scratch, "scored.csv")
        write_table(source, ["text"], ([text] for text in texts))
        rates = {"deadpan predict": len(texts) / seconds(command("predict", "-i", source, "-o", scored))}
    rates["Detector.scores"] = len(texts) / seconds(lambda: detector.scores(texts))
    rates["Detector.scores, 100 texts"] = 100 / seconds(lambda: detector.scores(texts[:100]), 9)
    rates["Detector.scores, 1 text"] = 200 / seconds(lambda: [detector.scores([t]) for t in texts[:200]])
    rates["pipeline, float32"] = peer_rate(texts, peer_batches, torch.float32)
    if choose_hardware().bfloat16:
        rates["pipeline, bfloat16"] = peer_rate(texts, peer_batches, torch.bfloat16)
    return {name: round(rate, 1) for name, rate in rates.items()}


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    starts = {"first answer": command("predict", "Oh great, another Monday."), "--help": command("--help")}
    record("prediction", "start, seconds", {name: round(seconds(run, 9), 3) for name, run in starts.items()})
    for name, (corpus, count, peer_batches) in WORKLOADS.items():
        distinct = list(dict.fromkeys(row.text for row in load_corpus(corpus).splits["train"]))[:count]
        record("prediction", f"{name}, texts/s", throughput(distinct, peer_batches))
