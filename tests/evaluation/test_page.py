import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import deadpan
from deadpan.evaluation.page.charts import Axis

HEADER = ("text", "label", "p")


def read_page(path):
    """As XML, which fails on any tag that is left open or any character that is left unescaped."""
    return ElementTree.fromstring(re.sub(r"<!doctype html>|<meta [^>]*>", "", path.read_text("utf-8")))


def sections(path):
    return {part.findtext("h2"): part for part in read_page(path).iter("section")}


def test_a_model_gets_every_section(deadpan_cli, tiny_model, labels_csv, tmp_path):
    page = tmp_path / "new folder/report.html"
    options = ("--model", tiny_model, "--compare", tiny_model, "--keep-seen", "--report", page)
    status, output, _ = deadpan_cli("evaluate", labels_csv, *options)
    assert status == 0 and "macro-F1" in output
    found = sections(page)
    assert list(found) == [
        *("Metrics", "Confusion matrix", "Scores"),
        *("Thresholds", "Most confident errors", "Learning curves"),
    ]
    tips = [title.text for title in found["Learning curves"].iter("title")]
    for number, epoch in enumerate(deadpan.load(tiny_model).manifest.stages[-1]["epochs"], 1):
        assert f"epoch {number}: {epoch['validation_loss']:.3f}" in tips


def test_the_page_shows_the_counts_and_the_worst_errors_first(write_csv, tmp_path):
    rows = [
        ("alarm", 0, 0.6),
        ("worst alarm", 0, 0.9),
        ("miss", 1, 0.4),
        ("worst miss", 1, 0.1),
        ("hit", 1, 1),
    ]
    page = tmp_path / "report.html"
    deadpan.evaluate(None, write_csv(tmp_path / "p.csv", rows, HEADER), scores_column="p", report=page)
    found = sections(page)
    assert [cell.text for cell in found["Confusion matrix"].iter("td")] == ["0", "2", "2", "1"]
    errors = [text.text for text in found["Most confident errors"].iter("bdi")]
    assert errors == ["worst alarm", "alarm", "worst miss", "miss"]
    recall = {row.findtext("th"): row[3].text for row in found["Thresholds"].find(".//tbody")}
    assert (recall["0.1"], recall["0.4"], recall["0.5"]) == ("1.000", "0.667", "0.333")


def test_users_text_stays_text_and_the_page_loads_nothing(deadpan_cli, write_csv, tmp_path):
    markup = '</p><script>alert(1)</script><img src="x.png"> &amp;'
    column = '"><b onclick=x>\x1b[31m'
    rows = [(markup, 0, 0.9), ("colour \x1b[31m and \u202e reversal", 1, 0.1)]
    path, page = write_csv(tmp_path / "<i>.csv", rows, ("text", "label", column)), tmp_path / "report.html"
    status, output, messages = deadpan_cli("evaluate", path, "--scores-column", column, "--report", page)
    assert status == 0 and "\x1b" not in output + messages
    elements = list(read_page(page).iter())
    assert [e.text for e in elements if e.tag == "bdi"] == [markup, r"colour \x1b[31m and \u202e reversal"]
    assert not {"script", "img", "i", "link"} & {element.tag for element in elements}
    assert not {"src", "href", "onclick"} & {name for element in elements for name in element.attrib}
    assert not re.search(r"url\(|@import", page.read_text("utf-8"))


@pytest.mark.parametrize(
    "rows",
    [
        [("one row", 1, 0.2)],
        [("sincere", 0, 0.2), ("sincere too", 0, 0.7)],
        [("the same score", 0, 0.5), ("the same again", 1, 0.5)],
        [("a margin", 0, -3), ("another margin", 1, 8), ("no score", 1, "")],
    ],
)
def test_odd_data_draws_no_nonsense(write_csv, tmp_path, rows):
    page, path = tmp_path / "report.html", write_csv(tmp_path / "p.csv", rows, HEADER)
    deadpan.evaluate(None, path, scores_column="p", threshold=0.5, report=page)
    assert "Thresholds" in sections(page) and not re.search(r"\b(nan|inf)\b", page.read_text("utf-8"))


def test_the_page_stays_small(write_csv, tmp_path):
    scores = np.random.default_rng(0).random(10_000)
    rows = [
        (f"text number {i} " * (1 if i else 5000), i % 2, score if i else 1) for i, score in enumerate(scores)
    ]
    page = tmp_path / "report.html"
    deadpan.evaluate(None, write_csv(tmp_path / "p.csv", rows, HEADER), scores_column="p", report=page)
    assert page.stat().st_size < 40_000


def test_no_file_is_replaced_unasked(deadpan_cli, write_csv, tmp_path):
    path, page = write_csv(tmp_path / "p.csv", [("a text", 1, 1)], HEADER), tmp_path / "report.html"
    page.write_text("mine")

    def status(*options):
        return deadpan_cli("evaluate", path, "--scores-column", "p", "--report", *options)[0]

    assert (status(page), page.read_text()) == (2, "mine")
    assert status(path, "--overwrite") == status(path / "report.html") == 2
    assert status(page, "--overwrite") == 0 and "Metrics" in sections(page)


@given(st.lists(st.floats(0, 1000), min_size=1, max_size=5))
def test_an_axis_spans_its_values_with_a_few_ticks(values):
    ticks = Axis.around("loss", values).ticks
    assert 2 <= len(ticks) <= 8 and ticks[0] - 1e-9 <= min(values) <= max(values) <= ticks[-1] + 1e-9
