"""The files of a model folder, and the manifest that says how to use them."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from deadpan.support.errors import InputError
from deadpan.text.normalise import STEPS

FORMAT_VERSION = 1
MANIFEST_FILE = "deadpan.json"
GRAPH_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"
CARD_FILE = "README.md"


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
    # How it was made: for the reader, and not needed to predict.
    precision: str = "float32"
    encoder: str = ""
    pooling: str = ""
    recipe: str = ""
    seed: int = 0
    stages: list[dict[str, Any]] = field(default_factory=list)
    metrics: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / MANIFEST_FILE
        try:
            fields = json.loads(path.read_bytes())
            if fields["format_version"] <= FORMAT_VERSION and set(fields["normalisation"]) <= set(STEPS):
                return cls(**fields)
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is damaged ({error!r:.80}); copy the model folder again.") from error
        raise InputError(f"{folder} was made by a newer deadpan; upgrade deadpan to use it.")
