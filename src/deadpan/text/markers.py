"""The marks with which authors flag their own sarcasm."""

import re

_HASHTAG = r"(?<![/&=])#sarcas(?:m|tic)(?!free|less)\w*"
# As in /s, (/s), </s> and [/sarcasm], but not km/s or the end of a path.
_TAG = r"(?:[(\[<] ?/s(?:arc|arcasm)? ?[)\]>]|(?<![\w/])(?<![\d ][kmg]b )/s(?:arc|arcasm)?(?![\w/]))"
# A tag closes its line, apart from punctuation, emoji, links, handles and hashtags.
_THE_REST = r"(?=[^\w\n]{0,24}(?:(?:https?://|[@#])\S{1,200}[^\w\n]{1,8}){0,8}(?:(?:https?://|[@#])\S+)?$)"
# "You forgot the /s" mentions the marker and doesn't use it.
_NOT_MENTIONED = r"(?<!\bthe )(?<!\ba )(?<!\ban )(?<!\byour )(?<!\bno )(?<!\bwithout )(?<![\"“'‘`])"
_MARKER = re.compile(
    rf"{_HASHTAG}|(?:{_NOT_MENTIONED}|(?<=\S[\"'])|(?<=oh no )){_TAG}{_THE_REST}", re.I | re.M
)
# What goes before a look-alike: a link, struck-out text in HTML, or a Windows command with the switch /s.
_OTHER_USE = re.compile(
    r"(?:(?:://|\bwww\.)\S*|<s>.*"
    r"|\b(?:dir|del|rmdir|xcopy|robocopy|shutdown|attrib|regsvr32|findstr|setup\.exe)"
    r"(?: +(?=\S*[/\\.*:])\S+)* +)\Z",
    re.I,
)
_HINT = re.compile(r"[/#]s", re.I)  # nearly every text fails this, at a fraction of the cost


def find_marker(text: str) -> re.Match[str] | None:
    if not _HINT.search(text):
        return None
    return next((marker for marker in _MARKER.finditer(text) if not _has_other_use(marker)), None)


def remove_markers(text: str) -> str:
    for _ in range(8):  # in "/s /s", taking one away makes the other close the text
        if not find_marker(text):
            break
        text = _MARKER.sub(lambda marker: marker[0] if _has_other_use(marker) else "", text).strip()
    return text


def _has_other_use(marker: re.Match[str]) -> bool:
    return bool(_OTHER_USE.search(marker.string, max(0, marker.start() - 300), marker.start()))
