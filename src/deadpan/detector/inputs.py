"""Accepting texts from lists, arrays and data frame columns."""

from collections.abc import Iterable, Mapping
from numbers import Number

from deadpan.support.errors import InputError


def as_texts(values: Iterable[object], name: str) -> list[str]:
    """Missing values become empty texts."""
    # Each of these iterates over something other than texts: letters, keys or column names.
    if isinstance(values, str | bytes | Mapping) or hasattr(values, "columns"):
        raise InputError(f"`{name}` must be a list or one column of texts, not a {type(values).__name__}.")
    return [value if isinstance(value, str) else _as_text(value, name) for value in values]


def _as_text(value: object, name: str) -> str:
    if value is None or type(value).__name__ in ("NAType", "NaTType"):  # pandas', without importing it
        return ""
    if isinstance(value, Number):  # a comment such as "42", which a reader took for a number
        return str(value) if value == value else ""
    raise InputError(f"`{name}` holds a {type(value).__name__}; convert its values to str first.")
