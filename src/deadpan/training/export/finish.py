"""From a trained classifier to a calibrated detector in the lowest precision that serves it."""

import numpy as np

from deadpan.detector.manifest import Manifest
from deadpan.support.messages import say
from deadpan.training.export.graph import build_graph
from deadpan.training.export.judge import Judge
from deadpan.training.export.pruning import can_prune, pruned
from deadpan.training.export.smoothing import smoothing_factors
from deadpan.training.network.classifier import Classifier
from deadpan.training.recipe import ThresholdRule
from deadpan.training.stage import Stage

_MOST_MACRO_F1_LOST = 0.005
# Smoothing costs a little speed, so it is kept for encoders whose rounding noise is more than this share
# of the logits' spread.
_MOST_PLAIN_NOISE = 0.1
_SMOOTHING_TEXTS = 32


def export(
    model: Classifier,
    manifest: Manifest,
    tokenizer_json: str,
    target: Stage,
    rule: ThresholdRule | Manifest,
    neurons_kept: float = 1,
) -> tuple[Manifest, bytes]:
    """The finished manifest and the graph. A student's `rule` is its teacher's manifest."""
    say(f"Exporting, and checking int8 against float32 on {len(target.validation):,} validation texts")
    float_graph = build_graph(model, int8=False)
    judge = Judge(float_graph, manifest, tokenizer_json, target, rule)
    float_logits, kept = judge.exact_logits, 1.0

    if neurons_kept < 1 and can_prune(model, len(target.train)):
        slim = pruned(model, [row.in_context for row in target.train], neurons_kept)
        graph = build_graph(slim, int8=False)
        loss = judge.counted_loss(logits := judge.logits(graph))
        say(f"{neurons_kept:.0%} of the neurons: {100 * loss:z.1f} macro-F1 lost")
        if loss <= _MOST_MACRO_F1_LOST:
            model, float_graph, float_logits, kept = slim, graph, logits, neurons_kept

    sample = [row.in_context for row in target.validation[:_SMOOTHING_TEXTS]]
    for precision, smooth in (("int8", False), ("int8-smoothed", True)):
        graph = build_graph(model, int8=True, smoothing=smoothing_factors(model, sample) if smooth else None)
        logits = judge.logits(graph)
        noise = np.nanstd(logits - float_logits) / np.nanstd(float_logits)
        loss = judge.expected_loss(logits, float_logits)
        say(f"{precision}: rounding noise {noise:.0%}, which should cost {100 * loss:z.1f} macro-F1")
        if loss <= _MOST_MACRO_F1_LOST and (smooth or noise <= _MOST_PLAIN_NOISE):
            return judge.manifest(logits, precision, kept), graph
    say("Keeping float32")
    return judge.manifest(float_logits, "float32", kept), float_graph
