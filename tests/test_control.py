"""How much is explained, for whom, and within which limits."""

import pytest

from explicitate import InputError, Locale, Segment, Settings, Span
from explicitate.core.segment import Budget
from explicitate.core.taxonomy import DEFAULT_TYPES, EditType
from tests.world import TERSE, ScriptedModel, entity, explained, explicitator, reasons

FRENCH = Locale("fr")
KNOWN = [
    entity("Q1", "Napoleon", "French emperor"),
    entity("Q2", "Toulouse", "city in France"),
    entity("Q3", "Vourze", "river in France"),
]
READINGS = {"Napoleon": "French emperor", "Toulouse": "city in France"}
TEXT = "We met Napoleon. We left Toulouse. We crossed the Vourze."


@pytest.mark.parametrize(
    ("amount", "names"),
    [
        ("sparing", ["Vourze"]),
        ("normal", ["Toulouse", "Vourze"]),
        ("generous", ["Napoleon", "Toulouse", "Vourze"]),
    ],
)
def test_the_amount_moves_the_bar(home, amount, names):
    result = explicitator(home, ScriptedModel(READINGS), KNOWN, amount=amount).text(TEXT)
    assert explained(result) == names


@pytest.mark.parametrize(
    ("profile", "names"),
    [
        ({"knowledge": "less", "field": "none"}, ["Napoleon", "Toulouse", "Vourze"]),
        ({"knowledge": "more", "field": "rivers"}, ["Toulouse"]),
        ({"knowledge": "vast"}, ["Toulouse", "Vourze"]),
    ],
)
def test_a_profile_changes_the_choices(home, profile, names):
    model = ScriptedModel(READINGS, profile=profile, known_to_experts=["Vourze"])
    assert explained(explicitator(home, model, KNOWN, profile="my readers").text(TEXT)) == names


def test_a_document_has_a_budget_of_words(home):
    rows = [{"translation": t, "doc": "a"} for t in ("We met Varnac.", "We left Brenac.")]
    first, second = explicitator(home, max_words=3).run(rows)
    assert first.text == "We met the French painter Varnac."
    assert reasons(second) == {"Brenac": "over-budget"}


def test_only_the_types_asked_for_are_added(home):
    result = explicitator(home, types="ent_hyp").text("We crossed the Vourze. We met Quorvath.")
    assert [edit.type for edit in result.edits] == ["ENT-HYP"]
    assert reasons(explicitator(home, types="ENT-ACR").text("We met Varnac.")) == {
        "Varnac": "type-off"
    }


def test_types_are_named_as_in_petra(home):
    assert Settings.load(types="default, clear").types == DEFAULT_TYPES | {EditType.REFERENT}
    assert len(Settings.load(types=["all"]).types) == 18
    with pytest.raises(InputError, match="MEAS-CONV"):
        Settings.load(types="units")


@pytest.mark.parametrize("batch_size", [1, 64])
def test_a_gloss_with_no_room_waits_for_a_later_mention(home, batch_size):
    texts = [("We met Odile Varnac.", 0), ("The Varnac house.", 99), ("So did Varnac.", 99)]
    segments = [Segment(text, source_locale=FRENCH, doc="a", budget=n) for text, n in texts]
    results = explicitator(home, None, TERSE, batch_size=batch_size).run([*segments, segments[-1]])
    assert [result.text for result in results] == [
        "We met Odile Varnac.",
        "The Varnac house.",
        "So did the French painter Varnac.",
        "So did Varnac.",
    ]
    assert reasons(results[0]) == {"Odile Varnac": "over-budget"}


def test_each_part_has_its_own_budget(home):
    text = "We left Brenac and crossed the Vourze."
    parts = (Budget(Span(0, 14), 3), Budget(Span(15, len(text)), 6))
    (result,) = explicitator(home).run([Segment(text, source_locale=FRENCH, part_budgets=parts)])
    assert result.text == "We left Brenac and crossed the Vourze river."


def test_initials_are_a_short_form(home):
    result = explicitator(home).text("The Union of Rural Doctors met. The URD struck.")
    assert reasons(result)["URD"] == "repeat"
