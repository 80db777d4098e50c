import json
import os
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from deadpan.corpora.audit import audit, audit_lines, main_findings
from deadpan.corpora.audit.giveaways import log_tail_chance
from deadpan.corpora.catalogue import load_corpus
from deadpan.corpora.examples import SARCASM_LABELS, UNLABELLED, Dataset, Example
from deadpan.corpora.readers import files
from deadpan.corpora.sources import data_folder

VOCABULARY = [*(f"w{number}" for number in range(300)), *"!?,:("]
needs_corpora = pytest.mark.skipif(not os.environ.get("DEADPAN_DATA"), reason="DEADPAN_DATA is not set")


def noise(rows, seed=0, weights=(1, 1)):
    """Labels that have nothing to do with their texts."""
    chance = random.Random(seed)
    labels = chance.choices(range(len(weights)), weights, k=rows)
    return [Example(" ".join(chance.choices(VOCABULARY, k=chance.randint(5, 15))), label) for label in labels]


def planted(rows, template, *, shares):
    """Each label's share of the texts is rewritten by the template."""
    chance = random.Random(1)
    return [
        row._replace(text=template.format(row.text)) if chance.random() < shares[row.label] else row
        for row in rows
    ]


def dataset(rows=None, labels=SARCASM_LABELS, **splits):
    return Dataset("data", tuple(labels), splits or {"all": rows})


@given(st.integers(1, 300), st.integers(1, 300), st.integers(0, 300), st.integers(0, 300))
def test_fishers_test_agrees_with_scipy(hits, others, missed, wrong):
    drawn, marked, total = hits + wrong, hits + missed, hits + others + missed + wrong
    if hits * total <= drawn * marked:  # the other tail, which is the other label's upper one
        hits, marked = wrong, total - marked
    expected = stats.hypergeom.logsf(hits - 1, total, marked, drawn)
    assert log_tail_chance(hits, drawn, marked, total) == pytest.approx(expected, abs=1e-6)


def test_noise_raises_no_alarm():
    shapes = [(40, (1, 1)), (300, (1, 1)), (300, (6, 1)), (500, (1,) * 5)]
    results = [audit(dataset(noise(rows, seed, w), "abcde")) for seed in range(10) for rows, w in shapes]
    assert not any(result.leaks.giveaways for result in results)
    assert sum(bool(result.leaks.cues) for result in results) <= 1
    assert main_findings(dataset(noise(300))) == []


def test_a_word_that_leaves_doubt_is_only_a_cue():
    leaks = audit(dataset(planted(noise(3000), "yeah {}", shares=(0.04, 0.3)))).leaks
    assert (leaks.giveaways, [(cue.feature, cue.label) for cue in leaks.cues]) == (
        [],
        [("yeah", "sarcastic")],
    )


def test_copies_of_one_text_are_no_pattern():
    result = audit(dataset(noise(300) + [Example("buy now #deal", 0)] * 100))
    assert not result.leaks.giveaways and (result.duplicates.texts, result.duplicates.rows) == (1, 100)


@pytest.mark.parametrize(
    ("template", "found"),
    [
        ("I don\\'t {}", {"a backslash", 'the mark "\'"'}),
        ("{} #not", {"the hashtag '#not'"}),
        ("{} ", {"a trailing space"}),
        ("{}🙃", {"the mark '🙃' (upside-down face)", "a character outside ASCII"}),
        ("satire {}", {"the word 'satire'"}),
        ("{} https://example.com/a", {"a link"}),
    ],
)
def test_a_planted_giveaway_is_found_and_named_once(template, found):
    leaks = audit(dataset(planted(noise(300), template, shares=(0, 0.4)))).leaks
    [cue] = leaks.giveaways
    assert cue.description in found and cue.label == "sarcastic" and cue.hits == cue.texts == leaks.right


def test_an_absence_can_give_the_label_away():
    rows = planted(noise(1000, weights=(9, 1)), "{} #tv", shares=(0.2, 1))
    [cue] = audit(dataset(rows)).leaks.giveaways
    assert (cue.feature, cue.present, cue.label) == ("#tv", False, "sincere")


def test_a_context_that_only_one_label_has_is_found():
    rows = [row._replace(context="a parent" * row.label) for row in noise(100)]
    assert main_findings(dataset(rows))[0].endswith("given away by a context")


