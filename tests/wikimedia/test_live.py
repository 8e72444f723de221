import math
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from explicitate.core.errors import InputError
from explicitate.core.settings import Settings
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Entity, Name, Office
from explicitate.knowledge.store import Store
from explicitate.knowledge.wikimedia import answers
from explicitate.knowledge.wikimedia.live import Wikimedia
from tests.wikimedia.standin import StandIn, item

QUILL, VELL, NOBODY = Name("Ada Quill", "en"), Name("Vell", "en"), Name("Nobody", "en")


def found(store, text):
    return [entity.id for entity in store.find(text)]


def stored(store, id):
    return store.get([id])[id]


def test_a_name_brings_its_entity_with_leads_and_links(live, store):
    assert live.fetch([Name("Ada Quill", "fr")], ["fr", "en"]) == set()
    quill = stored(store, "Q20")
    assert (quill.source, quill.url) == ("wikidata", "https://www.wikidata.org/wiki/Q20")
    assert quill.label("fr") == "Ada Quill"
    assert quill.descriptions == {"en": "Ruritanian politician", "fr": "femme politique"}
    assert quill.offices == [Office(id="Q14", start=2005, end=2007, status="former")]
    assert quill.article_bytes == {"en": 12000, "fr": 12000}
    assert quill.summaries["en"].text == "Ada Quill (born 1953) is a politician."
    assert quill.summaries["fr"].url == "https://fr.wikipedia.org/wiki/Ada_Quill"
    assert quill.summaries["fr"].revision
    assert store.get(quill.links()).keys() == {"Q5", "Q10", "Q14"}
    assert stored(store, "Q14").labels == {"en": "Chancellor", "fr": "chancelier"}
    assert (stored(store, "Q10").country_code, stored(store, "Q10").claims) == ("RR", {})


def test_english_gives_its_size_but_no_lead_unless_asked_for(live, store):
    live.fetch([Name("Ada Quill", "fr")], ["fr"])
    assert stored(store, "Q20").article_bytes.keys() == {"fr", "en"}
    assert stored(store, "Q20").summaries.keys() == {"fr"}


def test_a_main_sense_comes_with_its_namesakes(live, store):
    live.fetch([QUILL], ["en"])
    assert found(store, "Ada Quill") == ["Q20", "Q21"]


@pytest.mark.parametrize("sparql_is_up", [True, False])
def test_an_ambiguous_name_gets_its_senses_and_no_pages_or_papers(live, wiki, store, sparql_is_up):
    if not sparql_is_up:
        wiki.fail("sparql", "503")
    assert live.fetch([VELL, QUILL], ["en"]) == set()
    assert found(store, "Vell") == ["Q31", "Q32"]
    assert stored(store, "Q10").country_code == "RR"
    assert stored(store, "Q12").labels == {"en": "river"}
    assert wiki.count(action="wbsearchentities") == (0 if sparql_is_up else 1)


def test_the_best_known_namesakes_are_kept(connect, store):
    items = [item(f"Q{n}", "Vell", titles=f"Vell ({n})", editions=n) for n in range(11, 20)]
    with StandIn(items) as wiki:
        connect(wiki).fetch([VELL], ["en"])
    assert found(store, "Vell") == ["Q15", "Q16", "Q17", "Q18", "Q19"]


def test_namesakes_are_made_up_for_when_sparql_is_back(connect, wiki, store):
    wiki.fail("sparql", "503", times=1)
    connect(wiki).fetch([QUILL], ["en"])
    assert found(store, "Ada Quill") == ["Q20"]
    connect(wiki).fetch([QUILL], ["en"])
    assert found(store, "Ada Quill") == ["Q20", "Q21"]


