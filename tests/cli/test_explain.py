import json
import re
from dataclasses import asdict

import pytest

import deadpan

TEXT = "Oh great, [bold]another\x1b[2J Monday 🙄"
COLOUR = re.compile(r"\x1b\[[\d;]*m")


@pytest.fixture(autouse=True)
def _plain_pipe(monkeypatch):
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)


def test_json_gains_the_spans(deadpan_cli):
    arguments = ("predict", TEXT, "--json", "--context", "It rains.")
    explained = json.loads(deadpan_cli(*arguments, "--explain")[1])
    spans = deadpan.load().explain(TEXT, "It rains.").spans
    assert explained == json.loads(deadpan_cli(*arguments)[1]) | {"sarcasm_spans": list(map(asdict, spans))}


def test_a_pipe_gets_the_usual_line_and_then_the_strongest_words(deadpan_cli):
    verdict, first, *_ = deadpan_cli("predict", TEXT, "--explain")[1].splitlines()
    [strongest] = deadpan.load().explain(TEXT).strongest(1)
    assert verdict + "\n" == deadpan_cli("predict", TEXT)[1]
    assert first.split() == [f"{strongest.weight:+.3f}", strongest.text.replace("\x1b", "\\x1b")]


def test_a_terminal_gets_our_colours_and_none_of_the_texts(deadpan_cli, monkeypatch):
    plain = deadpan_cli("predict", TEXT, "Sure /s", "--explain")[1]
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    coloured = deadpan_cli("predict", TEXT, "Sure /s", "--explain")[1]
    assert "Sure \x1b[1;31m/s\x1b[0m" in coloured
    assert COLOUR.sub("", coloured) == plain
    assert "\x1b" not in plain


def test_a_file_is_refused_in_one_sentence(deadpan_cli, labels_csv):
    status, output, messages = deadpan_cli("predict", "-i", labels_csv, "--explain")
    assert (status, output, messages.count("\n")) == (2, "", 1)
    assert "--explain is for typed texts" in messages
