import random
from collections import Counter
from itertools import pairwise
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import deadpan
from deadpan.corpora.examples import UNLABELLED, Example
from deadpan.training.lengthening import lengthened

kinds = st.tuples(st.sampled_from([0, 1, UNLABELLED]), st.sampled_from(["", "a parent"]), st.floats(0, 1))


@given(st.lists(kinds, max_size=30))
def test_a_longer_text_has_its_parts_class_and_their_mean_score(rows):
    lessons = {
        str(i): (Example(str(i), label, parent), score) for i, (label, parent, score) in enumerate(rows)
    }
    longer = lengthened(list(lessons.values()), 1)
    assert len(longer) == sum(not parent for _, parent, _ in rows)
    for example, score in longer:
        parts = [lessons[word] for word in example.text.split()]
        assert {(part.label, part.context) for part, _ in parts} == {(example.label, "")}
        assert score == pytest.approx(fmean(score for _, score in parts))


def test_some_texts_are_repeated_and_others_joined_to_those_that_score_most_alike():
    ranks = random.Random(0).sample(range(1000), 1000)
    longer = lengthened([(Example(str(rank), 0), rank / 1000) for rank in ranks], 0.2)
    texts = [[int(word) for word in example.text.split()] for example, _ in longer]
    steps = Counter(tuple({b - a for a, b in pairwise(parts)}) for parts in texts)
    assert set(steps) == {(0,), (1,)}
    assert min(steps.values()) > 80
    assert set(map(len, texts)) == set(range(2, 9))


def test_a_recipe_adds_its_share_of_rows_with_no_teacher_too(tiny, labels_csv, tmp_path):
    recipe = tmp_path / "longer.toml"
    recipe.write_text(tiny["recipe"].read_text().replace("[stage]", "[stage]\nlengthened_share = 0.25"))
    [stage] = deadpan.train(labels_csv, out=tmp_path / "model", **tiny | {"recipe": recipe}).manifest.stages
    assert (stage["train_rows"], stage["validation_rows"]) == (160 + 40, 40)