def test_a_word_in_every_row_of_a_small_class_is_found():
    rows = planted(noise(150, weights=(9, 1)), "satire {}", shares=(0, 1))
    assert main_findings(dataset(rows))[0].endswith("given away by the word 'satire'")


def test_duplicates_conflicts_and_overlap_are_counted():
    train = [
        *(Example("Nice one!", 1), Example("nice one @sam", 0), Example("NICE ONE", 1)),
        *(Example("Sure.", 1, "It is easy"), Example("Sure.", 0, "Can you help?")),
        *(
            Example("fine", 0),
            Example("Fine /s", 0),
            Example("http://example.com", 0),
            Example("?", UNLABELLED),
        ),
    ]
    test = [Example("fine", 0), Example("new", 1), Example("@sam", 1)]
    result = audit(dataset(test=test, train=train))
    assert (result.rows, result.marked, result.blank) == (11, 1, 2)
    assert (result.duplicates.texts, result.duplicates.rows) == (2, 6)
    assert [copies.labels for copies in result.conflicts.examples] == [{"sarcastic": 2, "sincere": 1}]
    assert [(o.split, o.also_in, o.shared.rows) for o in result.overlaps] == [("test", "train", 1)]
    assert "data: the train split holds the text of 1 of the 3 test rows" in main_findings(
        dataset(test=test, train=train)
    )


@given(
    st.lists(
        st.tuples(st.text("ab #\\\x1b\n\u202e", max_size=5), st.integers(0, 2), st.booleans()), max_size=40
    )
)
def test_any_rows_are_audited_in_printable_lines(rows):
    splits = {
        name: [Example(t, label) for t, label, held in rows if held == (name == "test")]
        for name in ("train", "test")
    }
    result = audit(dataset(labels=["a", "\x1b[0m", "c"], **splits))
    assert result.conflicts.rows <= result.duplicates.rows <= result.rows == len(rows)
    assert all(line.isprintable() for line in audit_lines(result))


def test_the_command_takes_any_labels(deadpan_cli, write_csv, tmp_path):
    emotions = ["anger", "fear", "joy"]
    rows = [
        (f"{text} #{emotions[label]}", emotions[label]) for text, label, _ in noise(150, weights=(1, 1, 1))
    ]
    path = write_csv(tmp_path / "moods.csv", rows, ("tweet", "emotion"))
    status, output, _ = deadpan_cli("data", "audit", path, "--json")
    leaks = json.loads(output)["leaks"]
    assert status == 0 and leaks["right"] == leaks["covered"] == 150
    assert {(cue["feature"], cue["label"]) for cue in leaks["giveaways"]} == {(f"#{e}", e) for e in emotions}
    assert "texts with the hashtag '#joy' are 'joy'" in deadpan_cli("data", "audit", path)[1]

    merged = json.loads(deadpan_cli("data", "audit", path, "--sarcastic-label", "anger", "--json")[1])
    assert set(merged["labels"]) == set(SARCASM_LABELS)
    assert deadpan_cli("data", "audit", path, "--label-column", "mood")[0] == 2
    assert deadpan_cli("data", "audit", path, "--sarcastic-label", "snark")[0] == 2


def test_the_command_reads_sarcasm_labels_as_train_does(deadpan_cli, write_csv, tmp_path):
    rows = [("what a day", "Yes", "sad"), ("what a day", "1", "glad"), ("a dull day", "no", "sad")]
    path = write_csv(tmp_path / "labels.csv", rows, ("text", "is_sarcastic", "sentiment"))
    found = json.loads(deadpan_cli("data", "audit", path, "--json")[1])
    assert (found["labels"], found["conflicts"]["texts"]) == ({"sarcastic": 2, "sincere": 1}, 0)


@needs_corpora
def test_sarctwitter_is_given_away_by_backslashes():
    assert "given away by a backslash" in main_findings(load_corpus("sarctwitter"))[0]


@needs_corpora
def test_emonet_as_published_is_given_away_by_hashtags():
    rows = list(files.rows(data_folder() / "emonet/EmoVal1.tsv", "\t"))
    emotions = sorted({emotion for _, emotion in rows})
    leaks = audit(dataset([Example(text, emotions.index(label)) for text, label in rows], emotions)).leaks
    assert {cue.label for cue in leaks.giveaways if cue.kind == "hashtag"} == set(emotions)
    assert leaks.right > 0.85 * leaks.texts
