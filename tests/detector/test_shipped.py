"""The model in the package, and what the README says of it."""

import re
import shlex
from pathlib import Path

import pytest

import deadpan
from deadpan.corpora.catalogue import CATALOGUE
from deadpan.detector.loading import SHIPPED_MODELS

ROOT = Path(__file__).parents[2]


def test_fast_is_small_and_made_by_the_papers_method_from_data_that_may_ship():
    assert sum(path.stat().st_size for path in (SHIPPED_MODELS / "fast").iterdir()) <= 30e6
    manifest = deadpan.load().manifest
    assert manifest.precision == "int8"
    assert [stage["data"] for stage in manifest.stages] == ["emonet-sent", "mixture.toml"]
    assert all(CATALOGUE[name].ship for stage in manifest.stages for name in stage["corpora"])


@pytest.mark.parametrize("pair", [("That went well 🙄", "That went well 😊"), ("I love it", "I LOVE it")])
def test_emoji_and_capitals_reach_the_model(pair):
    first, second = deadpan.load().scores(pair)
    assert abs(first - second) > 1e-3


def test_links_handles_and_curly_quotes_change_nothing():
    texts = ["It's just what I needed", "@shop It’s just what I needed https://example.com/a"]
    assert len(set(deadpan.load().scores(texts))) == 1


def test_the_readmes_first_example_prints_what_the_readme_shows(deadpan_cli):
    readme = (ROOT / "README.md").read_text("utf-8")
    texts, shown = re.search(r"deadpan predict (.*)\n```\n\n```text\n([^`]*)```", readme).groups()
    printed = deadpan_cli("predict", *shlex.split(texts))[1]
    for ours, theirs in zip(printed.splitlines(), shown.splitlines(), strict=True):
        (verdict, score, text), expected = ours.split(maxsplit=2), theirs.split(maxsplit=2)
        # Other processors round differently on the way to 8 bits.
        assert [verdict, pytest.approx(float(score), abs=0.021), text] == [
            expected[0],
            float(expected[1]),
            expected[2],
        ]


def test_ci_runs_the_readmes_test_command():
    command = re.search(r"^.*pytest$", (ROOT / "README.md").read_text("utf-8"), re.M)[0]
    assert command in (ROOT / ".ci/run").read_text()
