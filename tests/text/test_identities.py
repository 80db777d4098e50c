import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadpan.text.groups import ALSO_COMMON_WORDS, KINDS, SYNONYMS
from deadpan.text.identities import level_identities, swap_identities


@pytest.mark.parametrize(
    ("kind", "text", "swapped"),
    [
        ("gender", "He told his WIFE, and I thanked her.", "She told her HUSBAND, and I thanked him."),
        ("gender", "I gave her a hand with her theme", "I gave him a hand with his theme"),
        ("religion", "Christians and muslims love Judaism", "Muslims and jews love Sikhism"),
        ("nationality", "John is an Italian", "John is a German"),
        ("name", "John's here", "Mary's here"),
    ],
)
def test_a_swap_keeps_form_and_case(kind, text, swapped):
    assert swap_identities(text, {kind: 1}) == swapped


@pytest.mark.parametrize(
    ("text", "levelled"),
    [
        ("A Mexican and an Indian love Mexico", "An Italian and a German love Italy"),
        ("A MEXICAN, or a MEXICAN", "AN ITALIAN, or an ITALIAN"),
        ("He lost his keys, so I helped him", "She lost her keys, so I helped her"),
        ("He thanked her", "She thanked him"),
        ("a Jew, an atheist and the Jews", "a Buddhist, a Hindu and the Buddhists"),
        ("a black woman in a white car", "an Asian woman in a white car"),
        ("Polish nail polish", "Italian nail polish"),
        ("Will Jamal mark Emily's theme?", "Will John mark Mary's theme?"),
    ],
)
def test_levelling_keeps_who_is_who_and_leaves_other_words(text, levelled):
    assert level_identities(text) == levelled


@pytest.mark.parametrize("kind", KINDS)
def test_every_member_is_levelled_alike(kind):
    assert len({len(member) for member in KINDS[kind]}) == 1
    assert len({level_identities(f"Typical {member[0]} people.") for member in KINDS[kind]}) == 1


@given(st.text())
def test_any_text_is_unchanged_by_a_full_turn(text):
    text += " hİm, a Jew, her mum and a Indian"
    assert swap_identities(text, {kind: len(KINDS[kind]) for kind in KINDS}) == text


@given(st.text())
def test_levelling_twice_changes_nothing_more(text):
    once = level_identities(f"{text} hİm, a Kenyan and Olga")
    assert level_identities(once) == once


def test_the_lists_that_stored_models_rely_on_are_unchanged():
    lists = repr((KINDS, SYNONYMS, sorted(ALSO_COMMON_WORDS)))
    assert hashlib.sha256(lists.encode()).hexdigest()[:12] == "71dc26428819"
