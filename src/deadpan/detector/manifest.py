"""The files of a model folder, and the manifest that says how to use them."""

import json
import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from deadpan.detector.prevalence import ErrorRates, Kind
from deadpan.support.errors import InputError
from deadpan.text.normalise import STEPS

FORMAT_VERSION = 2
MANIFEST_FILE = "deadpan.json"
GRAPH_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"
CARD_FILE = "README.md"
SEEN_FILE = "seen.bin"
HEAD_FILE = "head.safetensors"
ADAPTER_FILE = "adapter.safetensors"


@dataclass(frozen=True, kw_only=True)
class Hollow:
    """The matrices that a graph lacks, and the file on the hub from which to make them."""

    encoder: str
    revision: str
    sha256: str
    prefix: str  # of the weights' names in that file
    table: str
    layers: list[str]


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format_version: int = FORMAT_VERSION
    labels: list[str]
    # How the model reads.
    normalisation: list[str]
    max_tokens: int
    uses_context: bool
    scripts: list[str]
    # score = sigmoid(slope * logit + intercept), and a text is sarcastic from the threshold up.
    slope: float = 1.0
    intercept: float = 0.0
    threshold: float = 0.5
    base_rate: float = 0.5  # the share of sarcasm at which scores are probabilities
    error_rates: ErrorRates | None = None
    hollow: Hollow | None = None
    # How it was made: for the reader, and not needed to predict.
    precision: str = "float32"
    neurons_kept: float = 1.0  # the share of feed-forward neurons in the graph
    encoder: str = ""
    started_from: str = ""  # the trained model that the run started from, whose stages come first
    teacher: str = ""  # the encoder of the model that this one was distilled from
    pooling: str = ""
    recipe: str = ""
    seed: int = 0
    stages: list[dict[str, Any]] = field(default_factory=list)
    candidates: dict[str, Any] = field(default_factory=dict)  # how the tasks of `--via auto` fared
    metrics: dict[str, Any] = field(default_factory=dict)

    def adjusted(self, *, threshold: float | None = None, base_rate: float | None = None) -> Manifest:
        """With another cut, or with scores corrected by Bayes' rule for another share of sarcasm."""
        manifest = self
        if threshold is not None:
            if not 0 <= threshold <= 1:
                raise InputError(f"The threshold is a score from 0 to 1, such as 0.7, not {threshold:g}.")
            manifest = replace(manifest, threshold=threshold)
        if base_rate is not None:
            if not 0 < base_rate < 1:
                raise InputError(
                    f"The base rate is a share between 0 and 1, such as 0.05 for 5%, not {base_rate:g}."
                )
            shift = log_odds(base_rate) - log_odds(self.base_rate)
            manifest = replace(manifest, intercept=self.intercept + shift, base_rate=base_rate)
        return manifest

    def logits_at(self, scores: Iterable[float]) -> list[float]:
        return [(log_odds(score) - self.intercept) / self.slope for score in scores]

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        path = folder / MANIFEST_FILE
        try:
            fields = json.loads(path.read_bytes())
            if fields["format_version"] <= FORMAT_VERSION and set(fields["normalisation"]) <= set(STEPS):
                return cls(**_current(fields))
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is damaged ({error!r:.80}); copy the model folder again.") from error
        raise InputError(f"{folder} was made by a newer deadpan; upgrade deadpan to use it.")


def _current(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields of a manifest in any format, as today's types."""
    if fields["format_version"] == 1:
        fields |= {"format_version": 2, "base_rate": fields["metrics"]["sarcastic_share"]}
    if rates := fields.get("error_rates"):
        fields["error_rates"] = ErrorRates(rates["cuts"], [Kind(**kind) for kind in rates["kinds"]])
    if hollow := fields.get("hollow"):
        fields["hollow"] = Hollow(**hollow)
    return fields


def log_odds(share: float) -> float:
    return math.log(share / (1 - share))
