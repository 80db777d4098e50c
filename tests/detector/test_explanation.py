import random
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import deadpan
from deadpan.detector import Prediction
from deadpan.detector.detector import MAX_CHARACTERS
from deadpan.detector.explanation import Occlusion, explain

FILLER = "The parcel came on a weekday and was left by the door. "
PIECES = ["oh", "GREAT", "it's", " ", " ", "\n", ".", "!!", ",", "🙄", "e\u0301", "@shop", "\ud83d", FILLER]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=60).map("".join)


@pytest.fixture(scope="module")
def detector():
    return deadpan.load()


class Keyword:
    """Finds sarcasm in one word, so that the right explanation is known."""

    def __init__(self, manifest):
        self.manifest, self.calls = manifest, 0

    def predict(self, texts, contexts):
        self.calls += 1
        return [Prediction("GREAT" in text, 0.9 if "GREAT" in text else 0.2) for text in texts]


def without(text, spans):
    for span in sorted(spans, key=lambda span: -span.start):
        text = text[: span.start] + text[span.end :]
    return text


@pytest.mark.parametrize("context", [None, "Some news first. " * 400 + "The train is cancelled."])
def test_a_weight_is_the_fall_in_score_without_that_word(detector, context):
    text = "Oh  great, I just LOVE waiting 🙄"
    explanation = detector.explain(text, context)
    [prediction] = detector.predict([text], [context])
    assert Prediction(explanation.sarcastic, explanation.score, explanation.note) == prediction
    assert [span.text for span in explanation.spans] == "Oh great , I just LOVE waiting 🙄".split()  # noqa: SIM905
    for span in explanation.spans:
        [left] = detector.scores([without(text, [span])], [context])
        assert span.weight == pytest.approx(prediction.score - left, abs=1e-9)


def test_removing_the_top_words_lowers_the_score_far_more_than_removing_random_ones(detector):
    chance, top, others = random.Random(0), 0, 0
    for opening in ["Oh great,", "Wow, what a surprise,", "Yeah right, because obviously", "I just love how"]:
        for event in ["the train is late again", "my phone died at work", "it rains on my day off"]:
            text = f"{opening} {event} this week"
            explanation = detector.explain(text)
            highest = sorted(explanation.spans, key=lambda span: -span.weight)[:2]
            drawn = [chance.sample(explanation.spans, 2) for _ in range(5)]
            falls = explanation.score - detector.scores([without(text, two) for two in [highest, *drawn]])
            top, others = top + falls[0], others + falls[1:].mean()
    assert top > max(0, 2 * others)


def test_a_long_text_points_to_the_passage_in_one_batch(detector):
    passage, model = "Three weeks late and soaked, which is just GREAT!", Keyword(detector.manifest)
    explanation = explain(model, f"{FILLER * 30}{passage} {FILLER * 40}")
    assert [span.text for span in explanation.spans if span.weight] == [passage]
    assert explanation.strongest(1)[0].weight > 0
    assert model.calls == 1


def test_a_passages_weight_is_exact_in_a_text_of_middling_length(detector):
    text = f"{FILLER * 6}Oh great, and it was soaked through, just perfect! {FILLER * 6}"
    explanation = detector.explain(text)
    [strongest] = explanation.strongest(1)
    assert len(explanation.spans) == 13
    assert explanation.score - strongest.weight == pytest.approx(
        detector.scores([without(text, [strongest])])[0]
    )


@pytest.mark.parametrize("unit", [FILLER, "a ", "No. ", "x", "🙄!", "a\n"])
def test_work_grows_no_faster_than_the_text(detector, unit):
    for length in (2_500, 10_000, 1_000_000):
        text = unit * (length // len(unit))
        occlusion = Occlusion(detector.manifest, text, "a long parent " * 1000)
        work = sum(map(len, occlusion.texts[1:] + occlusion.contexts[1:]))
        assert work <= 25 * min(length, MAX_CHARACTERS)


@given(TEXTS)
@example("x" * 1000)
@example(f"{FILLER * 30}{' ' * 900}GREAT\n\n{FILLER}")
@example(" " * 600 + "GREAT")
def test_spans_are_slices_of_the_original_in_order_and_miss_nothing(detector, text):
    spans = explain(Keyword(detector.manifest), text).spans
    assert all(span.text == text[span.start : span.end] == span.text.strip() != "" for span in spans)
    assert all(first.end <= second.start for first, second in pairwise(spans))
    assert all(-1 <= span.weight <= 1 for span in spans)
    assert not without(text, spans).strip()


@pytest.mark.parametrize("start", ["What a day", FILLER * 1000], ids=["short", "past the limit"])
def test_a_marked_text_points_at_its_marker(detector, start):
    text = f"{start} /s"
    occlusion = Occlusion(detector.manifest, text, "")
    [span] = occlusion.explanation([Prediction(True, 1.0)]).spans
    assert (occlusion.texts, span.text, span.end, span.weight) == ([text], "/s", len(text), 1)


def test_leaving_a_word_out_makes_no_marker(detector):
    explanation = detector.explain("You forgot the /s")
    [article] = [span for span in explanation.spans if span.text == "the"]
    assert explanation.score - article.weight == pytest.approx(detector.scores(["You forgot"])[0])


def test_links_and_handles_stay_whole_and_weigh_nothing(detector):
    weights = {
        span.text: span.weight for span in detector.explain("Nice @shop work https://a.example/b").spans
    }
    assert weights["@shop"] == weights["https://a.example/b"] == 0


def test_a_lone_word_is_weighed_against_the_base_rate(detector):
    explanation = detector.explain("Brilliant")
    assert explanation.spans[0].weight == pytest.approx(explanation.score - detector.manifest.base_rate)


@pytest.mark.parametrize("text", ["", None, " \n", "@shop", "太好了，又是星期一。"])
def test_an_unscored_text_has_a_note_and_no_spans(detector, text):
    explanation = detector.explain(text)
    assert explanation.note
    assert replace(explanation, note="") == type(explanation)(None, None)


def test_a_list_is_refused(detector):
    with pytest.raises(deadpan.InputError, match="`text`"):
        detector.explain(["one", "two"])
