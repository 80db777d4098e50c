import pytest

from deadpan import InputError
from deadpan.corpora.examples import Example
from deadpan.corpora.labelled import FileOptions, read_labelled


@pytest.fixture
def read(tmp_path, write_csv):
    def read(labels, column="label", sarcasm=True, **options):
        rows = [(f"text number {i}", label) for i, label in enumerate(labels)]
        path = write_csv(tmp_path / "labels.csv", rows, ("text", column))
        examples, names = read_labelled(path, FileOptions(**options), sarcasm=sarcasm)
        return [names[example.label] for example in examples]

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
    examples, _ = read_labelled(path, FileOptions(context_column="parent"), sarcasm=True)
    assert examples == [Example("NA", 1, "why")]
    assert "left out 2 of 3 rows" in capsys.readouterr().err


def test_a_ragged_row_is_named(tmp_path):
    path = tmp_path / "labels.csv"
    path.write_text("text,label\nit is fine,0\nso it goes,0\noh, great,1\nall is well,0\n")
    with pytest.raises(InputError, match="line 4"):
        read_labelled(path, FileOptions(), sarcasm=True)
