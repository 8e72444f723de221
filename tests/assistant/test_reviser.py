from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explicitate import Result, Segment
from explicitate.agents.reviser.changes import (
    CannotReviseError,
    Explain,
    Lengthen,
    Move,
    Reinterpret,
    Reject,
    Reword,
    Shorten,
)
from explicitate.agents.reviser.footnotes import renumbered
from explicitate.core.locale import Locale
from explicitate.core.result import apply_edits
from explicitate.core.segment import Span
from explicitate.core.taxonomy import Placement
from tests.assistant.conftest import WORLD
from tests.world import ScriptedModel, explicitator, reasons

TEXT = "🎨 She met Odile Varnac in Brenac. They crossed the Vourze, 15 km from Paris. Varnac wept."


class Review:
    def __init__(self, home, text=TEXT, model=None, **limits):
        self.explicitator = explicitator(home, model, WORLD)
        self.segment = Segment(text, source_locale=Locale("fr"), **limits)
        (self.result,) = self.explicitator.run([self.segment])

    def __call__(self, change, words, **arguments):
        start = self.segment.translation.rindex(words)
        change = change(start=start, end=start + len(words), **arguments)
        self.result = self.explicitator.reviser.revise(self.segment, self.result, change)
        return " ".join([self.result.text, *self.result.notes])


@pytest.fixture
def review(home):
    return Review(home)


def test_a_gloss_shrinks_to_its_noun_and_grows_to_the_article(review):
    assert "met the French painter Odile" in review(Shorten, "Odile Varnac")
    assert "met the painter Odile" in review(Shorten, "Odile Varnac")
    with pytest.raises(CannotReviseError, match="no shorter"):
        review(Shorten, "Odile Varnac")
    assert "painter and engraver Odile" in review(Lengthen, "Odile Varnac")
    assert review(Lengthen, "Odile Varnac").endswith("French painter. She painted harbours.")
    assert "painter and engraver Odile" in review(Move, "Odile Varnac")


def test_shortening_never_swaps_in_another_fact(review):
    assert "Brenac, a city." in review(Shorten, "Brenac")
    review(Reword, "Odile Varnac", wording="her old drawing teacher from school")
    with pytest.raises(CannotReviseError, match="no shorter"):
        review(Shorten, "Odile Varnac")
    review(Lengthen, "Odile Varnac")
    assert review(Shorten, "Odile Varnac").endswith("[1] Odile Varnac was a French painter.")


def test_reshaping_keeps_the_entity_its_confidence_and_the_reason(review):
    old = review.result.edits[0]
    review(Shorten, "Odile Varnac")
    review(Move, "Odile Varnac", placement="footnote")
    new = review.result.edits[0]
    assert (new.entity, new.confidence, new.reason) == (old.entity, old.confidence, old.reason)
    assert (new.gloss, 0 < new.confidence < 1) == ("French painter", True)


@pytest.mark.parametrize("words", ["“La Vigie”", "Odile Varnac’s"])
def test_a_gloss_returns_from_a_footnote_past_quotes_and_possessives(home, words):
    review = Review(home, "She read “La Vigie” to Odile Varnac’s mother.")
    before = review.result.text
    assert f"{words}[1]" in review(Move, words, placement="footnote")
    assert review(Move, words) == before


def test_a_document_keeps_to_parentheses(home):
    review = Review(home, "She came to Brenac.", doc="a")
    review(Reject, "Brenac")
    assert review(Explain, "Brenac") == "She came to Brenac (city in France)."


def test_the_rules_system_revises_without_a_model(home):
    model, segment = ScriptedModel(), Segment("They crossed the Vourze.")
    reviser = explicitator(home, model, system="rules").reviser
    result = reviser.revise(segment, Result.of(segment.translation), Explain(start=17, end=23))
    assert (result.text, model.requests) == ("They crossed the Vourze river.", [])


def test_a_head_noun_grows_into_a_phrase(review):
    assert "the Vourze river," in review.result.text
    assert "the Vourze, a river in eastern France," in review(Lengthen, "Vourze")


def test_footnotes_stay_in_order(review):
    review(Move, "15 km", placement="footnote")
    text = review(Move, "Brenac", placement="footnote")
    assert text.endswith(
        "15 km[2] from Paris. Varnac wept. [1] Brenac: city in France. [2] 9.3 miles"
    )
    assert "15 km[1]" in review(Reject, "Brenac")
    assert [result.notes[0][:3] for result in renumbered([review.result] * 2)] == ["[1]", "[2]"]


def test_footnotes_follow_the_texts_own(home):
    review = Review(home, "It rained.[4] She met Odile Varnac.")
    assert "Varnac[5]." in review(Move, "Varnac", placement="footnote")


def test_a_rejected_edit_says_so_and_can_come_back(review):
    before = review.result.text
    for words in ("Brenac", "15 km"):
        review(Reject, words)
        assert reasons(review.result)[words] == "rejected"
        assert review(Explain, words) == before


