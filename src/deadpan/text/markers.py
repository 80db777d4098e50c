"""The marks with which authors flag their own sarcasm."""

import re

_HASHTAG = r"(?<![/&=])#sarcas(?:m|tic)(?!free|less)\w*"
# As in /s, (/s), </s> and [/sarcasm], but not km/s or the end of a path.
_TAG = r"(?:[(\[<] ?/s(?:arc|arcasm)? ?[)\]>]|(?<![\w/])(?<!\d[kmg]b )/s(?:arc|arcasm)?(?![\w/]))"
# A tag closes its line, apart from punctuation, emoji, links, handles and hashtags.
_THE_REST = r"(?=[^\w\n]{0,24}(?:(?:https?://|[@#])\S{1,200}[^\w\n]{1,8}){0,8}(?:(?:https?://|[@#])\S+)?$)"
# "You forgot the /s" mentions the marker and doesn't use it.
_NOT_MENTIONED = r"(?<!\bthe )(?<!\ba )(?<!\ban )(?<!\byour )(?<!\bno )(?<!\bwithout )(?<![\"“'‘`])"
_MARKER = re.compile(rf"{_HASHTAG}|(?:{_NOT_MENTIONED}|(?<=\S[\"'])){_TAG}{_THE_REST}", re.I | re.M)
_HINT = re.compile(r"[/#]s", re.I)  # nearly every text fails this, at a fraction of the cost


def find_marker(text: str) -> re.Match[str] | None:
    if not _HINT.search(text):
        return None
    # A link may end in anything, such as "?/s" or "page#sarcasm".
    return next((marker for marker in _MARKER.finditer(text) if not _is_in_link(marker)), None)


def remove_markers(text: str) -> str:
    for _ in range(8):  # in "/s /s", taking one away makes the other close the text
        if not find_marker(text):
            break
        text = _MARKER.sub(lambda marker: marker[0] if _is_in_link(marker) else "", text).strip()
    return text


def _is_in_link(marker: re.Match[str]) -> bool:
    before = marker.string[max(0, marker.start() - 2000) : marker.start()]
    return bool(re.search(r"://|^www\.", (before + "x").split()[-1]))
