import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadpan.text.markers import find_marker, remove_markers


@pytest.mark.parametrize(
    ("text", "without"),
    [
        ("Sure /s", "Sure"),
        ("Sure./S", "Sure."),
        ("Sure (/s)", "Sure"),
        ("Sure </s>\r\n", "Sure"),
        ("Sure /sarcasm!", "Sure !"),
        ("Sure /s 🙄 #mondays https://example.com/a", "Sure  🙄 #mondays https://example.com/a"),
        ('So "helpful"/s', 'So "helpful"'),
        ("Sure /s\n\nEdit: a typo", "Sure \n\nEdit: a typo"),
        ("Sure /s /s", "Sure"),
        ("Lovely #Sarcasm day", "Lovely  day"),
        ("Lovely#sarcastictweet", "Lovely"),
    ],
)
def test_markers_are_found_and_removed(text, without):
    assert find_marker(text)
    assert remove_markers(text) == without


@pytest.mark.parametrize(
    "text",
    [
        "30 m/s",
        "I get 5 MB /s",
        "5 litres / s",
        "Name the owner/s.",
        "See https://example.com/s",
        "See https://example.com/a-/s",
        "See https://example.com/words#sarcasm",
        "Run dir /s to list them",
        "Just run dir /s",
        "Try shutdown /f /s",
        "You forgot the /s",
        'What is "/s"?',
        "I like sarcasm",
        "Thank you #sarcasmfree",
        "It was <s>ten</s> five",
        "It was <s>ten</s>",
    ],
)
def test_look_alikes_are_left(text):
    assert not find_marker(text)
    assert remove_markers(text) == text


@given(st.lists(st.sampled_from(["/s", "#sarcasm", "fine", "!", "\n", "m/s", "🙄"]), max_size=8))
def test_no_marker_is_left_behind(words):
    assert not find_marker(remove_markers(" ".join(words)))
