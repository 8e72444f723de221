from hypothesis import given
from hypothesis import strategies as st

from explicitate.agents.plain import diff
from explicitate.core.result import Edit
from explicitate.eval.controls import irrelevant
from explicitate.eval.prefixes import Change, even_positions, prefix, read_edits

TEXT = "We met Ana Ilvek there."


def read(edit, *positions):
    changes = read_edits([Edit(start=7, end=16, **edit)], TEXT)
    return [prefix(TEXT, changes, position) for position in positions]


def test_positions_are_word_ends_and_the_last_is_the_end():
    assert even_positions(TEXT, 4) == [2, 10, 16, 23]
    assert even_positions("One two ", 8) == [3, 7]


def test_words_before_a_name_come_as_it_begins_and_words_after_as_it_ends():
    assert read({"text": "the poet Ana Ilvek (b. 1950)"}, 6, 7, 10, 16) == [
        "We met",
        "We met ",
        "We met the poet Ana",
        "We met the poet Ana Ilvek (b. 1950)",
    ]


def test_a_footnote_is_read_in_place():
    edit = {"text": "Ana Ilvek[1]", "before": "", "after": "[1]", "note": "A poet."}
    assert read(edit, 23) == ["We met Ana Ilvek (A poet.) there."]


def test_a_replacement_waits_for_the_end_of_its_span():
    assert read({"text": "A. Ilvek"}, 10, 16) == ["We met Ana", "We met A. Ilvek"]


def test_a_phrase_that_a_diff_cut_up_is_one_change():
    [change] = read_edits(diff(TEXT, "Old Mere Ana Ilvek there."), TEXT)
    assert (change.after, change.added_words(TEXT)) == ("Old Mere", ["Old", "Mere"])


@given(st.lists(st.integers(0, 29), unique=True), st.lists(st.sampled_from(["x", "x{}", "{} x"])))
def test_no_prefix_shows_original_text_beyond_its_position(cuts, patterns):
    text = " ".join("ABCDEFGHIJKLMNO")
    cuts.sort()
    edits = [
        Edit(start=start, end=end, text=pattern.format(text[start:end]))
        for start, end, pattern in zip(cuts[::2], cuts[1::2], patterns, strict=False)
    ]
    for position in range(1, len(text)):
        shown = prefix(text, read_edits(edits, text), position)
        assert not set(shown) & set(text[position:].split())


def test_irrelevant_glosses_keep_the_place_and_length_but_not_the_words():
    texts = ["Tarno flows", "Ilvek wrote", "Tarno froze"]
    glosses = [" (long river)", ", a Baltic poet,", " (wide stream)"]
    changes = [[Change(start=0, end=5, after=gloss)] for gloss in glosses]
    first, second, _ = irrelevant(texts, changes, seed=0)
    assert first == [Change(start=0, end=5, after=" (a Baltic)")]
    assert second[0].after in {" (long river wide)", " (wide stream long)"}
