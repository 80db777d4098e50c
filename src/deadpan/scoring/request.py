"""What the user asked for, and the columns that they get."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from deadpan.detector import Prediction
from deadpan.detector.explanation import Explanation

DEFAULT_PREFIX = "sarcasm_"


@dataclass(frozen=True)
class Request:
    """The options of `deadpan predict -i`, under the same names."""

    source: str | Path
    destination: str | Path | None = None
    text_column: str | None = None
    context_column: str | None = None
    group_by: str | None = None
    sample: int | None = None
    encoding: str | None = None
    input_format: str | None = None
    sheet: str | None = None
    format: str | None = None
    prefix: str = DEFAULT_PREFIX
    overwrite: bool = False
    cluster: str | None = None


def added_columns(prefix: str = DEFAULT_PREFIX) -> dict[str, type]:
    return {f"{prefix}predicted": bool, f"{prefix}score": float, f"{prefix}note": str}


def added_cells(prediction: Prediction) -> tuple[bool | None, float | None, str]:
    return prediction.sarcastic, prediction.score, prediction.note


def added_fields(prediction: Prediction) -> dict[str, Any]:
    """A prediction as JSON shows it, on the command line and over HTTP."""
    return dict(zip(added_columns(), added_cells(prediction), strict=True))


def explained_fields(explanation: Explanation) -> dict[str, Any]:
    return added_fields(explanation) | {"sarcasm_spans": list(map(asdict, explanation.spans))}
