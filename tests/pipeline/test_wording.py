"""A gloss tells something, in whole and everyday words, and stays true when it is cut."""

import pytest

from explicitate import Locale, Segment
from tests.world import PERSON, ScriptedModel, entity, explicitator, reasons


@pytest.fixture
def told(home):
    """The result for a name with this description, from a model that copies it."""

    def told(name, description, budget=None, length="auto", reading=None, **fields):
        model = ScriptedModel({name: reading or description})
        agent = explicitator(
            home, model, [entity("Q1", name, description, **fields)], length=length
        )
        segment = Segment(f"They spoke of {name}.", source_locale=Locale("fr"), budget=budget)
        return agent.run([segment])[0]

    return told


def glosses(result):
    return [edit.gloss for edit in result.edits]


@pytest.mark.parametrize(
    ("description", "said"),
    [
        ("Mayor of Brenac (1995-2001)", ["former mayor of Brenac"]),
        ("Prime Minister of France", []),
        ("French politician; Prime Minister of France", ["French politician"]),
    ],
)
def test_an_office_is_said_only_as_it_is_dated(told, description, said):
    assert glosses(told("Otto Quorvath", description, claims=PERSON)) == said


def test_a_circular_description_is_no_gloss(told):
    result = told("Northern Quorvia", "northern part of Quorvia")
    assert reasons(result) == {"Northern Quorvia": "no-evidence"}


@pytest.mark.parametrize(
    ("length", "said"),
    [("auto", ["religious and political radio station"]), ("short", [])],
)
def test_a_gloss_is_not_cut_off_before_its_noun(told, length, said):
    assert glosses(told("Quorva", "religious and political radio station", length=length)) == said


def test_a_catalogues_word_gives_way_to_an_everyday_one(told):
    assert glosses(told("Quorvath", "urban municipality in France", reading="town")) == [
        "town in France"
    ]


@pytest.mark.parametrize(
    ("budget", "said"),
    [(40, ["French painter and engraver"]), (20, ["French painter"]), (12, ["painter"]), (5, [])],
)
def test_shortening_cuts_the_same_gloss(told, budget, said):
    summaries = {"en": {"text": "Odile Varnac was a spy."}}
    result = told(
        "Odile Varnac", "French painter and engraver", budget, claims=PERSON, summaries=summaries
    )
    assert glosses(result) == said


@pytest.mark.parametrize(
    ("description", "said"),
    [("former province of France", []), ("largest town in Quorvia", ["town"])],
)
def test_no_cut_makes_a_gloss_false(told, description, said):
    assert glosses(told("Tarvon", description, budget=16)) == said
