"""The parsers, the queries and the stand-in itself, against what Wikimedia really sends."""

import json

import httpx
import pyoxigraph as ox
import pytest

from explicitate.knowledge.dump import read_dump
from explicitate.knowledge.entity import Name
from explicitate.knowledge.wikimedia.items import is_candidate, languages_of, to_entity
from explicitate.knowledge.wikimedia.wikipedia import read_articles
from tests.wikimedia.data import DATA, body, needs_data, real_items, recorded
from tests.wikimedia.services import WD, WDT
from tests.wikimedia.standin import StandIn

pytestmark = needs_data


def shape(value, path=""):
    """Each path in a JSON value with its type, ids and language codes being left out."""
    if isinstance(value, list):
        return {entry for element in value for entry in shape(element, f"{path}[]")}
    if not isinstance(value, dict):
        return {(path, type(value).__name__)}
    keyed = path.endswith(("entities", "labels", "descriptions", "aliases", "claims", "sitelinks"))
    keyed |= path.endswith(("qualifiers", ".pages", "bindings[]"))
    return {e for k, v in value.items() for e in shape(v, f"{path}.{'*' if keyed else k}")}


def ask(wiki, service, **params):
    url = wiki.settings[f"{service}_url"].format(language="en")
    return httpx.get(url, params=params, headers={"User-Agent": "test-bot/1"}).json()


def test_the_stand_in_s_replies_have_the_recorded_shapes(wiki):
    pages = {"action": "query", "prop": "extracts|info|pageprops", "inprop": "url", "exintro": 1}
    pages |= {"redirects": 1, "titles": "Madam Quill|Vell"}
    props = "labels|aliases|descriptions|claims|sitelinks"
    query = "SELECT * WHERE { ?s <http://www.w3.org/2000/01/rdf-schema#label> ?label }"
    ours = [
        ask(wiki, "wikidata", action="wbgetentities", ids="Q20|Q32|Q10|Q6", props=props),
        ask(wiki, "wikidata", action="wbgetentities", ids="|".join(["Q5"] * 51), props=props),
        ask(wiki, "wikidata", action="wbsearchentities", search="Vell", language="en"),
        ask(wiki, "wikipedia", **pages, formatversion=2),
        ask(wiki, "wikipedia", **pages | {"titles": "vell_Town|Vell Bridge|Nobody"}),
        ask(wiki, "wikipedia", action="query", list="search", srsearch='linksto:"Vell"'),
        ask(wiki, "sparql", query=query),
    ]
    real = [*recorded(), body("wbsearchentities-abc"), body("wbgetentities-Q6-Q42-P31")]
    assert ours[1]["error"]["code"] == "toomanyvalues"
    assert {path for path, _ in shape(ours) - shape(real)} == {"[].error.limit"}


def test_every_recorded_item_converts():
    items = [e for r in recorded("entities") for e in r["entities"].values() if "labels" in e]
    entities = {
        item["id"]: to_entity(item, languages_of(item)) for item in items if item["id"][0] == "Q"
    }
    assert len(entities) > 100
    assert "Q30" in entities["Q65"].claims["P17"]
    assert entities["Q65"].population > 3_000_000


def test_recorded_pages_are_read():
    def read(title):
        (reply,) = recorded("query", titles=title, formatversion="2", exintro="")
        return read_articles(reply["query"], [title])[title]

    article = read("Adams, Douglas")
    assert (article.title, article.item, article.size) == ("Douglas Adams", "Q42", 60137)
    assert article.lead.url == "https://en.wikipedia.org/wiki/Douglas_Adams"
    assert read("Douglas Adams (disambiguation)") is None


def test_a_recorded_redirect_to_a_section_leads_nowhere():
    (query,) = [
        r["query"]
        for r in recorded("query")
        if "P = BPP problem" in json.dumps(r["query"].get("redirects"))
    ]
    query = query | {"pages": list(query["pages"].values())}
    articles = read_articles(query, ["P = BPP problem", "BPP (complexity)"])
    assert articles["P = BPP problem"] is None
    assert articles["BPP (complexity)"].size == 17461


def test_a_recorded_search_is_read(live, wiki, store, monkeypatch):
    monkeypatch.setattr(wiki.wikidata, "wbsearchentities", lambda _: body("wbsearchentities-abc"))
    wiki.items["Q169889"] = wiki.items["Q11"] | {"id": "Q169889"}
    assert [entity.id for entity in live.search(Name("abc", "en"), ["en"])] == ["Q169889"]


@pytest.mark.parametrize("name", ["error-maxlag", "error-maxlag-full", "wbgetentities-bogus"])
def test_a_recorded_error_is_a_failure(live, wiki, monkeypatch, name):
    monkeypatch.setattr(wiki.wikidata, "wbgetentities", lambda _: body(name))
    assert live.fetch([Name("Vell", "en")], ["en"]) == {Name("Vell", "en")}


def test_the_queries_work_on_wikidata_s_own_rdf(connect):
    with StandIn() as wiki:
        for path in (DATA / "rdf").glob("*.ttl"):
            wiki.sparql.graph.load(path=path, format=ox.RdfFormat.TURTLE, lenient=True)
        wiki.sparql.graph.update(f'INSERT DATA {{ <{WD}Q145> <{WDT}P297> "GB" }}')
        live = connect(wiki)
        names = ["Douglas Adams", "Douglas Noël Adams", "Loop Quantum Gravity"]
        assert list(live._queries.namesakes(names, "fr").values()) == [["Q42"], ["Q42"], []]
        (adams,) = live._queries.links(["Q42"], ["fr"])
        assert (adams.labels, list(adams.descriptions)) == ({"fr": "Douglas Adams"}, ["fr"])
        assert live.hops(["Q42", "Q145", "Q37599471"], ["GB"]) == {
            "Q42": 1,
            "Q145": 0,
            "Q37599471": 4,
        }


def test_real_entities_arrive_whole(connect, store):
    items = real_items()
    articles = [item for item in items if "enwiki" in item.get("sitelinks", ())]
    wanted = {
        Name(item["sitelinks"]["enwiki"]["title"], "en"): item["id"]
        for item in articles
        if is_candidate(item) and ":" not in item["sitelinks"]["enwiki"]["title"]
    }
    with StandIn(items) as wiki:
        live = connect(wiki)
        assert live.fetch(wanted, ["en", "fr"]) == set()
        assert wiki.count() <= len(wanted) / 5
        assert live.hops(["Q142", "Q24015"], ["US"])["Q24015"] == 1
    assert all(id in [e.id for e in store.find(name.text)] for name, id in wanted.items())
    (france,) = store.get(["Q142"]).values()
    assert (france.country_code, france.titles["fr"]) == ("FR", "France")
    assert {office.status for office in store.find("Odo of Cluny")[0].offices} == {"former"}


def test_the_sample_dump():
    entities = list(read_dump(DATA / "dump-sample.json.bz2", ["fr"], 5))
    assert len(entities) > 50
    assert (entities[0].labels["fr"], entities[0].country_code) == ("Belgique", "BE")
