"""A name is found however the text spells it."""

import pytest

from explicitate import Segment, Span
from tests.world import PERSON, ScriptedModel, entity, explicitator, reasons

KNOWN = [
    entity("Q1", "Maud Quillerat", "French poet", claims=PERSON),
    entity("Q2", "Orvanne Palace", "French museum"),
    entity("Q3", "Tarvonia", "region in France") | {"labels": {"en": "Tarvonia", "pl": "Tarwonia"}},
    entity("Q4", "Brenacum", "town in France"),
    entity("Q5000", "Ministry of Harbours", "French ministry"),
    entity("Q6", "Otto Quillerat", "French cyclist", claims=PERSON),
]


def considered(result, name):
    """The candidates, as the trace lists them."""
    steps = (step for step in result.trace if (step.name, step.stage) == (name, "candidates"))
    return next(steps).detail


@pytest.mark.parametrize(("reading", "id"), [("French poet", "Q1"), ("French cyclist", "Q6")])
def test_by_surname(home, reading, id):
    result = explicitator(home, ScriptedModel({"Quillerat": reading}), KNOWN).text(
        "They quoted Quillerat."
    )
    assert (result.text, result.edits[0].entity) == (f"They quoted the {reading} Quillerat.", id)


def test_by_part_of_a_longer_name(home):
    result = explicitator(home, entities=KNOWN).text("They went to Orvanne.")
    assert "Q2 Orvanne Palace" in considered(result, "Orvanne")


def test_a_mere_likeness_is_not_reported_as_a_namesake(home):
    result = explicitator(home, entities=KNOWN).text("They went to Orvanne.")
    assert reasons(result) == {"Orvanne": "not-found"}


def test_by_an_inflected_form(home):
    region = KNOWN[2] | {"descriptions": {"en": "region in France", "pl": "region we Francji"}}
    model = ScriptedModel({"Tarwonii": "region in France"})
    result = explicitator(home, model, [region], audience="pl").text("Mieszkam w Tarwonii od lat.")
    assert result.text == "Mieszkam w Tarwonii (region we Francji) od lat."


def test_by_the_sources_spelling(home):
    agent = explicitator(home, ScriptedModel({"Breslack": "town in France"}), KNOWN)
    result = agent.text("They moved to Breslack.", source="Ils vont à Brenacum.")
    assert result.text == "They moved to Breslack, a town in France."
    assert reasons(agent.text("They moved to Breslack.")) == {"Breslack": "not-found"}


def test_by_a_fuller_mention_that_could_not_be_explained(home):
    model = ScriptedModel({"OQM": "French museum"})
    agent = explicitator(home, model, [entity("Q2", "Orvanne Quay Museum", "French museum")])
    locked = Segment("We saw the Orvanne Quay Museum.", doc="a", protected=(Span(11, 30),))
    _, result = agent.run([locked, Segment("The OQM has closed.", doc="a")])
    assert [edit.entity for edit in result.edits] == ["Q2"]


def test_by_the_name_that_the_model_proposes(home):
    model = ScriptedModel(
        {"Quai Vauclerc": "French ministry"}, full_names={"Quai Vauclerc": "Ministry of Harbours"}
    )
    result = explicitator(home, model, KNOWN).text("The Quai Vauclerc has not commented.")
    assert result.text == "The Quai Vauclerc, a French ministry, has not commented."


def test_a_proposal_that_no_source_has_is_no_gloss(home):
    model = ScriptedModel({"Vauclerc": "French poet"}, full_names={"Vauclerc": "Jean Vauclerc"})
    result = explicitator(home, model, KNOWN).text("They quoted Vauclerc.")
    assert (result.edits, reasons(result)) == ([], {"Vauclerc": "not-found"})


def test_a_known_name_may_go_on_in_lower_case(home):
    film = entity("Q1", "Quorva sans lune", "French film")
    model = ScriptedModel({"Quorva sans lune": "French film"})
    result = explicitator(home, model, [film]).text("We saw Quorva sans lune twice.")
    assert result.text == "We saw the French film Quorva sans lune twice."
