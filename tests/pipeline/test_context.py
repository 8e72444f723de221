"""A document's glosses depend on one another."""

from dataclasses import replace

import pytest

from explicitate import Locale, Segment
from explicitate.pipeline.spot import is_headline
from tests import scores
from tests.world import PERSON, TERSE, ScriptedModel, document, entity, explicitator, reasons

TOWNS = [entity(f"Q{n}", name, "town in France") for n, name in enumerate(["Orvanne", "Tarvon"], 1)]


@pytest.fixture
def agent(home):
    readings = dict.fromkeys(["Orvanne", "Tarvon"], "town in France")
    return explicitator(home, ScriptedModel(readings), [*TERSE, *TOWNS])


def texts(results):
    return [result.text for result in results]


def test_a_name_left_alone_in_a_headline_is_explained_in_the_body(agent, monkeypatch):
    def judge(site, link, distance, bias):
        need = scores.need(site, link, distance, bias)
        return replace(need, probability=0) if is_headline(site) else need

    monkeypatch.setattr("explicitate.pipeline.need.judge", judge)
    headline, body = "Floods reach Brenac", "Water rose in Brenac on Monday."
    once = texts(document(agent, headline, body))
    assert once == [headline, "Water rose in Brenac (city in France) on Monday."]
    assert texts(document(agent, *once)) == once


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "We toured Brenac{0}, Orvanne{1} and Tarvon{1}.",
            (" (city in France)", " (town in France)"),
        ),
        ("We toured Paris, Orvanne{0} and Tarvon{0}.", (" (town in France)",)),
    ],
)
def test_a_list_is_glossed_alike_but_for_what_readers_know(agent, before, after):
    result = agent.text(before.format("", ""))
    assert result.text == before.format(*after)
    assert agent.text(result.text).edits == []


def test_a_list_with_a_gap_is_not_glossed_and_its_names_wait(agent):
    first, second = document(agent, "We toured Brenac, Quorvath and Tarvon.", "We loved Tarvon.")
    assert reasons(first) == {"Brenac": "in-list", "Quorvath": "not-found", "Tarvon": "in-list"}
    assert second.text == "We loved Tarvon (town in France)."


def test_a_document_keeps_to_parentheses(agent):
    assert texts(document(agent, "We left Brenac.", "See Paris and Tarvon.")) == [
        "We left Brenac (city in France).",
        "See Paris and Tarvon (town in France).",
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("We left Brenac{}. We loved Tarvon{}.", (", a city in France", ", a town in France")),
        ("We left Brenac{}. See Paris and Tarvon{}.", (" (city in France)", " (town in France)")),
    ],
)
def test_a_passage_has_commas_only_if_they_suit_every_aside(agent, before, after):
    assert agent.text(before.format("", "")).text == before.format(*after)


def test_a_surname_repeats_the_full_name_and_is_not_its_namesake(home):
    cyclist = entity("Q1", "Otto Varnac", "French cyclist", claims=PERSON)
    agent = explicitator(home, ScriptedModel({"Otto Varnac": "French cyclist"}), [*TERSE, cyclist])
    first, second = document(agent, "We met Otto Varnac.", "Varnac wept.")
    assert first.text == "We met the French cyclist Otto Varnac."
    assert reasons(second) == {"Varnac": "repeat"}


def test_an_address_says_where_a_town_is(agent):
    result = agent.text("We left Brenac, France.")
    assert (result.edits, reasons(result)["Brenac"]) == ([], "already-explained")


@pytest.mark.parametrize(
    ("name", "later", "explained"),
    [
        ("Varnac", "Varnac", "the French painter Varnac"),
        ("Odile Varnac", "Varnac", "the French painter Varnac"),
        ("Brenac", "Brenac", "Brenac (city in France)"),
    ],
)
def test_a_gloss_that_had_to_wait_is_not_added_again(agent, name, later, explained):
    def run(texts):
        budgets = zip(texts, [0, None, None], strict=True)
        segments = [Segment(t, source_locale=Locale("fr"), doc="a", budget=n) for t, n in budgets]
        return [result.text for result in agent.run(segments)]

    once = run([f"We saw {name}.", f"We loved {later}.", f"We left {later}."])
    assert once == [f"We saw {name}.", f"We loved {explained}.", f"We left {later}."]
    assert run(once) == once


@pytest.mark.parametrize(
    ("first", "later"), [("Varnac", "Odile Varnac"), ("the UMRF", "the Union of Rural Doctors")]
)
def test_what_is_explained_under_one_name_is_not_explained_under_another(home, first, later):
    model = ScriptedModel({"Union of Rural Doctors": "French trade union"})
    agent = explicitator(home, model, TERSE)
    once = document(agent, f"We wrote to {first}.", f"We thanked {later}.")
    assert [len(result.edits) for result in once] == [1, 0]
    assert texts(document(agent, *texts(once))) == texts(once)
