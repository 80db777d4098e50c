import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadpan.detector.tokens import Tokeniser
from deadpan.training.network.pretrained import load_pretrained


@pytest.fixture(scope="module")
def bert(encoders):
    return Tokeniser(load_pretrained(encoders["bert"]).tokenizer_json, [], max_tokens=12)


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_ids_are_those_of_transformers(encoders, kind):
    pretrained = load_pretrained(encoders[kind])
    tokeniser = Tokeniser(pretrained.tokenizer_json, [], max_tokens=64)
    text, context = tokeniser.pieces(["oh great", "it rains again"])
    assert tokeniser.frame(text, []).ids == pretrained.tokenizer("oh great").input_ids
    assert tokeniser.frame(text, context).ids == pretrained.tokenizer("oh great", "it rains again").input_ids


def test_the_context_is_a_second_segment_and_is_cut_first(bert):
    context = list(range(200, 220))
    assert bert.frame([100] * 6, context) == ([2, *[100] * 6, 3, 217, 218, 219, 3], 8)
    assert bert.frame([100] * 9, context) == ([2, *[100] * 9, 3], 11)
    assert bert.frame([100] * 30, context) == ([2, *[100] * 10, 3], 12)


@given(st.integers(1, 200))
def test_windows_hold_the_whole_text_once(bert, length):
    windows = bert.windows(list(range(length)), [])
    assert [id_ for window in windows for id_ in window.ids[1:-1]] == list(range(length))
    assert max(len(window.ids) for window in windows) <= 12


def test_a_typed_special_token_is_only_text(bert):
    assert 3 not in bert.pieces(["oh [SEP] great"])[0]
