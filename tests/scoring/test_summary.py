from pathlib import Path

import pytest
from double import Double, score_of

from deadpan.scoring import Request, score_file, summary


def summarise(content, **options):
    Path("in.csv").write_text(content, "utf-8")
    return score_file(Double(), Request("in.csv", "out.csv", **options))


def test_counts_and_groups():
    assert score_of("fine") < 0.5 <= score_of("yes")
    found = summarise("team,text\nb\x1b,yes\na,yes\na,fine\na ,fine\na,\nd,\n,yes\n", group_by="Team")
    assert found.lines() == ["7 rows: 3 flagged as sarcastic (60.0%), 2 skipped."]
    assert [line.split() for line in found.group_lines()[1:]] == [
        ["4", "3", "1", "33.3%", "6.1%", "to", "79.2%", "a"],
        ["1", "1", "1", "100.0%", "20.7%", "to", "100.0%", "(empty)"],
        ["1", "1", "1", "100.0%", "20.7%", "to", "100.0%", "b\\x1b"],
        ["1", "0", "0", "d"],
    ]


@pytest.mark.parametrize(("flagged", "scored"), [(0, 7), (3, 10), (999, 1000)])
def test_intervals_are_wilsons(flagged, scored):
    expected = pytest.importorskip("scipy.stats").binomtest(flagged, scored).proportion_ci(method="wilson")
    assert summary.Tally(scored, scored, flagged).interval() == pytest.approx(tuple(expected), abs=1e-6)


def test_endless_groups_are_bounded(comments, monkeypatch):
    monkeypatch.setattr(summary, "MAX_GROUPS", 5)
    groups = score_file(Double(), Request(comments, group_by="id")).groups
    assert [tally.rows for tally in groups.values()] == [1] * 5 + [295]


def test_a_sample_is_drawn_from_the_whole_file_and_only_it_is_scored(comments, scored):
    detector = Double()
    ids = [int(row["id"]) for row in scored(comments.read_text(), detector, sample=20)]
    assert ids == sorted(set(ids))
    assert len(ids) == len(detector.seen) == 20
    assert {number // 100 for number in ids} == {0, 1, 2}


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("Oh great another Monday with the printer on fire", False),
        ("great product fast shipping", False),
        ("Qué maravilla otro lunes con la impresora rota", True),
        ("Na toll schon wieder ist der Drucker kaputt", True),
        ("Génial encore un lundi avec une imprimante en panne", True),
        ("太好了又是星期一打印机又坏了", True),
    ],
)
def test_says_when_a_file_does_not_look_english(text, foreign):
    assert ("does not look English" in summarise("text\n" + f"{text}\n" * 10).lines()[-1]) == foreign
