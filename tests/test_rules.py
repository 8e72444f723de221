"""The system without a language model."""

import re

import pytest

from explicitate.classifier.thresholds import Thresholds
from explicitate.tools.distance import Distance, Standing
from tests.world import ENTITIES, PERSON, ScriptedModel, entity, explicitator, reasons


def rules(home, **settings):
    model = ScriptedModel(reply=lambda request: pytest.fail("the rules asked a model"))
    return explicitator(home, model, system="rules", **settings)


@pytest.mark.parametrize(
    ("length", "text", "notes"),
    [
        ("short", "We met the French painter Odile Varnac.", 0),
        ("mid", "We met the French painter and engraver Odile Varnac.", 0),
        ("long", "We met Odile Varnac[1].", 1),
    ],
)
def test_each_length_comes_from_the_evidence(home, length, text, notes):
    result = rules(home, length=length).text("We met Odile Varnac.")
    assert (result.text, len(result.notes)) == (text, notes)
    assert result.edits[0].evidence
    assert rules(home, length=length).text(text).edits == []


def test_doubt_means_no_edit(home, monkeypatch):
    monkeypatch.setattr("explicitate.pipeline.link.scores", lambda head, rows: [0] * len(rows))
    result = rules(home).text("We flew from Paris to Brenac.")
    assert (result.edits, reasons(result)) == ([], {"Paris": "familiar", "Brenac": "unsure"})


def test_fitted_thresholds_separate_what_they_were_shown():
    def distance(here, there):
        return Distance(Standing(here), Standing(there))

    distances = [distance(2, 3.5), distance(3, 4.2), distance(2, 2), distance(4.6, 5.9)]
    explained = [True, True, False, False]
    fitted = Thresholds.fit(distances, explained)
    assert [fitted.need(distance) > 0 for distance in distances] == explained


def test_a_missing_translation_loads_no_model(home):
    assert "does not translate" in rules(home).text(source="Bonjour.").error


def test_one_of_several_occupations_is_no_description(home):
    jobs = [entity("Q2", "journalist"), entity("Q3", "politician")]
    person = entity("Q1", "Otto Quorvath", claims=PERSON | {"P106": ["Q2", "Q3"], "P27": ["Q142"]})
    result = rules(home, entities=[*ENTITIES, *jobs, person]).text("We met Otto Quorvath.")
    assert reasons(result) == {"Otto Quorvath": "no-evidence"}


@pytest.mark.parametrize(
    "description",
    [
        "French mountain range running along the coast of the old county",
        "French saint and was the first person to be made one of them",
    ],
)
def test_a_cut_never_runs_on_into_a_clause(home, description):
    result = rules(home, entities=[entity("Q1", "Quorvath Vell", description)]).text(
        "We saw Quorvath Vell."
    )
    assert not {"running", "was"} & set(re.findall(r"\w+", result.text))


def test_a_region_is_not_placed_in_the_one_area_that_its_entry_claims(home):
    claims = {"P131": ["Q907"], "P17": ["Q142"]}
    region = entity(
        "Q1", "Quorvath Vell", "historical region " + "very " * 9 + "old", claims=claims
    )
    result = rules(home, entities=[*ENTITIES, region]).text("We saw Quorvath Vell.")
    assert "Haute-Vourze" not in result.text
