"""The agent against the Wikimedia stand-in, over HTTP."""

import pytest

from explicitate import LookupFailedError
from tests.wikimedia.standin import StandIn, item, statement
from tests.world import ScriptedModel, explicitator, reasons

TEXT = "The secret memo says that Odile Varnac flew from Paris to Pitesti."


@pytest.fixture
def wiki():
    office = statement("Q3", P580="+2005-05-31", P582="+2007-05-15")
    items = [
        item("Q1", "Odile Varnac", "French politician", P31="Q5", P39=office, editions=9),
        item("Q3", "Prime Minister of France"),
        item("Q5", "human"),
    ]
    with StandIn(items) as wiki:
        yield wiki


def agent(home, wiki, **settings):
    model = ScriptedModel(
        {"Pitesti": "city in Romania"}, {"Odile Varnac": ["former French Prime Minister"]}
    )
    return explicitator(home, model, [], **wiki.settings | settings)


def test_offices_and_their_dates_give_the_gloss_and_stay_for_offline_use(home, wiki):
    edit = agent(home, wiki).text(TEXT).edits[0]
    assert edit.text == "the former French Prime Minister Odile Varnac"
    assert (edit.evidence[0].source, edit.evidence[0].text) == (
        "wikidata",
        "former Prime Minister of France (2005–2007)",
    )
    assert agent(home, wiki, online=False).text(TEXT).edits[0].text == edit.text


def test_only_unfamiliar_names_are_sent_and_only_with_consent(home, wiki):
    silent = agent(home, wiki, online=None)
    silent.text(TEXT)
    assert (wiki.requests, len(silent.knowledge.withheld)) == ([], 2)
    agent(home, wiki).text(TEXT)
    sent = repr(wiki.requests)
    assert "Varnac" in sent
    assert not any(word in sent for word in ("secret", "memo", "flew", "Paris"))


def test_it_works_without_sparql(home, wiki):
    wiki.fail("sparql", "503")
    result = agent(home, wiki).text(TEXT)
    assert (len(result.edits), result.complete) == (2, True)


def test_a_failed_look_up_is_not_a_miss_and_local_knowledge_still_serves(home, wiki):
    for service in ("wikidata", "wikipedia", "sparql"):
        wiki.fail(service, "503")
    result = agent(home, wiki).text(TEXT)
    assert (reasons(result)["Odile Varnac"], result.complete) == ("lookup-failed", False)
    assert result.text.endswith("Pitesti, a city in Romania.")
    with pytest.raises(LookupFailedError):
        agent(home, wiki).tools.search_wikidata("Odile Varnac")
    wiki.recover()
    assert len(agent(home, wiki).text(TEXT).edits) == 2


def test_the_tool_loop_stops_at_its_budget_and_sends_no_sentence(home, wiki):
    call = {"tool": "search_wikidata", "arguments": {"name": "the secret memo"}}
    model = ScriptedModel(calls=[call] * 9)
    explicitator(home, model, [], tool_steps=3, **wiki.settings).text(
        "The SNCF wrote the secret memo."
    )
    assert (len(model.requests), "secret" in repr(wiki.requests)) == (3, False)


def test_sparse_names_in_a_long_text_cost_a_request_for_five_at_most(home):
    names = [f"Odile Varnac{a}{b}" for a in "aeiouy" for b in "bdfgklmnprst"]
    items = [item(f"Q{n}", name, "French politician") for n, name in enumerate(names, 1)]
    texts = [text for name in names for text in [f"They met {name}.", *["It rained."] * 3]]
    with StandIn(items) as wiki:
        results = agent(home, wiki).run({"translation": text} for text in texts)
    assert not any(skip.reason == "not-found" for result in results for skip in result.skipped)
    assert 0 < wiki.count() <= len(names) / 5
