"""The marks with which authors flag their own sarcasm."""

import re

_MARKER = re.compile(r"#sarcas(?:m|tic)\w*|(?<![\w/])/s(?:arcasm)?(?=[\s.!]{0,8}$)", re.I)


def remove_markers(text: str) -> str:
    return _MARKER.sub("", text).strip()