def test_a_redirect_s_target_is_a_candidate_that_does_not_bear_its_title(live, store, monkeypatch):
    for _ in range(2):
        live.fetch([Name("Madam Quill", "en")], ["en"])
        monkeypatch.setattr(answers, "MAX_AGE", -1)
    live.fetch([QUILL], ["en"])
    (target,) = store.find("Madam Quill")
    assert (target.id, target.redirects) == ("Q20", {"en": ["Madam Quill"]})
    assert set(target.names()) == {"Ada Quill"}


def test_redirects_reach_replicas_and_exported_packs(live, store, tmp_path, invoke, home):
    live.fetch([QUILL], ["en"])
    store.back_up(tmp_path / "backup")
    replica = Store()
    mark = replica.restore(tmp_path / "backup")
    live.fetch([Name("Madam Quill", "en")], ["en"])
    replica.put(Entity.model_validate_json(data) for _, data in store.changes(mark))
    assert replica.find("Madam Quill") == [stored(store, "Q20")]

    store.back_up(home / "knowledge.sqlite")
    assert invoke("kb", "export", "all.jsonl")[0] == 0
    elsewhere = Settings.load(home=tmp_path / "elsewhere", knowledge=[tmp_path / "all.jsonl"])
    with closing(KnowledgeBase(elsewhere)) as knowledge:
        (target,) = knowledge.find("Madam Quill")
    assert (target.id, set(target.names())) == ("Q20", {"Ada Quill"})


def test_without_sparql_a_redirect_does_not_hide_whoever_bears_the_name(connect, store):
    items = [item("Q1", "Ada Quill"), item("Q2", "Tom Quill", titles={})]
    with StandIn(items, redirects={"en": {"Tom Quill": "Ada Quill"}}) as wiki:
        wiki.fail("sparql", "503")
        connect(wiki).fetch([Name("Tom Quill", "en")], ["en"])
    assert found(store, "Tom Quill") == ["Q1", "Q2"]


def test_a_store_of_version_1_loses_the_aliases_that_were_redirects(tmp_path, monkeypatch):
    monkeypatch.setattr(answers, "MAX_AGE", math.inf)
    with closing(sqlite3.connect(tmp_path / "old.sqlite")) as old:
        old.executescript(Path(__file__).with_name("store-version-1.sql").read_text())
    with closing(Store(tmp_path / "old.sqlite")) as store:
        assert {entity.id: (entity.aliases["en"], entity.redirects) for entity in store} == {
            "Q1": (["A. Quill", "The Quill"], {"en": ["Tom Quill"]}),
            "Q2": ([], {"en": ["Vell"]}),
            "own:1": (["Tom Quill"], {}),
        }
        assert found(store, "Tom Quill") == ["Q1", "own:1"]
        assert stored(store, "Q1").summaries["en"].text == "Ada Quill: politician."
        with (
            StandIn([item("Q2", "Vell Town", aliases="Vell")]) as wiki,
            closing(Wikimedia(Settings.load(**wiki.settings), store)) as live,
        ):
            live.fetch([VELL], ["en"])
        assert stored(store, "Q2").aliases["en"] == ["Vell"]


def test_an_imported_alias_survives_a_refresh(live, store):
    store.put([Entity(id="Q32", aliases={"en": ["Old Vell"]})])
    live.fetch([VELL], ["en"])
    assert stored(store, "Q32").aliases == {"en": ["Vell", "Old Vell"]}


def test_a_title_that_now_leads_to_another_subject_gives_no_lead(connect, store):
    items = [item("Q1", "Vell", "band"), item("Q2", "Zenda", "label")]
    with StandIn(items, redirects={"en": {"Vell": "Zenda"}}) as wiki:
        live = connect(wiki)
        assert live.article(Entity(id="Q7", titles={"en": "Vell"}), "en") is None
        assert live.fetch([VELL], ["en"]) == set()
    assert stored(store, "Q1").summaries == {}


