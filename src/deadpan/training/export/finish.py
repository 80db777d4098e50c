"""From a trained classifier to a calibrated detector in the lowest precision that serves it."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deadpan.corpora.examples import SARCASTIC, Example
from deadpan.detector.detector import Detector, sigmoid
from deadpan.detector.manifest import Manifest
from deadpan.evaluation.metrics import sarcasm_metrics
from deadpan.support.errors import DeadpanError, InputError
from deadpan.support.messages import say
from deadpan.training.export.calibration import Floats, fit_calibration, macro_f1_threshold
from deadpan.training.export.graph import PRECISIONS, Precision, build_graph
from deadpan.training.network.classifier import Classifier
from deadpan.training.recipe import ThresholdRule

MOST_MACRO_F1_LOST = 0.005
_LEAST_SPREAD = 0.01  # of logits; any less and the model gives every text the same answer


def export(
    model: Classifier, manifest: Manifest, tokenizer_json: str, validation: list[Example], rule: ThresholdRule
) -> Detector:
    texts, contexts = [row.text for row in validation], [row.context for row in validation]

    def run(precision: Precision) -> tuple[bytes, Floats]:
        graph = build_graph(model, precision)
        return graph, Detector(manifest, tokenizer_json, graph).logits(texts, contexts)[0]

    say(f"Exporting, and checking int8 against float32 on {len(validation):,} validation texts")
    exact_graph, exact_logits = run("float32")
    scored = ~np.isnan(exact_logits)
    truth = np.array([row.label == SARCASTIC for row in validation])[scored]
    calibrated = _calibrated(manifest, exact_logits[scored], truth, rule)

    def judge(logits: Floats) -> dict[str, Any]:
        scores = sigmoid(calibrated.slope * logits[scored] + calibrated.intercept)
        return asdict(sarcasm_metrics(truth, scores, calibrated.threshold))

    exact_f1 = judge(exact_logits)["macro_f1"]
    for precision in PRECISIONS:
        graph, logits = (exact_graph, exact_logits) if precision == "float32" else run(precision)
        validated = judge(logits)
        f1 = validated["macro_f1"]
        say(f"{precision}: validation macro-F1 {100 * f1:.1f} against float32's {100 * exact_f1:.1f}")
        if exact_f1 - f1 <= MOST_MACRO_F1_LOST:
            break
    metrics = {"validation": validated, "float32_macro_f1": exact_f1, "sarcastic_share": float(truth.mean())}
    return Detector(replace(calibrated, precision=precision, metrics=metrics), tokenizer_json, graph)


def _calibrated(
    manifest: Manifest, logits: Floats, truth: NDArray[np.bool_], rule: ThresholdRule
) -> Manifest:
    remedy = "so no model was written; check the labels, add rows, or try another --seed"
    if len(set(truth)) < 2:
        raise InputError("The validation texts that can be scored are all of one class; add labelled rows.")
    if not logits.std() >= _LEAST_SPREAD:
        raise DeadpanError(f"Training collapsed to one answer for every text, {remedy}.")
    slope, intercept = fit_calibration(logits, truth)
    if slope <= 0:
        raise DeadpanError(f"The trained model does no better than chance on the validation texts, {remedy}.")
    thresholds = {
        "argmax": float(sigmoid(np.array(intercept))),  # where the uncalibrated softmax changes its mind
        "half": 0.5,
        "macro-f1": macro_f1_threshold(sigmoid(slope * logits + intercept)),
    }
    return replace(manifest, slope=slope, intercept=intercept, threshold=thresholds[rule])
