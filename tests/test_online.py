"""The agent against the Wikimedia stand-in, over HTTP."""

import pytest

from explicitate import LookupFailedError
from tests.wikimedia.standin import StandIn, item, statement
from tests.world import ScriptedModel, document, explicitator, reasons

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
        {"Pitesti": "city in Romania", "Odile Varnac": "French politician"},
        {"Odile Varnac": "former French Prime Minister"},
    )
    return explicitator(home, model, [], **wiki.settings | settings)


def test_offices_and_their_dates_give_the_gloss_and_stay_for_offline_use(home, wiki):
    edit = agent(home, wiki).text(TEXT).edits[0]
    assert edit.text == "Odile Varnac, a former French Prime Minister,"
    assert (edit.evidence[0].source, edit.evidence[0].text) == (
        "wikidata",
        "former Prime Minister of France (2005–2007)",
    )
    assert agent(home, wiki, online=False).text(TEXT).edits[0].text == edit.text


def test_only_unfamiliar_names_are_sent_and_only_with_consent(home, wiki):
    silent = agent(home, wiki, online=None)
    silent.text(TEXT)
    assert wiki.requests == []
    assert {name.text for name in silent.knowledge.withheld} == {"Odile Varnac", "Pitesti"}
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


@pytest.mark.parametrize(
    "proposal",
    [
        "secret memo",
        "SNCF Secret Memo",
        "merger with SNCF",
        ("Mergers and Memos"),
        ("SNCF tax bid"),
    ],
)
def test_words_of_the_document_stay_here_though_the_model_proposes_them(home, wiki, proposal):
    model = ScriptedModel(full_names={"SNCF": proposal})
    agent = explicitator(home, model, [], **wiki.settings)
    document(agent, "The merger is near.", "The SNCF wrote the secret memo on its tax bid.")
    sent = repr(wiki.requests).lower()
    assert "sncf" in sent
    assert not any(word in sent for word in ("secret", "memo", "merger", "tax bid", "wrote"))


def test_a_proposed_name_is_looked_up(home):
    name = "National Railways of Quorvia"
    model = ScriptedModel({"SNCQ": "railway company"}, full_names={"SNCQ": name})
    with StandIn([item("Q1", name, "railway company")]) as wiki:
        result = explicitator(home, model, [], **wiki.settings).text("The SNCQ agreed.")
    assert [edit.entity for edit in result.edits] == ["Q1"]


def test_a_term_is_sent_without_its_sentence(home, wiki):
    agent(home, wiki).text(
        "The defendant ate a tartiflette.", source="L'accusé a mangé une tartiflette."
    )
    sent = repr(wiki.requests)
    assert "tartiflette" in sent
    assert not any(word in sent for word in ("defendant", "accus", "mang"))


def test_sparse_names_in_a_long_text_cost_a_request_for_five_at_most(home):
    names = [f"Odile Varnac{a}{b}" for a in "aeiouy" for b in "bdfgklmnprst"]
    items = [item(f"Q{n}", name, "French politician") for n, name in enumerate(names, 1)]
    texts = [text for name in names for text in [f"They met {name}.", *["It rained."] * 3]]
    with StandIn(items) as wiki:
        results = agent(home, wiki).run({"translation": text} for text in texts)
    assert not any(skip.reason == "not-found" for result in results for skip in result.skipped)
    assert 0 < wiki.count() <= len(names) / 5
