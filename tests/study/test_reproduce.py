"""`deadpan reproduce`, on made-up corpora and a tiny encoder."""

import json
import shutil
from pathlib import Path

import pytest

from deadpan.corpora.examples import SARCASM_LABELS, Dataset, Example
from deadpan.corpora.sources import Source
from deadpan.evaluation.metrics import sarcasm_metrics
from deadpan.study import estimate, running
from deadpan.study.grid import TASKS, Cell
from deadpan.study.profile import load_profile
from deadpan.study.records import read_records

PROFILE = """
extends = "smoke"
most_rows = {{ train = 0, validation = 0, test = 0 }}
embeddings = {{ encoder = "{encoder}", elmo = "nowhere" }}
bert = {{ encoder = "{encoder}", stage = {{ epochs = 3, learning_rate = 0.01, freeze_embeddings = false }} }}
networks = {{ stage = {{ epochs = 8 }} }}
default = {{ encoder = "{encoder}", stage = {{ epochs = 3, learning_rate = 0.004 }} }}
"""


@pytest.fixture
def corpora(monkeypatch, labelled_rows):
    """The names of those that were read. Set `flipped` in it to turn the test labels over."""
    read = {}

    def load_corpus(name):
        rows = [Example(*row) for row in labelled_rows(160, seed=len(name))]
        test = [row._replace(label=1 - row.label) if "flipped" in read else row for row in rows[1::4]]
        read[name] = True
        labels = ("negative", "positive") if name in TASKS else SARCASM_LABELS
        return Dataset(name, labels, {"train": rows[::2], "validation": rows[3::4], "test": test})

    monkeypatch.setattr(running, "load_corpus", load_corpus)
    monkeypatch.setattr(Source, "is_present", lambda self: True)
    return read


@pytest.fixture
def reproduce(deadpan_cli, corpora, encoders, tmp_path):
    def run(*options, changes="", out="out"):
        profile = tmp_path / "tiny.toml"
        profile.write_text(PROFILE.format(encoder=encoders["bert"]) + changes)
        return deadpan_cli("reproduce", "--profile", profile, "-o", tmp_path / out, *options)

    return run


def rows_of(folder, number):
    [table] = [t for t in json.loads((folder / "tables.json").read_text())["tables"] if t["table"] == number]
    return {(row["corpus"], row["model"]): row for row in table["rows"]}


def test_each_kind_of_model_learns_and_is_reported(reproduce, tmp_path):
    models = "bert", "bert-imdb", "bilstm-vectors", "cnn-encoder", "svm-vectors", "bag-of-words", "default"
    cells = ",".join(["imdb-paper", "sarctwitter/cnn-elmo", *(f"sarctwitter/{model}" for model in models)])
    status, output, messages = reproduce("--cells", cells)
    folder = tmp_path / "out"
    assert (status, output.strip()) == (0, str(folder / "tables.md"))
    assert messages.count("imdb-paper: training on") == 1
    assert "name another with --elmo" in messages

    rows = rows_of(folder, 12)
    assert all(rows["sarctwitter", model]["macro_f1"]["mean"] > 80 for model in models)
    assert rows["sarctwitter", "bert-imdb"]["gain"]["test_rows"] == 80
    assert rows["sarctwitter", "bert-imdb"]["papers_gain"]["points"] == pytest.approx(95.96 - 96.34)
    page = (folder / "tables.md").read_text()
    assert all(f"## Table {number}:" in page for number in range(3, 13))
    assert "| CNN on ELMo |  | not run |" in page and "| 90.67 | quoted |" in page
    assert "sarctwitter epochs `3`" in page and "2 of 5" in page
    assert (folder / "tables.png").read_bytes().startswith(b"\x89PNG")

    for record in read_records(folder):
        if record.scores:
            assert vars(sarcasm_metrics(record.truth, record.scores, record.threshold)) == record.metrics
    assert not any("printer" in path.read_text() for path in folder.rglob("*.json"))


def test_finished_cells_are_skipped_and_tables_need_no_corpus(reproduce, corpora, tmp_path):
    reproduce("--cells", "sarcasm-v2/bag-of-words")
    page = (tmp_path / "out/tables.md").read_text()
    (tmp_path / "out/tables.md").unlink()
    corpora.clear()
    assert "1 finished, 0 to run" in reproduce("--cells", "sarcasm-v2/bag-of-words")[2]
    assert (tmp_path / "out/tables.md").read_text() == page and not corpora


def test_a_gain_says_when_it_rests_on_fewer_splits_than_its_row(reproduce, tmp_path):
    cells = "sarctwitter/bert/0,sarctwitter/bag-of-words,sarctwitter/svm-ngrams/0"
    reproduce("--cells", cells, changes='splits = { "sarctwitter/*" = 2 }')
    [line] = [line for line in (tmp_path / "out/tables.md").read_text().splitlines() if "its splits" in line]
    assert line.startswith("| Bag of words |") and "(on 1 of its splits) | 2 of 5 |" in line


