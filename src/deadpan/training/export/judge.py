"""Calibrating a float32 graph on the validation texts, and judging cheaper graphs against it."""

from dataclasses import asdict, replace

import numpy as np
from numpy.typing import NDArray

from deadpan.corpora.examples import SARCASTIC, UNLABELLED
from deadpan.detector.detector import Detector, calibrate
from deadpan.detector.manifest import Manifest
from deadpan.detector.prevalence import CUTS, ErrorRates, measure_kinds
from deadpan.evaluation.metrics import Metrics, expected_macro_f1, sarcasm_metrics
from deadpan.support.errors import DeadpanError, InputError
from deadpan.training.export.calibration import Floats, fit_calibration, fit_to_scores, place_threshold
from deadpan.training.recipe import ThresholdRule
from deadpan.training.stage import Stage

_LEAST_SPREAD = 0.01  # of logits; any less and the model gives every text the same answer
_REMEDY = "so no model was written; check the labels, add rows, or try another --seed"


class Judge:
    def __init__(
        self,
        graph: bytes,
        manifest: Manifest,
        tokenizer_json: str,
        target: Stage,
        rule: ThresholdRule | Manifest,
    ) -> None:
        self._manifest, self._tokenizer_json = manifest, tokenizer_json
        self._rows = target.dataset.splits["validation"]
        self.exact_logits = self.logits(graph)
        self._scored = ~np.isnan(self.exact_logits)
        self._truth = np.array([row.label == SARCASTIC for row in target.validation])[self._scored]

        logits = self.exact_logits[self._scored]
        if not logits.std() >= _LEAST_SPREAD:
            raise DeadpanError(f"Training collapsed to one answer for every text, {_REMEDY}.")
        if isinstance(rule, Manifest):
            teacher_scores = np.array([row.teacher_score for row in target.validation])
            self._manifest = _like_its_teacher(manifest, logits, teacher_scores[self._scored], rule)
        else:
            self._manifest = _calibrated(manifest, logits, self._truth, rule)
        self._exact_macro_f1 = self._metrics(self.exact_logits).macro_f1

    def logits(self, graph: bytes) -> Floats:
        detector = Detector(self._manifest, self._tokenizer_json, graph)
        return detector.logits([row.text for row in self._rows], [row.context for row in self._rows])[0]

    def counted_loss(self, logits: Floats) -> float:
        """Of macro-F1 on the validation texts, against the whole model in float32."""
        return self._exact_macro_f1 - self._metrics(logits).macro_f1

    def expected_loss(self, logits: Floats, unrounded: Floats) -> float:
        """Of macro-F1 to rounding, which knows nothing of the labels that the unrounded scores don't.

        In a count of a few hundred verdicts, one toss-up would refuse a good graph or pass a bad one.
        """
        chances, threshold = self._scores(unrounded), self._manifest.threshold
        before, after = (expected_macro_f1(chances, s >= threshold) for s in (chances, self._scores(logits)))
        return before - after

    def manifest(self, logits: Floats, precision: str, neurons_kept: float) -> Manifest:
        """The finished manifest of the graph that gave these logits."""
        is_labelled = all(row.label != UNLABELLED for row in self._rows)
        metrics = {
            "validation": asdict(self._metrics(logits)),
            "float32_macro_f1": self._exact_macro_f1,
            "against": "labels" if is_labelled else "teacher",
        }
        cuts = self._manifest.logits_at(CUTS)
        kinds = measure_kinds("validation", self._rows, logits, cuts)
        # Agreement with a teacher says nothing of errors.
        rates = ErrorRates(cuts, kinds) if is_labelled and len(kinds) == 2 else None
        return replace(
            self._manifest, precision=precision, neurons_kept=neurons_kept, metrics=metrics, error_rates=rates
        )

    def _metrics(self, logits: Floats) -> Metrics:
        return sarcasm_metrics(self._truth, self._scores(logits), self._manifest.threshold)

    def _scores(self, logits: Floats) -> Floats:
        return calibrate(self._manifest, logits[self._scored])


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
