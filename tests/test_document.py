"""What is explained from the document itself, or from the context that the user gives."""

import json

import pytest

from tests.world import ScriptedModel, explicitator


def run(home, texts, means="A", **settings):
    agent = explicitator(home, ScriptedModel(means=means), **{"types": "all"} | settings)
    return agent.run([{"translation": text, "doc": "a"} for text in texts])[-1]


def test_a_pronoun_gets_its_referent_from_an_earlier_passage(home):
    texts = ["Ada Quorvath beat Otto Zenk.", "He asked for a recount."]
    result = run(home, texts, means="B")
    assert result.text == "He [Otto Zenk] asked for a recount."
    assert (result.edits[0].type, result.edits[0].evidence[0].text) == ("CLEAR", texts[0])
    assert run(home, [texts[0], result.text], means="B").edits == []
    assert run(home, texts, means="B", replace=True).text == "Otto Zenk asked for a recount."
    assert run(home, texts, means="none").edits == []
    assert run(home, texts, means="B", types="default").edits == []


def test_a_generic_noun_gets_the_narrower_one(home):
    result = run(home, ["A tractor was stolen.", "The vehicle is red."])
    assert (result.text, result.edits[0].type) == ("The vehicle [tractor] is red.", "HYPO-SPEC")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Rents in this city rose.", "Rents in this city [Brenac] rose."),
        ("Here is a chart.", "Here is a chart."),
        ('He wrote: "We won last year."', 'He wrote: "We won last year."'),
        ("Rents rose last year.", "Rents rose last year [2018]."),
        ("It was his last year.", "It was his last year."),
        ("We beat last year's record.", "We beat last year's record."),
    ],
)
def test_the_context_says_where_and_when(home, before, after):
    context = "Speech in Brenac, May 2019"
    assert run(home, [before], context=context).text == after
    assert run(home, [after], context=context).text == after
    assert run(home, [before]).text == before


@pytest.mark.parametrize(
    ("quoted", "notes"),
    [
        ("le cafard", ["[1] In the original: “le cafard”, literally “the cockroach”."]),
        ("le bourdon", []),
    ],
)
def test_a_note_quotes_only_what_the_source_says(home, quoted, notes):
    finding = {"idiom": True, "source": quoted, "rendered": "low", "literal": "the cockroach"}
    model = ScriptedModel(reply=lambda request: json.dumps(finding))
    agent = explicitator(home, model, types="LING-EXPL")
    assert agent.text("I feel low.", source="J'ai le cafard.").notes == notes
