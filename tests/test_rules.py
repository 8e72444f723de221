"""The system without a language model."""

import pytest

from explicitate.classifier.thresholds import Thresholds
from explicitate.tools.distance import Distance, Standing
from tests.world import ScriptedModel, explicitator, reasons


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


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("We met Varnac.", "Varnac", "unsure"),
        ("We lost to Brenac.", "Brenac", "unsure"),
        ("We flew to Paris.", "Paris", "familiar"),
    ],
)
def test_doubt_means_no_edit(home, text, name, reason):
    assert reasons(rules(home).text(text)) == {name: reason}


def test_fitted_thresholds_separate_what_they_were_shown():
    def distance(here, there):
        return Distance(Standing(here), Standing(there))

    distances = [distance(2, 3.5), distance(3, 4.2), distance(2, 2), distance(4.6, 5.9)]
    explained = [True, True, False, False]
    fitted = Thresholds.fit(distances, explained)
    assert [fitted.need(distance) > 0 for distance in distances] == explained
