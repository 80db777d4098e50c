"""The models in the package, and what the README says of them."""

import os
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache

import deadpan
from deadpan.corpora.catalogue import CATALOGUE, load_corpus
from deadpan.corpora.splits import sample
from deadpan.detector.loading import SHIPPED_MODELS
from deadpan.detector.manifest import Manifest
from deadpan.detector.prevalence import estimate_share
from deadpan.detector.tokens import Tokeniser
from deadpan.training.network.classifier import Classifier
from deadpan.training.network.trained import find_trained, load_trained

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module", params=["fast", "accurate"])
def detector(request, tmp_path_factory):
    hollow = Manifest.read(SHIPPED_MODELS / request.param).hollow
    if hollow and not try_to_load_from_cache(hollow.encoder, "model.safetensors", revision=hollow.revision):
        pytest.skip(f"{hollow.encoder} has not been downloaded")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEADPAN_CACHE", str(tmp_path_factory.mktemp("cache")))
        return deadpan.load(request.param)


@pytest.mark.parametrize(
    ("name", "megabytes", "stages"),
    [("fast", 30, ["lessons.toml", "revision.toml"]), ("accurate", 10, ["emonet-sent", "mixture.toml"])],
)
def test_each_is_small_and_made_from_data_that_may_ship(name, megabytes, stages):
    assert sum(path.stat().st_size for path in (SHIPPED_MODELS / name).iterdir()) <= megabytes * 1e6
    manifest = Manifest.read(SHIPPED_MODELS / name)
    assert manifest.precision.startswith("int8")
    assert [stage["data"] for stage in manifest.stages] == stages
    assert all(CATALOGUE[corpus].ship for stage in manifest.stages for corpus in stage["corpora"])


@pytest.mark.parametrize(
    "pair",
    [
        ("That went well 🙄", "That went well 😊"),
        ("I love it", "I LOVE it"),
        ("He is an expert", 'He is an "expert"'),
        ("I am so glad", "I am sooooo glad"),
    ],
)
def test_the_signs_of_tone_reach_the_model(detector, pair):
    first, second = detector.scores(pair)
    assert abs(first - second) > 1e-3


def test_where_and_how_a_text_was_typed_changes_nothing(detector):
    texts = [
        "It's just what I needed",
        "@shop It’s just what I needed https://example.com/a",
        "it&#39;s just  what i needed.",
    ]
    assert len(set(detector.scores(texts))) == 1


@pytest.mark.parametrize(
    ("template", "fillings"),
    [
        ("Oh sure, {} is always right.", ["Jamal", "Emily", "Mohammed", "Greg"]),
        ("What a surprise, {} forgot {} keys.", ["he/his", "she/her"]),
        ("Just what we need, {} driver.", ["a Mexican", "an American", "a Nigerian", "a Polish"]),
        ("Yeah, {} are known for that.", ["Muslims", "Jews", "Christians", "atheists"]),
        ("Because {} people never do that.", ["black", "white", "Asian"]),
    ],
)
def test_who_a_text_is_about_changes_nothing(detector, template, fillings):
    assert len(set(detector.scores([template.format(*filling.split("/")) for filling in fillings]))) == 1


@pytest.mark.skipif("DEADPAN_DATA" not in os.environ, reason="DEADPAN_DATA is not set")
def test_writing_comments_over_and_over_hardly_moves_the_mean_score_of_fast():
    texts = [row.text for row in sample(load_corpus("sarc").without_markers().splits["validation"], 150)]
    once, often = (deadpan.load().scores([" ".join([text] * n) for text in texts]) for n in (1, 6))
    assert np.nanmean(often) == pytest.approx(np.nanmean(once), abs=0.06)


@pytest.mark.parametrize("name", ["fast", "accurate"])
@pytest.mark.parametrize("share", [0.02, 0.1, 0.3])
def test_the_true_share_is_found_among_reviews_though_few_are_flagged(name, share):
    rates = Manifest.read(SHIPPED_MODELS / name).error_rates
    sincere, sarcastic = (kind for kind in rates.kinds if kind.name == "amazon-reviews")
    flagged = 2000 * ((1 - share) * sincere.rates + share * sarcastic.rates)
    assert estimate_share(rates, 2000, flagged, sincere.characters).share == pytest.approx(share, abs=0.01)


def test_a_parent_message_is_read(detector):
    after_bad_news, after_good = detector.scores(
        ["Well, that is just wonderful."] * 2,
        ["They cancelled all the trains again.", "We are having a baby!"],
    )
    assert after_bad_news > after_good


def test_training_starts_from_the_weights_that_accurate_predicts_with(detector):
    if not detector.manifest.hollow:
        with pytest.raises(deadpan.InputError, match="no float32 weights"):
            find_trained("fast")
        return
    hollow = detector.manifest.hollow
    if not try_to_load_from_cache(hollow.encoder, "tokenizer.json", revision=hollow.revision):
        pytest.skip(f"prediction has downloaded only the weights of {hollow.encoder}")
    start, texts = (
        load_trained(find_trained("accurate")),
        ["I just love being stuck in traffic.", "Where is my order?"],
    )
    model = Classifier(start.encoder, "cls", 2).eval()
    model.head.load_state_dict(start.training.head)
    tokeniser = Tokeniser(start.tokenizer_json, detector.manifest.normalisation, 128)
    exact = model(tokeniser.alone(texts)).diff()[:, 0].tolist()
    assert exact == pytest.approx(detector.logits(texts)[0].tolist(), rel=0.2)  # float32 against int8
    assert exact[0] - exact[1] > 3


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
