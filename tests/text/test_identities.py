import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadpan.text.identities import KINDS, swap_identities


@pytest.mark.parametrize(
    ("kind", "text", "swapped"),
    [
        ("gender", "He told his WIFE, and I thanked her.", "She told her HUSBAND, and I thanked him."),
        ("gender", "I gave her a hand with her theme", "I gave him a hand with his theme"),
        ("religion", "Christians and muslims love Judaism", "Muslims and jews love Hinduism"),
        ("nationality", "John is German", "John is Italian"),
        ("name", "John's here", "Mary's here"),
    ],
)
def test_a_swap_keeps_form_and_case(kind, text, swapped):
    assert swap_identities(text, {kind: 1}) == swapped


@pytest.mark.parametrize("kind", KINDS)
def test_every_member_has_every_form(kind):
    assert len({len(member) for member in KINDS[kind]}) == 1


@given(st.text())
def test_any_text_is_unchanged_by_a_full_turn(text):
    assert swap_identities(text + " hİm", {kind: len(KINDS[kind]) for kind in KINDS}) == text + " hİm"