@pytest.mark.parametrize(
    ("wording", "expected"),
    [("a sleepy town", "Brenac, a sleepy town."), ("her home", "Brenac (her home).")],
)
def test_the_users_words_stand_as_given_with_the_user_as_source(review, wording, expected):
    assert expected in review(Reword, "Brenac", wording=wording)
    assert [(e.source, e.text) for e in review.result.edits[1].evidence] == [("user", wording)]
    assert review(Move, "Brenac", placement="footnote").endswith(f"[1] {wording}")
    assert expected in review(Move, "Brenac")


@pytest.mark.parametrize(
    "meaning", ["the club, not the city", "not the town", "a team", "Q904", ""]
)
def test_another_sense_brings_its_own_evidence(review, meaning):
    assert "Brenac, a French football club." in review(Reinterpret, "Brenac", meaning=meaning)
    assert review.result.edits[1].evidence[0].url.endswith("Q904")


def test_a_familiar_name_is_explained_on_request(home):
    review = Review(home, model=ScriptedModel({"Paris": "city in France"}))
    assert "Paris, a city in France." in review(Explain, "Paris")
    assert "Paris" not in reasons(review.result)


def test_doubt_about_the_sense_is_a_question_and_no_edit(home):
    review = Review(home, "She came to Brenac.", ScriptedModel({"Brenac": "Greek god"}))
    with pytest.raises(CannotReviseError, match=r"football club.*say what is meant"):
        review(Explain, "Brenac")
    assert "Brenac, a city in France." in review(Reinterpret, "Brenac", meaning="the town")


@pytest.mark.parametrize(
    ("change", "words", "arguments", "reason"),
    [
        (Explain, "Varnac", {}, "at another mention"),
        (Explain, "Brenac", {}, "already explained"),
        (Explain, "wept", {}, "no source"),
        (Explain, "🎨", {}, "no words"),
        (Explain, "Paris. Varnac", {}, "one sentence"),
        (Reject, "Paris", {}, "no edit"),
        (Reject, TEXT, {}, "several edits"),
        (Reinterpret, "Brenac", {"meaning": "the river"}, "only as"),
        (Reinterpret, "Brenac", {"meaning": "the town in Peru"}, "only as"),
        (Move, "Vourze", {"placement": "premodifier"}, "grammar"),
        (Reword, "Brenac", {"wording": "\x1b[2Jtown"}, "plain words"),
    ],
)
def test_a_refusal_gives_its_reason(review, change, words, arguments, reason):
    with pytest.raises(CannotReviseError, match=reason):
        review(change, words, **arguments)


def test_the_formats_limits_hold(home):
    inline = frozenset(Placement) - {Placement.FOOTNOTE}
    limits = {"budget": 40, "placements": inline, "protected": (Span(0, 3),)}
    review = Review(home, "She met Odile Varnac.", **limits)
    with pytest.raises(CannotReviseError, match="no room"):
        review(Reword, "Varnac", wording="very " * 9 + "old")
    with pytest.raises(CannotReviseError, match="allows no footnote"):
        review(Move, "Varnac", placement="footnote")
    with pytest.raises(CannotReviseError, match="protects"):
        review(Reword, "She", wording="Ann")


def test_a_result_must_be_its_segments(review):
    revise, change = review.explicitator.reviser.revise, Reject(start=10, end=22)
    with pytest.raises(CannotReviseError, match="not this passage"):
        revise(replace(review.segment, translation="Other."), review.result, change)
    shuffled = Result(translation=TEXT, text=TEXT, edits=review.result.edits[::-1])
    with pytest.raises(CannotReviseError, match="damaged"):
        revise(review.segment, shuffled, change)


def changes():
    ends = st.tuples(st.integers(0, len(TEXT)), st.integers(0, 9))
    kinds = [(kind, {}) for kind in (Reject, Shorten, Lengthen, Move, Reinterpret, Explain)]
    kinds += [(Move, {"placement": placement}) for placement in Placement]
    kinds += [(Reword, {"wording": wording}) for wording in ("the end", "x (y)", "It is so.")]
    return st.builds(
        lambda kind, at: kind[0](start=at[0], end=sum(at), **kind[1]), st.sampled_from(kinds), ends
    )


def test_any_changes_keep_the_promises(review):
    @settings(max_examples=60)
    @given(st.lists(changes(), min_size=4, max_size=8))
    def check(changes):
        result = review.result
        for change in changes:
            try:
                result = review.explicitator.reviser.revise(review.segment, result, change)
            except CannotReviseError:
                continue
            assert result.text == apply_edits(TEXT, result.edits)
            for edit in result.edits:
                assert edit.text == edit.before + TEXT[edit.start : edit.end] + edit.after
                assert edit.evidence
                assert edit.reason
                assert edit.gloss in edit.text + (edit.note or "")
            entities = [edit.entity for edit in result.edits if edit.entity]
            assert len(entities) == len(set(entities))
            markers = [edit.after for edit in result.edits if edit.note]
            assert markers == [f"[{n + 1}]" for n in range(len(markers))]

    check()


def test_a_note_says_more_than_the_noun_that_it_replaces(review):
    assert "[1] Vourze: river in eastern France." in review(Move, "Vourze", placement="footnote")
