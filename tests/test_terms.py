"""Culture-bound terms, and things that the audience knows by another name."""

import pytest

from tests.world import ScriptedModel, entity, explicitator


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
    labelled("Q8", "French novel", en="Grey Harbour", fr="Havre Grisâtre"),
    labelled("Q9", "French novel", en="The Grey Quay", fr="Le Quai Grisâtre"),
    entity("Q10", "Vienna", "city in France", aliases={"fr": ["Quorvath"]}),
]
READINGS = {
    "baccalauréat": "French school exam",
    "tartiflette": "French potato dish",
    "quenelle": "dumpling",
    "mairie": "local government office",
    "SMIC": "French wage",
    "Havre Grisâtre": "French novel",
    "Le Quai Grisâtre": "French novel",
    "Quorvath": "city in France",
}
OTHER_NAMES = {
    "SMIC": "minimum growth wage",
    "Havre Grisâtre": "Grey Harbour",
    "Le Quai Grisâtre": "The Grey Quay",
    "Quorvath": "Vienna",
}


@pytest.fixture
def agent(home):
    def build(**settings):
        model = ScriptedModel(READINGS, OTHER_NAMES)
        return explicitator(home, model, TERMS, **settings)

    return build


@pytest.mark.parametrize(
    ("text", "added", "kind"),
    [
        ("She failed the baccalauréat{} twice.", "French school exam", "SYS-DESC"),
        ("We shared a hot tartiflette{}.", "French potato dish", "ADD-INF"),
        ("He ordered a quenelle{} for lunch.", "dumpling", "HYPER"),
        ("They married at the mairie{}.", "town hall", "SYS-CONV"),
        ("He earns the SMIC{}.", "minimum growth wage", "ACR"),
        ("She read Havre Grisâtre{} in June.", "Grey Harbour", "TRANS"),
        ("She read Le Quai Grisâtre{} in June.", "The Grey Quay", "TRANS"),
        ("They moved to Quorvath{}.", "Vienna", "ENT-REP"),
    ],
)
def test_each_kind_has_its_type_and_is_explained_once(agent, text, added, kind):
    result = agent().text(text.format(""))
    assert (result.text, result.edits[0].type) == (text.format(f" ({added})"), kind)
    assert agent().text(result.text).edits == []


def test_a_false_friend_is_left_alone(agent):
    assert agent().text("She wore a pendant.").edits == []


def test_replacing_is_asked_for(agent):
    (edit,) = agent(replace=True).text("They moved to Quorvath.").edits
    assert (edit.text, edit.style, edit.before) == ("Vienna", "replace", None)
