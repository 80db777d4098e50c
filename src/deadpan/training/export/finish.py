"""From a trained classifier to a calibrated detector in the lowest precision that serves it."""

from dataclasses import asdict, replace

import numpy as np
from numpy.typing import NDArray

from deadpan.corpora.examples import SARCASTIC, UNLABELLED
from deadpan.detector.detector import Detector, calibrate
from deadpan.detector.manifest import Manifest
from deadpan.detector.prevalence import CUTS, ErrorRates, measure_kinds
from deadpan.evaluation.metrics import Metrics, sarcasm_metrics
from deadpan.support.errors import DeadpanError, InputError
from deadpan.support.messages import say
from deadpan.training.export.calibration import Floats, fit_calibration, fit_to_scores, place_threshold
from deadpan.training.export.graph import build_graph
from deadpan.training.export.pruning import can_prune, pruned
from deadpan.training.export.smoothing import smoothing_factors
from deadpan.training.network.classifier import Classifier
from deadpan.training.recipe import ThresholdRule
from deadpan.training.stage import Stage

MOST_MACRO_F1_LOST = 0.005
# Smoothing costs a little speed, so it is kept for encoders whose rounding noise is more than this share
# of the logits' spread.
_MOST_PLAIN_NOISE = 0.1
_SMOOTHING_TEXTS = 32
_LEAST_SPREAD = 0.01  # of logits; any less and the model gives every text the same answer
_REMEDY = "so no model was written; check the labels, add rows, or try another --seed"


def export(
    model: Classifier,
    manifest: Manifest,
    tokenizer_json: str,
    target: Stage,
    rule: ThresholdRule | Manifest,
    neurons_kept: float = 1,
) -> tuple[Manifest, bytes]:
    """The finished manifest and the graph. A student's `rule` is its teacher's manifest."""
    validation = target.dataset.splits["validation"]
    texts, contexts = [row.text for row in validation], [row.context for row in validation]

    def run(graph: bytes) -> Floats:
        return Detector(manifest, tokenizer_json, graph).logits(texts, contexts)[0]

    say(f"Exporting, and checking int8 against float32 on {len(validation):,} validation texts")
    exact_graph = build_graph(model, int8=False)
    exact_logits = run(exact_graph)
    scored = ~np.isnan(exact_logits)
    truth = np.array([row.label == SARCASTIC for row in target.validation])[scored]
    if not exact_logits[scored].std() >= _LEAST_SPREAD:
        raise DeadpanError(f"Training collapsed to one answer for every text, {_REMEDY}.")
    if isinstance(rule, Manifest):
        teacher_scores = np.array([row.teacher_score for row in target.validation])
        calibrated = _like_its_teacher(manifest, exact_logits[scored], teacher_scores[scored], rule)
    else:
        calibrated = _calibrated(manifest, exact_logits[scored], truth, rule)
    is_labelled = all(row.label != UNLABELLED for row in validation)

    def judge(logits: Floats) -> Metrics:
        return sarcasm_metrics(truth, calibrate(calibrated, logits[scored]), calibrated.threshold)

    exact = judge(exact_logits)

    def serves(name: str, logits: Floats, remark: str = "") -> bool:
        reached = judge(logits).macro_f1
        say(f"{name}: macro-F1 {100 * reached:.1f} against {100 * exact.macro_f1:.1f}{remark}")
        return exact.macro_f1 - reached <= MOST_MACRO_F1_LOST

    def finished(precision: str, graph: bytes, logits: Floats) -> tuple[Manifest, bytes]:
        metrics = {
            "validation": asdict(judge(logits)),
            "float32_macro_f1": exact.macro_f1,
            "against": "labels" if is_labelled else "teacher",
        }
        cuts = calibrated.logits_at(CUTS)
        kinds = measure_kinds("validation", validation, logits, cuts)
        # Agreement with a teacher says nothing of errors.
        rates = ErrorRates(cuts, kinds) if is_labelled and len(kinds) == 2 else None
        return replace(calibrated, precision=precision, metrics=metrics, error_rates=rates), graph

    float_graph, float_logits = exact_graph, exact_logits
    if neurons_kept < 1 and can_prune(model, len(target.train)):
        slim = pruned(model, [row.in_context for row in target.train], neurons_kept)
        graph = build_graph(slim, int8=False)
        if serves(f"{neurons_kept:.0%} of the neurons", logits := run(graph)):
            model, float_graph, float_logits = slim, graph, logits
            calibrated = replace(calibrated, neurons_kept=neurons_kept)

    sample = [row.in_context for row in target.validation[:_SMOOTHING_TEXTS]]
    for precision, smooth in (("int8", False), ("int8-smoothed", True)):
        graph = build_graph(model, int8=True, smoothing=smoothing_factors(model, sample) if smooth else None)
        logits = run(graph)
        noise = np.nanstd(logits - float_logits) / np.nanstd(float_logits)
        if serves(precision, logits, f", rounding noise {noise:.0%}") and (
            smooth or noise <= _MOST_PLAIN_NOISE
        ):
            return finished(precision, graph, logits)
    say("Keeping float32")
    return finished("float32", float_graph, float_logits)


def _like_its_teacher(manifest: Manifest, logits: Floats, scores: Floats, teacher: Manifest) -> Manifest:
    slope, intercept = fit_to_scores(logits, scores)
    if slope <= 0:
        raise DeadpanError(f"The student did not learn to follow its teacher, {_REMEDY}.")
    return replace(
        manifest, slope=slope, intercept=intercept, threshold=teacher.threshold, base_rate=teacher.base_rate
    )


def _calibrated(
    manifest: Manifest, logits: Floats, truth: NDArray[np.bool_], rule: ThresholdRule
) -> Manifest:
    if len(set(truth)) < 2:
        raise InputError("The validation texts that can be scored are all of one class; add labelled rows.")
    slope, intercept = fit_calibration(logits, truth)
    if slope <= 0:
        raise DeadpanError(
            f"The trained model does no better than chance on the validation texts, {_REMEDY}."
        )
    threshold = place_threshold(rule, logits, slope, intercept)
    return replace(
        manifest, slope=slope, intercept=intercept, threshold=threshold, base_rate=float(truth.mean())
    )
