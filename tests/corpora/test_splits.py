from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from deadpan.corpora.examples import Example
from deadpan.corpora.splits import PAPER_SHARES, keys_of, split, split_beside_test

BALANCED = [Example(f"text {number}", number % 2) for number in range(6520)]


def test_sizes_are_those_of_the_papers_table_7():
    counts = {
        name: Counter(row.label for row in rows) for name, rows in split(BALANCED, PAPER_SHARES).items()
    }
    assert counts == {"train": {0: 2348, 1: 2348}, "validation": {0: 586, 1: 586}, "test": {0: 326, 1: 326}}


def test_the_seed_decides_and_the_files_order_does_not():
    assert split(BALANCED, PAPER_SHARES, 1) == split(BALANCED[::-1], PAPER_SHARES, 1)
    assert split(BALANCED, PAPER_SHARES, 1) != split(BALANCED, PAPER_SHARES, 2)


@given(
    st.lists(st.builds(Example, st.text("aAb !", max_size=4), st.integers(0, 2)), max_size=150),
    st.integers(0, 9),
)
def test_every_row_lands_once_and_duplicates_together(examples, seed):
    splits = split(examples, PAPER_SHARES, seed)
    assert Counter(row for rows in splits.values() for row in rows) == Counter(examples)
    assert sum(len(keys_of(rows)) for rows in splits.values()) == len(keys_of(examples))


def test_a_published_test_set_stays_whole_and_leaves_the_rest():
    test = [Example("TEXT 7!", 1)]
    splits = split_beside_test(BALANCED[:100], test)
    assert splits["test"] == test
    assert set(splits["train"] + splits["validation"]) == set(BALANCED[:100]) - {BALANCED[7]}
