import pytest

from deadpan import InputError
from deadpan.tables import find_column, find_text_column, open_table


def text_column(path, named=None, **options):
    with open_table(path) as table:
        return table.columns[find_text_column(table, named, **options)]


@pytest.mark.parametrize(
    ("content", "found"),
    [
        ("id, Full Text ,bio\n1,hi,I like long walks\n", " Full Text "),
        ("id,who,blurb\n1,Ann Lee,what a lovely day\n", "blurb"),
        ("comments,blurb\n12,what a lovely day\n", "blurb"),
        ("comments,body\n12,hi\n", "body"),
        ("review,blurb\n" + "good,what a lovely day\nbad,so it goes then\n" * 4, "blurb"),
        ("id,What did you think of us?\n1,what a lovely day\n", "What did you think of us?"),
        ("q1,blurb\n5,what a lovely day\n", "blurb"),
        ("blurb\nhi\n", "blurb"),
        ("id,text\n", "text"),
    ],
)
def test_finds_the_text(content, found, save):
    assert text_column(save(content)) == found


@pytest.mark.parametrize(
    ("content", "named", "message"),
    [
        ("id,tweet,reply\n1,a b,c d\n", None, "among 'id', 'tweet', 'reply' with --text-column"),
        ("ask,answer\nhow are you,fine as ever\n", None, "more than one possible text column"),
        ("a,b\n1,2\n", None, "no text column; choose among 'a', 'b' with --text-column"),
        ("tweet_id\n1043512\n1043987\n", None, "no text column"),  # as many corpora of tweets are published
        ("id,text\n1,a\n", "txt", "no 'txt' column; choose among 'id', 'text'"),
        ("text,text\na b,c d\n", None, "repeats a column name"),
        ("Oh great another Monday\nI love it so much\n", None, "looks like data"),
        ("Oh great, another Monday.\nWell, I love it so much\n", None, "looks like data"),
        ("1,wow\n2,what a lovely day\n", None, "looks like data"),
    ],
)
def test_says_what_is_unclear(content, named, message, save):
    with pytest.raises(InputError, match=message):
        text_column(save(content), named)


def test_a_column_with_another_use_is_not_the_text(save):
    assert text_column(save("tweet,reply\na b,c d\n"), exclude=[0]) == "reply"


def test_names_match_in_any_case_but_the_exact_one_first(save):
    with open_table(save("Is Sarcastic,text,Text\n1,a,b\n")) as table:
        assert find_column(table, None, usual=["label", "is_sarcastic"], option="--label-column") == 0
        assert find_column(table, "is sarcastic ", usual=[], option="--label-column") == 0
        assert find_text_column(table, "Text") == 2