def test_a_dry_run_estimates_and_runs_nothing(reproduce, tmp_path):
    status, _, messages = reproduce("--dry-run", "--cells", "sarc")
    assert status == 0 and "will take about" in messages and "sarc/bert-imdb/0" in messages
    assert not read_records(tmp_path / "out")


def test_freezing_layers_shortens_an_estimate_but_never_below_zero(corpora, encoders, monkeypatch, tmp_path):
    monkeypatch.setattr(estimate, "operations_a_second", lambda hardware: 1e9)

    def most_hours(frozen_share):
        path = tmp_path / "frozen.toml"
        stage = f"{{ epochs = 50, frozen_share = {frozen_share} }}"
        path.write_text(f'extends = "smoke"\nbert = {{ encoder = "{encoders["bert"]}", stage = {stage} }}')
        profile = load_profile(str(path))
        return estimate.estimate_hours([Cell("sarctwitter", "bert", 0)], profile, running.Data(profile))[1]

    assert most_hours(0) > most_hours(0.5) > most_hours(1) > 0


def test_validation_data_alone_chooses_the_rate_the_epoch_and_the_threshold(reproduce, corpora, tmp_path):
    options = "--cells", "sarcasm-v2/bert-emonet-sent,sarcasm-v2/default,sarcasm-v2/svm-ngrams"
    reproduce(*options, changes="rate_factors = [0.001, 1]")
    corpora["flipped"] = True
    reproduce(*options, changes="rate_factors = [0.001, 1]", out="flipped")
    first, second = read_records(tmp_path / "out"), read_records(tmp_path / "flipped")
    assert first[0].fitted["learning_rate"] == 0.01
    for a, b in zip(first, second, strict=True):
        assert a.labels != b.labels and (a.scores, a.threshold, a.fitted) == (b.scores, b.threshold, b.fitted)


@pytest.mark.parametrize(
    ("options", "changes", "cause"),
    [
        (["--cells", "sarctwiter"], "", "No cell of the profile tiny matches 'sarctwiter'"),
        (["--cells", "*/cnn-elmo"], "", "name another with --elmo"),
        (["--vectors", "absent.bin"], "", "check --vectors"),
        (["--profile", "gpu"], "", "No profile is named gpu"),
        ([], "rate_factors = []", "rate_factors must list numbers"),
        ([], "split = 3", "'split' is unknown"),
        ([], "splits = { '*' = 'all' }", "take whole numbers"),
        ([], "name = 0", "name is 0"),
    ],
)
def test_a_mistake_gets_one_sentence(reproduce, options, changes, cause):
    status, _, messages = reproduce(*options, changes=changes)
    assert (status, messages.count("\n")) == (2, 1) and cause in messages


def test_nothing_else_in_a_folder_is_mixed_in_or_replaced(reproduce, deadpan_cli, tmp_path):
    reproduce("--cells", "sarcasm-v2/bag-of-words")
    assert "holds results of the profile tiny" in deadpan_cli("reproduce", "-o", tmp_path / "out")[2]
    (tmp_path / "tables.md").write_text("mine")
    assert "would be replaced" in reproduce(out=".")[2]
    assert (tmp_path / "tables.md").read_text() == "mine"


def test_a_record_in_format_1_opens(deadpan_cli, tmp_path):
    shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "records")
    assert (
        deadpan_cli("reproduce", "-o", tmp_path, "--dry-run", "--cells", "sarctwitter/svm-ngrams/0")[0] == 0
    )
    [record] = read_records(tmp_path)
    assert len(record.scores) == 99
    assert rows_of(tmp_path, 12)["sarctwitter", "svm-ngrams"]["macro_f1"]["mean"] == pytest.approx(
        100 * sarcasm_metrics(record.truth, record.scores, record.threshold).macro_f1
    )


def test_the_profiles_are_what_they_say():
    paper, cpu, smoke = map(load_profile, ("paper", "cpu", "smoke"))
    assert not any(paper.reductions(cell) for cell in paper.cells())
    assert {cell[:2] for cell in smoke.cells()} == {cell[:2] for cell in paper.cells()}
    assert cpu.reductions(Cell("sarcasm-v2", "bert-imdb", 0)) == {
        "rate_factors": [1],
        "imdb-paper epochs": 1,
        "imdb-paper max_tokens": 256,
        "imdb-paper train_rows": 4000,
        "imdb-paper validation_rows": 500,
        "sarcasm-v2 epochs": 2,
        "sarcasm-v2 max_tokens": 128,
    }
