import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadpan.text.normalise import STEPS, comparison_key, normalise, tidy
from deadpan.text.scripts import common_scripts, is_mostly_outside


# Stored models depend on these exact results.
@pytest.mark.parametrize(
    ("step", "text", "expected"),
    [
        ("tidy", "  It’s “fine”…\n really ", 'It\'s "fine"... really'),
        ("tidy", "@anna_b nice https://t.co/x www.example.com <URL> /u/someone", "nice"),
        ("tidy", "fish &amp; chips &amp;lt;3 &#39;", "fish & chips <3 '"),
        (
            "tidy",
            "this&nothing, me@example.com, 5 @ 3, awww.ok",
            "this&nothing, me@example.com, 5 @ 3, awww.ok",
        ),
        ("tidy", "one<br />two\x85three\u200b", "one two three"),
        ("tidy", "SOOO gooood #blessed 🙄", "SOOO gooood #blessed 🙄"),
        ("mark-capitals", "I just LOVE it, SO MUCH FUN", "I just ↑ LOVE it, ↑ SO MUCH FUN"),
        ("mark-capitals", "I'm A normal iPhone owner", "I'm A normal iPhone owner"),
        ("name-emoji", "ok🙄🙄", "ok {face with rolling eyes} "),
    ],
)
def test_steps(step, text, expected):
    assert normalise(text, [step]) == expected


@given(st.text())
def test_no_steps_change_nothing_and_all_steps_accept_any_text(text):
    assert normalise(text, []) == text
    assert "\n" not in normalise(text, STEPS)


@given(st.lists(st.sampled_from(["Oh", "GREAT", "it's", "🙄", "!!", "sooo"]), min_size=1))
def test_where_a_text_was_posted_does_not_show(words):
    posted = "@someone  " + "\n".join(words).replace("'", "’") + " http://example.com/a?b=1 "
    assert tidy(posted) == " ".join(words)


def test_comparison_ignores_form_but_not_words():
    assert comparison_key("Don’t GO, @you!") == comparison_key("dont go")
    assert len({comparison_key(text) for text in ("go", "no go", "🙄", "😊")}) == 4


@pytest.mark.parametrize(
    "typed",
    [
        "well, i don't mind. it's FINE",
        "Well , I don\\'t mind . It's FINE.",
        "RT @shop: Well, I don’t mind. It’s FINE. https://example.com/a",
        ".@shop well, I don't [mind](https://example.com/a) . it's FINE",
    ],
)
def test_habits_of_typing_do_not_show(typed):
    assert normalise(typed, ["tidy", "even-style"]) == "Well, I don't mind. It's FINE"


@pytest.mark.parametrize(
    "text", ['Oh, "helpful"... Sooooo GOOD!!! 🙄', "Great...", "tHaNkS", ":)", "...", ":D yay"]
)
def test_an_even_style_keeps_the_tone(text):
    assert normalise(text, ["tidy", "even-style"]) == text


def test_scripts():
    assert common_scripts(["plain English words"] * 20 + ["да"]) == ["LATIN"]
    assert is_mostly_outside("@somebody_else Ну конечно https://example.com/a/long/link", ["LATIN"])
    assert not is_mostly_outside("A naïve café ¯\\_(ツ)_/¯ 🙄", ["LATIN"])
    assert not is_mostly_outside("Ну конечно", ["CYRILLIC"])