@pytest.mark.parametrize(
    "text",
    [
        "Nobody",
        "Vell Bridge",
        "List of rivers",
        "Category:Vell",
        "Nobody|Ada Quill",
        "\x1fNobody\x1fAda Quill",
        "Ada Quill#Life",
        "en:Ada Quill",
        ":Ada Quill",
        "fr:Ada Quill",
        "Ada%20Quill",
        'x"@en "Ada Quill',
        "x\\u0022@en \\u0022Ada Quill",
        "Ada Quill\\",
        "Ada\x00Quill",
        "Ada\ud800",
        "é" * 200,
        "x" * 5000,
        " ",
    ],
    ids=lambda text: ascii(text[:30]),
)
def test_text_that_names_nothing_is_a_miss_and_spoils_no_batch(live, store, text):
    assert live.fetch([Name(text, "en"), Name("Graustark", "en")], ["en"]) == set()
    assert [entity.id for entity in store] == ["Q11"]
    assert stored(store, "Q11").aliases == {}


def test_quotes_spacing_and_decomposed_letters_do_not_hide_a_name(connect, store):
    with StandIn([item("Q1", 'Le "Café" #1', titles={})]) as wiki:
        connect(wiki).fetch([Name('Le\xa0"Cafe\u0301"\n#1', "en")], ["en"])
    assert found(store, 'Le "Café" #1') == ["Q1"]


@pytest.mark.parametrize("language", ["", "en/x", "en.x", 'en"', "en\n"])
def test_a_bad_language_is_refused_before_any_request(live, wiki, language):
    with pytest.raises(InputError):
        live.fetch([Name("Vell", language)], ["en"])
    with pytest.raises(InputError):
        live.fetch([VELL], [language])
    assert wiki.requests == []


def test_languages_that_wikimedia_calls_otherwise(connect, store):
    vell = item("Q1", {"nb": "Vell", "tl": "Ilog Vell"}, leads={"no": "En elv."}, P31="Q2")
    with StandIn([vell, item("Q2", {"tl": "ilog"})]) as wiki:
        connect(wiki).fetch([Name("Vell", "nb")], ["nb", "fil"])
    assert stored(store, "Q1").summaries["nb"].url.startswith("https://no.wikipedia.org/")
    assert [stored(store, id).labels["fil"] for id in ("Q1", "Q2")] == ["Ilog Vell", "ilog"]


def test_hits_and_misses_are_asked_once(connect, wiki):
    first, second = connect(wiki), connect(wiki)
    first.fetch([QUILL, VELL, NOBODY], ["en", "fr"])
    before = wiki.count()
    assert second.fetch([QUILL, VELL, NOBODY], ["en"]) == set()
    assert wiki.count() == before


def test_a_new_language_is_fetched_and_the_old_kept(live, store):
    live.fetch([QUILL], ["en", "fr"])
    live.fetch([QUILL], ["en", "de"])
    assert stored(store, "Q20").summaries.keys() == {"de", "en", "fr"}
    assert stored(store, "Q14").labels.keys() == {"de", "en", "fr"}


def test_a_link_erases_nothing_of_a_full_entity(live, store):
    live.fetch([Name("Ruritania", "en")], ["en"])
    before = stored(store, "Q10")
    live.fetch([QUILL], ["en"])
    assert stored(store, "Q10") == before


def test_merged_deleted_and_unassigned_ids(connect, store):
    items = [
        item("Q1", "Vell", titles={}),
        item("Q2", "Vell River", P31=["Q3", "Q5", "Q99999999999"]),
        item("Q4", "river"),
    ]
    with StandIn(items, merged={"Q1": "Q2", "Q3": "Q4"}) as wiki:
        assert connect(wiki).fetch([VELL], ["en"]) == set()
    assert found(store, "Vell") == ["Q2"]
    assert stored(store, "Q3").label("en") == "river"


