"""Culture-bound terms, and things that the audience knows by another name."""

import pytest

from tests.world import ScriptedModel, entity, explicitator, reasons


def labelled(id, description, **labels):
    return entity(id, labels["en"], description) | {"labels": labels}


TERMS = [
    entity("Q1", "baccalauréat", "French school exam"),
    entity("Q2", "Baccalauréat", "Romanian film"),
    entity("Q3", "tartiflette", "French potato dish"),
    entity("Q4", "quenelle", "dumpling"),
    labelled("Q5000", "local government office", en="town hall", fr="mairie"),
    labelled("Q6", "piece of jewellery", en="pendant", fr="pendentif"),
    entity("Q7", "minimum growth wage", "French minimum wage", aliases={"fr": ["SMIC"]}),
    labelled("Q8", "French novel", en="The Grey Harbour", fr="Le Havre Grisâtre"),
    entity("Q9", "sophomore", "second-year student in the United States"),
    entity("Q10", "Vienna", "city in France", aliases={"fr": ["Quorvath"]}),
]
READINGS = {
    "baccalauréat": "French school exam",
    "tartiflette": "French potato dish",
    "quenelle": "dumpling",
    "mairie": "local government office",
    "SMIC": "French wage",
    "Le Havre Grisâtre": "French novel",
    "sophomore": "student in the United States",
    "Quorvath": "city in France",
}


@pytest.fixture
def agent(home):
    def build(**settings):
        model = ScriptedModel(READINGS, {"SMIC": ["minimum growth wage"]})
        return explicitator(home, model, TERMS, **settings)

    return build


@pytest.mark.parametrize(
    ("text", "added", "kind"),
    [
        ("She failed the baccalauréat{} twice.", "French school exam", "SYS-DESC"),
        ("We shared a hot tartiflette{}.", "French potato dish", "ADD-INF"),
        ("He ordered a quenelle{} of pike.", "dumpling", "HYPER"),
        ("They married at the mairie{}.", "town hall", "SYS-CONV"),
        ("He earns the SMIC{}.", "minimum growth wage", "ACR"),
        ("She read Le Havre Grisâtre{} in June.", "The Grey Harbour", "TRANS"),
        ("They moved to Quorvath{}.", "Vienna", "ENT-REP"),
    ],
)
def test_each_kind_has_its_type_and_is_explained_once(agent, text, added, kind):
    result = agent().text(text.format(""))
    assert (result.text, result.edits[0].type) == (text.format(f" ({added})"), kind)
    assert agent().text(result.text).edits == []


def test_a_false_friend_is_left_alone(agent):
    assert agent().text("She wore a pendant.").edits == []


def test_a_term_is_not_the_thing_that_it_is_an_alias_of(home):
    back = entity("Q1", "cornerback", "position in American football", aliases={"en": ["corner"]})
    agent = explicitator(home, entities=[back], source_locale="en", audience="es")
    assert reasons(agent.text("Remató un corner.")) == {"corner": "not-found"}


def test_a_word_that_the_source_lacks_is_not_its_term(agent):
    result = agent().text("He ordered a quenelle.", source="Il a commandé une boulette.")
    assert (result.edits, reasons(result)) == ([], {})


def test_within_a_language_the_entry_must_name_the_region(agent):
    text = "He is a sophomore."
    abroad = agent(source_locale="en-US", audience="en-GB").text(text)
    assert abroad.text == "He is a sophomore (second-year student in the United States)."
    assert agent(source_locale="en-US", audience="en-US").text(text).edits == []


def test_replacing_is_asked_for(agent):
    (edit,) = agent(replace=True).text("They moved to Quorvath.").edits
    assert (edit.text, edit.style, edit.before) == ("Vienna", "replace", None)
