import pytest

from deadpan import InputError
from deadpan.corpora.examples import Example
from deadpan.corpora.labelled import FileOptions, read_labelled


@pytest.fixture
def read(tmp_path, write_csv):
    def read(labels, column="label", sarcasm=True, **options):
        rows = [(f"text number {i}", label) for i, label in enumerate(labels)]
        path = write_csv(tmp_path / "labels.csv", rows, ("text", column))
        dataset = read_labelled(path, FileOptions(**options), sarcasm=sarcasm)
        return [dataset.labels[example.label] for example in dataset.splits["all"]]

    return read


@pytest.mark.parametrize(
    "labels",
    [
        ("1", "0"),
        ("1.0", "0.0"),
        ("1,0", "0,0"),
        ("+1", "-1"),
        ("TRUE", "false"),
        (" Yes", "NO "),
        ("y", "n"),
        ("sarc", "notsarc"),
        ("SARCASM", "NOT_SARCASM"),
        ("Sarcastic", "Not sarcastic"),
        ("ironic", "non-ironic"),
        ("sarcastic", "sincere"),
        ("Sarcastic", "0"),
    ],
)
def test_labels_as_people_write_them(read, labels):
    assert read(labels) == ["sarcastic", "sincere"]
    assert read(labels[::-1]) == ["sincere", "sarcastic"]


@pytest.mark.parametrize(
    "labels", [("1", "2"), ("positive", "negative"), ("1", "0", "-1"), ("1", "0", "0.5")]
)
def test_unclear_labels_are_listed_and_an_option_settles_them(read, labels):
    with pytest.raises(InputError, match=rf"'{labels[0]}', '{labels[1]}'.*--sarcastic-label"):
        read(labels)
    assert read(labels, sarcastic_label=labels[1].upper())[:2] == ["sincere", "sarcastic"]


def test_a_negated_heading_is_not_read_the_wrong_way_round(read):
    with pytest.raises(InputError, match="--sarcastic-label"):
        read(("1", "0"), column="is_not_sarcastic", label_column="is_not_sarcastic")


def test_a_misspelt_sarcastic_label_is_refused(read):
    with pytest.raises(InputError, match="'snark', 'plain'"):
        read(("snark", "plain"), sarcastic_label="snrak")


def test_an_intermediate_task_keeps_its_own_classes(read):
    assert read(("Joy", "fear", "joy ", "3.0"), "Emotion", sarcasm=False) == ["joy", "fear", "joy", "3"]


def test_incomplete_rows_are_left_out_and_counted(tmp_path, capsys):
    path = tmp_path / "labels.csv"
    path.write_text("Comment;Is Sarcastic;parent\nNA;1;why\n;0;\nno label yet;;\n")
    dataset = read_labelled(path, FileOptions(context_column="parent"), sarcasm=True)
    assert dataset.splits == {"all": [Example("NA", 1, "why")]}
    assert "left out 2 of 3 rows" in capsys.readouterr().err


def test_a_ragged_row_is_named(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("text,label\nit is fine,0\nso it goes,0\noh, great,1\nall is well,0\n")
    with pytest.raises(InputError, match=r"labels\.csv, line 4 has 3 cell"):
        read_labelled(path, FileOptions(), sarcasm=True)


def test_the_users_own_splits_are_kept(tmp_path, write_csv):
    rows = [("the first one", 1, "Train"), ("the second one", 0, "dev"), ("the third one", 0, "test")]
    (tmp_path / "parts").mkdir()
    for text, label, split in rows:
        write_csv(tmp_path / "parts" / f"{split}.csv", [(text, label)])
    column = write_csv(tmp_path / "whole.csv", rows, ("text", "label", "Split"))
    for path in (column, tmp_path / "parts"):
        assert read_labelled(path, FileOptions(), sarcasm=True).splits == {
            "train": [Example("the first one", 1)],
            "validation": [Example("the second one", 0)],
            "test": [Example("the third one", 0)],
        }
    write_csv(column, [*rows, ("the fourth one", 1, "tset")], ("text", "label", "split"))
    with pytest.raises(InputError, match="'tset'"):
        read_labelled(column, FileOptions(), sarcasm=True)


@pytest.mark.parametrize("missing", ["NA", "n/a", "#N/A", "NaN", "null", "#REF!", "?"])
def test_a_missing_label_never_counts_as_sincere(read, missing):
    assert read(("1", missing, "0")) == ["sarcastic", "sincere"]
    assert read(("snark", missing, "fine"), sarcastic_label="snark") == ["sarcastic", "sincere"]
