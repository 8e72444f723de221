import pytest

from explicitate import Span
from explicitate.languages.segmenting import is_word


@pytest.mark.parametrize(
    ("marked", "code", "is_one"),
    [
        ("他参|加州|长选举。", "zh", False),
        ("|高通|胀令人担忧。", "zh", False),
        ("后来他去|加州|参观。", "zh", True),
        ("他在|加州|长大。", "zh", True),
        ("她在|沃尔兹河|边散步。", "zh", True),
        ("明日は|お盆|です。", "ja", True),
        ("He saw |Brenac|.", "en", True),
    ],
)
def test_a_term_is_not_found_across_two_words(marked, code, is_one):
    before, term, after = marked.split("|")
    assert is_word(before + term + after, Span(len(before), len(before + term)), code) is is_one
