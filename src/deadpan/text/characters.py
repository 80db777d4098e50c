"""Characters that can't be encoded, or safely shown."""

import re

UNDECODED = re.compile("[\udc80-\udcff]")  # how Python holds bytes that were not text
# Those that would move the cursor, change colours or reverse the line.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def encodable(text: str) -> str:
    """Spell out half of an emoji, which JSON can hold and UTF-8 can't, as its escape."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def without_half_emoji(text: str) -> str:
    """A program that cuts a text by UTF-16 units leaves those behind."""
    return text if text.isascii() else text.encode(errors="ignore").decode()


def printable(text: str) -> str:
    return _CONTROLS.sub(lambda match: repr(match[0])[1:-1], encodable(text))