def test_a_large_batch_keeps_to_the_limits_at_five_names_a_request(connect, store):
    names = [Name(f"Длинное название реки номер {n}", "ru") for n in range(200)]
    items = [
        item(f"Q{n}", {"ru": name.text, "en": f"River {n}"}, {"ru": "река"}, P31=f"Q{n + 1000}")
        for n, name in enumerate(names, 1)
    ] + [item(f"Q{n + 1000}", f"class {n}") for n in range(1, 201)]
    with StandIn(items) as wiki:
        assert connect(wiki).fetch(names, ["ru", "en"]) == set()
    assert all("ru" in store.find(name.text)[0].summaries for name in names)
    assert wiki.count() <= len(names) / 5


def test_leads_are_followed_through_continuations(live, wiki, store):
    wiki.wikipedia("en").most_extracts = 1
    assert live.fetch([QUILL, VELL], ["en"]) == set()
    assert all(entity.summaries for entity in store.find("Vell") + store.find("Ada Quill"))


def test_search_finds_by_prefix_and_is_cached(live, wiki, store):
    entities = live.search(Name("ada q", "en"), ["en"])
    assert [entity.id for entity in entities] == ["Q20", "Q21"]
    assert entities[0].summaries
    assert store.get(entities[0].links()).keys() == entities[0].links()
    before = wiki.count()
    assert live.search(Name("ada q", "en"), ["en"]) == entities
    assert wiki.count() == before
    assert live.search(NOBODY, ["en"]) == []


def test_an_article_costs_one_request_and_is_stored(live, wiki, store):
    quill = Entity(id="Q20", labels={"fr": "Ada Quill"}, titles={"fr": "Ada Quill", "de": "Gone"})
    lead = live.article(quill, "fr")
    assert (lead.text, lead.url) == (
        "Ada Quill est élue.",
        "https://fr.wikipedia.org/wiki/Ada_Quill",
    )
    assert live.article(quill, "fr") == store.find("Ada Quill")[0].summaries["fr"] == lead
    assert live.article(quill, "pl") is None
    assert wiki.count() == 1
    assert live.article(quill, "de") is None


@pytest.mark.parametrize("title", ["Vell", "Vell Bridge", "Nobody|Ada Quill"])
def test_pages_that_are_not_an_entity_s_article(live, title):
    assert live.article(Entity(id="Q32", titles={"en": title}), "en") is None


def test_an_outdated_title_does_not_hide_the_lead(live, wiki):
    outdated = Entity(id="Q20", titles={"en": "Gone"})
    assert live.article(outdated, "en") is None
    live.fetch([QUILL], ["en"])
    before = wiki.count()
    assert live.article(outdated, "en").text.startswith("Ada Quill")
    assert wiki.count() == before


def test_incoming_links(live, wiki, store):
    post = Entity(id="Q40", titles={"en": 'The "Zenda" Post'})
    assert [live.incoming_links(post, language) for language in ("en", "en", "fr")] == [
        10,
        10,
        None,
    ]
    assert stored(store, "Q40").incoming_links == {"en": 10}
    assert wiki.count() == 1


def test_hops(live, wiki):
    ids = ["Q10", "Q20", "Q32", "Q21", "Q40", "Q11", "geonames:1", "Q1 } #"]
    assert live.hops(ids, ["RR"]) == {"Q10": 0, "Q20": 1, "Q32": 2, "Q21": 3, "Q40": 4, "Q11": 4}
    assert live.hops(["Q11", "Q20"], ["GK", "RR"]) == {"Q11": 0, "Q20": 1}
    assert live.hops(["Q20"], ["GK"]) == {"Q20": 4}
    assert live.hops(["Q20"], ["RR"]) == {"Q20": 1}
    assert live.hops(["Q20"], []) == {}
    assert wiki.count() == 1


def test_a_hop_query_has_200_items_at_most(live, wiki):
    assert len(live.hops([f"Q{n}" for n in range(1, 451)], ["RR"])) == 450
    sizes = [len(set(re.findall(r"wd:Q\d+", request.params["query"]))) for request in wiki.requests]
    assert sizes == [200, 200, 50]
