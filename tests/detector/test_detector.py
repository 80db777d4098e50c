import inspect
import json
import multiprocessing
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import deadpan
from deadpan.detector.detector import MAX_CHARACTERS
from deadpan.scoring import score_file

TEXTS = ["Oh great, another Monday.", "The parcel arrived on time.", "Wow, I just LOVE waiting in line 🙄"]
sentences = st.lists(st.sampled_from(" ".join(TEXTS).split()), min_size=1, max_size=5).map(" ".join)


@pytest.fixture(scope="module")
def fast():
    return deadpan.load()


@settings(max_examples=15)
@given(st.lists(sentences | st.text(max_size=30), min_size=2, max_size=40))
def test_a_score_is_the_same_alone_or_in_any_batch(fast, texts):
    alone = [fast.scores([text])[0] for text in texts]
    np.testing.assert_allclose(fast.scores(texts), alone, atol=1e-6)
    np.testing.assert_allclose(fast.scores(texts[::-1] + TEXTS)[: len(texts)], alone[::-1], atol=1e-6)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (None, "no text"),
        (float("nan"), "no text"),
        (pd.NA, "no text"),
        (" \n", "no text"),
        ("@someone https://example.com", "no text besides links"),
        ("Ну да, конечно", "script"),
    ],
)
def test_what_cannot_be_scored_gets_a_note(fast, text, note):
    _, refused = fast.predict([TEXTS[0], text])
    assert (refused.sarcastic, refused.score) == (None, None) and note in refused.note
    assert np.isnan(fast.scores([text])).all()


def test_texts_that_look_like_missing_values_or_broken_emoji_are_scored(fast):
    assert np.isfinite(fast.scores(["null", "NA", "None", 42, "great \ud83d"])).all()


@pytest.mark.parametrize("column", [list, iter, pd.Series, pl.Series, lambda x: np.array(x, dtype=object)])
def test_columns_of_any_library(fast, column):
    np.testing.assert_array_equal(fast.scores(column([*TEXTS, None])), [*fast.scores(TEXTS), np.nan])


@pytest.mark.parametrize("texts", ["one text", pd.DataFrame({"text": TEXTS}), {"text": "a"}, [["a"]], [b"a"]])
def test_what_is_not_a_list_of_texts_is_refused(fast, texts):
    with pytest.raises(deadpan.InputError, match="texts"):
        fast.predict(texts)


def test_no_texts_and_too_few_contexts(fast):
    assert fast.predict([]) == []
    with pytest.raises(deadpan.InputError, match="3 texts but 1 contexts"):
        fast.predict(TEXTS, ["why?"])


def test_a_long_text_is_read_to_its_end(fast):
    opening = "The box held a cable, a manual and the device itself. " * 50
    praise, scorn = fast.predict([opening + TEXTS[1], opening + TEXTS[2]])
    assert praise.score != scorn.score and praise.note == ""


def test_a_huge_text_is_cut_with_a_note(fast):
    huge = "unremarkable " * 100_000
    [whole, start] = fast.predict([huge, huge[:MAX_CHARACTERS]])
    assert whole.score == start.score and "first 50,000 characters" in whole.note


def test_a_context_that_the_model_cannot_use_is_noted(tiny_model):
    detector = deadpan.load(tiny_model)
    with_context, without = detector.predict(["oh great"] * 2, ["it rains", None])
    assert with_context.score == without.score and "context ignored" in with_context.note


def test_threads_pickles_and_forks_give_the_same_scores(fast):
    expected = fast.scores(TEXTS).tolist()
    with ThreadPoolExecutor(6) as threads:
        assert [scores.tolist() for scores in threads.map(fast.scores, [TEXTS] * 12)] == [expected] * 12
    assert pickle.loads(pickle.dumps(fast)).scores(TEXTS).tolist() == expected

    fork = multiprocessing.get_context("fork")
    answers = fork.Queue()
    child = fork.Process(target=lambda: answers.put(fast.scores(TEXTS).tolist()), daemon=True)
    child.start()
    assert answers.get(timeout=60) == expected


def test_a_moved_folder_predicts_with_no_socket_no_torch_and_no_telemetry(tiny_model, tmp_path):
    program = """
import os, sys
def watch(event, arguments):
    assert not event.startswith("socket."), event
    if event == "import" and arguments[0] == "onnxruntime":
        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
sys.addaudithook(watch)
import deadpan
print(deadpan.load(sys.argv[1]).scores(["oh great"])[0])
assert "torch" not in sys.modules
"""
    moved = shutil.copytree(tiny_model, tmp_path / "elsewhere")
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "", "HOME": str(tmp_path / "home")}
    printed = subprocess.check_output([sys.executable, "-c", program, moved], env=environment)
    assert float(printed) == deadpan.load(tiny_model).scores(["oh great"])[0]
    assert not (tmp_path / "home").exists()  # where the runtime's telemetry would keep its device id


def test_a_bare_encoder_is_refused(encoders):
    with pytest.raises(deadpan.InputError, match="no trained deadpan head"):
        deadpan.load(encoders["bert"])


@pytest.mark.parametrize("name", ["model.onnx", "tokenizer.json", "deadpan.json"])
def test_a_damaged_folder_is_refused(tiny_model, tmp_path, name):
    damaged = shutil.copytree(tiny_model, tmp_path / "model") / name
    damaged.write_bytes(damaged.read_bytes()[:200])
    with pytest.raises(deadpan.InputError, match="damaged"):
        deadpan.load(damaged.parent)


@pytest.mark.parametrize("change", [{"format_version": 99, "novelty": 1}, {"normalisation": ["novel-step"]}])
def test_a_folder_from_a_newer_release_is_refused(tiny_model, tmp_path, change):
    manifest = shutil.copytree(tiny_model, tmp_path / "model") / "deadpan.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(deadpan.InputError, match="upgrade deadpan"):
        deadpan.load(manifest.parent)


def test_a_folder_in_format_1_keeps_its_scores():
    """Never regenerate this folder: it stands for those that users have stored."""
    detector = deadpan.load(Path(__file__).with_name("format-1"))
    scores = detector.scores(["oh GREAT, it rains 🙄", "sadly the train is late"], [None, "today"])
    assert scores == pytest.approx([0.939, 0.046], abs=0.003)


@pytest.mark.parametrize(
    ("function", "first"), [(score_file, "detector"), (deadpan.Detector.explain, "self")]
)
def test_a_notebook_can_show_the_signature_of_a_function_with_lazy_imports(function, first):
    assert next(iter(inspect.signature(function).parameters)) == first
