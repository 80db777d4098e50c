import pytest

from deadpan import InputError
from deadpan.training.recipe import load_recipe


def test_the_papers_recipe():
    paper = load_recipe("paper")
    assert (paper.encoder, paper.pooling, paper.normalise) == ("google-bert/bert-base-uncased", "cls", False)
    stages = [
        paper.settings(name, is_target=name == "sarc") for name in ("sarc", "imdb", "emonet-sent", "emonet")
    ]
    assert [(stage.optimiser, stage.learning_rate) for stage in stages] == [
        ("adagrad", 1e-4), ("adagrad", 1e-4), ("adagrad", 2e-5), ("adam", 2e-5),
    ]  # fmt: skip
    assert {(s.batch_size, s.clip_norm, s.patience, s.epochs, s.freeze_embeddings) for s in stages} == {
        (16, 5.0, 5, 30, False)
    }


def test_a_file_changes_only_what_it_names(tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "paper"\n[stage]\nepochs = 2\n[corpus.emonet]\nepochs = 1')
    recipe = load_recipe(tmp_path / "mine.toml")
    target, emonet = recipe.settings("sarc", is_target=True), recipe.settings("emonet", is_target=False)
    assert (recipe.name, target.epochs, target.optimiser) == ("mine", 2, "adagrad")
    assert (emonet.epochs, emonet.optimiser) == (1, "adam")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[stage]\nlerning_rate = 1", "'lerning_rate' is unknown"),
        ("[stage]\nepochs = 0", "at least 1"),
        ("[stage]\nlearning_rate = '1e-4'", "must be a number"),
        ("[corpus]\nepochs = 1", r"\[corpus.emonet\]"),
        ("pooling = 'max'", "'cls', 'mean'"),
        ("extends = 'mine'", "extends"),
        ("encoder = ", "TOML"),
    ],
)
def test_mistakes_are_named(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_recipe(tmp_path / "mine.toml")
