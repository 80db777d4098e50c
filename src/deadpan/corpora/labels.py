"""Turning the labels that people type into classes."""

import re
from collections.abc import Sequence
from contextlib import suppress

from deadpan.corpora.examples import SARCASTIC, SINCERE
from deadpan.support.errors import InputError, quoted

_SARCASM_WORDS = {"sarcastic", "sarcasm", "sarc", "ironic", "irony"}
_SINCERITY_WORDS = {"sincere", "literal", "serious", "regular", "normal", "plain", "genuine"} | {
    prefix + word for prefix in ("not", "non", "no", "un") for word in _SARCASM_WORDS
}
_YES = {"1", "true", "t", "yes", "y"}
_NO = {"0", "-1", "false", "f", "no", "n"}
# What people, R, pandas, databases and spreadsheets write where there is no label.
_MISSING = re.compile(r"[-?]|nan?|#?n/a|<na>|null|#(?:ref|value|div/0|num|null)!|#name\?")


def canonical(label: str) -> str:
    """One spelling for `1`, `1.0` and `1,0`, or for `Not Sarcastic` and `not_sarcastic`; "" for no label."""
    text = label.strip().casefold().replace("−", "-")
    if _MISSING.fullmatch(text):
        return ""
    with suppress(ValueError):
        return f"{float(re.sub(r',(?=0+$)', '.', text)) + 0:.15g}"  # adding 0 turns -0 into 0
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", "", text)


def sarcasm_classes(found: Sequence[str], column: str, sarcastic_label: str | None) -> dict[str, int]:
    """Map each canonical label in a file to SARCASTIC or SINCERE, or say why that takes the user's word."""
    if sarcastic_label is not None:
        sarcastic = {canonical(label) for label in sarcastic_label.split(",")}
        # A known word may be absent, as in a file of sincere texts; anything else is likely a slip.
        if not sarcastic & set(found) and not (len(found) == 1 and sarcastic <= _YES | _SARCASM_WORDS):
            raise InputError(
                f"No row has the label {sarcastic_label!r}; give --sarcastic-label one of {quoted(found)}."
            )
    else:
        sarcastic = _SARCASM_WORDS | _YES
        known = _SARCASM_WORDS | _SINCERITY_WORDS
        # Under a heading such as "is_sincere", 1 would mean the opposite; beside 0, -1 often means "unsure".
        if canonical(column).removeprefix("is") not in _SINCERITY_WORDS and not {"0", "-1"} <= set(found):
            known = known | _YES | _NO
        if not set(found) <= known:
            raise InputError(
                f"Can't tell which of the labels in column {column!r} ({quoted(found)}) mean sarcastic; "
                "name them with --sarcastic-label, and the others will count as sincere."
            )
    return {label: SARCASTIC if label in sarcastic else SINCERE for label in found}
