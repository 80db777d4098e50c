"""Cells as text, for the formats that lack their type."""

import base64
import json
import math
from collections.abc import Sequence
from datetime import date, time
from typing import Any


def cell_text(cell: object) -> str:
    """A cell as it is spelled in a CSV file: nothing for null, ISO 8601 for dates, JSON for nested values."""
    if isinstance(cell, str):
        return cell
    if cell is None:
        return ""
    if isinstance(cell, bool | list | tuple | dict):
        return json_text(cell)
    if isinstance(cell, date | time):
        return cell.isoformat()
    if isinstance(cell, bytes):
        return base64.b64encode(cell).decode()
    return str(cell)


def json_text(value: object) -> str:
    return json.dumps(_spell_non_finite(value), ensure_ascii=False, default=cell_text)


def distinct_names(names: Sequence[str]) -> list[str]:
    """Number repeated names, for the formats in which a second column would hide the first."""
    given, distinct = set(names), dict[str, None]()
    for name in names:
        candidate, number = name, 1
        while candidate in distinct or (number > 1 and candidate in given):
            number += 1
            candidate = f"{name}_{number}"
        distinct[candidate] = None
    return list(distinct)


def _spell_non_finite(value: Any) -> Any:
    """JSON has no NaN or infinity, so they become text."""
    if isinstance(value, dict):
        return {key: _spell_non_finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_spell_non_finite(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
