import socket

import pytest

from explicitate.core.errors import InputError, LookupFailedError
from explicitate.knowledge.entity import Entity, Name
from explicitate.knowledge.wikimedia.client import COOL_OFF
from explicitate.knowledge.wikimedia.throttle import Throttle
from tests.wikimedia.standin import FAULTS, SERVICES

QUILL, VELL = Name("Ada Quill", "en"), Name("Vell", "en")
ENTITY = Entity(id="Q20", titles={"en": "Ada Quill"})


def timeout_for(fault):
    return 0.3 if fault in ("stall", "trickle") else None


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("service", ["wikidata", "wikipedia"])
def test_a_fault_is_reported_and_never_cached(connect, wiki, store, service, fault):
    wiki.fail(service, fault)
    live = connect(wiki, wikimedia_timeout=timeout_for(fault))
    assert live.fetch([QUILL, VELL], ["en"]) == {QUILL, VELL}
    wiki.recover()
    assert connect(wiki).fetch([QUILL, VELL], ["en"]) == set()
    assert store.find("Ada Quill")[0].summaries


@pytest.mark.parametrize("fault", FAULTS)
def test_without_sparql_hops_are_what_is_cached(connect, wiki, fault):
    connect(wiki).hops(["Q20"], ["RR"])
    wiki.fail("sparql", fault, times=1)
    live = connect(wiki, wikimedia_timeout=timeout_for(fault))
    assert live.hops(["Q20", "Q32"], ["RR"]) == {"Q20": 1}
    assert connect(wiki).hops(["Q32"], ["RR"]) == {"Q32": 2}


@pytest.mark.parametrize(
    ("service", "step"),
    [
        ("wikipedia", {"prop": "extracts|info|pageprops"}),
        ("wikidata", {"props": "labels|descriptions"}),
        ("wikidata", {"props": "labels|descriptions|claims"}),
        ("wikidata", {"action": "wbsearchentities"}),
    ],
)
def test_a_partly_fetched_name_is_a_failure(connect, wiki, service, step):
    wiki.fail("sparql", "503")
    wiki.fail(service, "error", when=lambda request: step.items() <= request.params.items())
    assert connect(wiki).fetch([VELL], ["en"]) == {VELL}
    with pytest.raises(LookupFailedError):
        connect(wiki).search(VELL, ["en"])


def test_one_edition_that_is_down_stops_no_other(live, wiki):
    wiki.fail("wikipedia", "503", when=lambda request: request.language == "de")
    assert live.fetch([QUILL, VELL], ["de", "en"]) == {QUILL}


def test_one_wiki_s_rate_limit_holds_for_all_wikis_but_not_for_sparql(live, wiki, clock):
    wiki.fail("wikipedia", "429", times=1, retry_after=30)
    assert live.fetch([QUILL], ["de", "en"]) == {QUILL}
    assert [request.service for request in wiki.requests] == ["wikipedia", "sparql"]
    clock.sleep(30)
    assert live.incoming_links(Entity(id="Q20", titles={"de": "Ada Quill"}), "de") == 120


def test_unreachable_services_are_tried_thrice_and_warned_of_once(connect, wiki, clock, caplog):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/"
        live = connect(wiki, wikimedia_patience=90, **{f"{s}_url": url for s in SERVICES})
        assert live.fetch([QUILL, VELL], ["en"]) == {QUILL, VELL}
        assert live.hops(["Q20"], ["RR"]) == {}
        assert live.incoming_links(ENTITY, "en") is None
        with pytest.raises(LookupFailedError):
            live.search(QUILL, ["en"])
        with pytest.raises(LookupFailedError):
            live.article(ENTITY, "en")
    assert clock.pauses == [0.5, 1] * 3
    assert [record.levelname for record in caplog.records] == ["WARNING"] * 3


@pytest.mark.parametrize("service", SERVICES)
@pytest.mark.parametrize(
    ("fault", "retry_after", "pause"),
    [("429", 39, 39), ("429", None, 5), ("503", "Thu, 01 Jan 1970 00:00:20 GMT", 20)],
)
def test_retry_after_is_obeyed(connect, wiki, store, clock, service, fault, retry_after, pause):
    wiki.fail(service, fault, times=1, retry_after=retry_after)
    assert connect(wiki, wikimedia_patience=90).fetch([QUILL], ["en"]) == set()
    assert len(store.find("Ada Quill")) == 2
    assert clock.pauses == [pause]


def test_lag_is_waited_out_for_wikipedia_api_too(connect, wiki, clock):
    wiki.fail("wikipedia", "maxlag", times=1, retry_after=1)
    assert connect(wiki, wikimedia_patience=90).article(ENTITY, "en")
    assert clock.pauses == [5]


def test_patience_runs_out_and_the_service_is_tried_after_a_cool_off(connect, wiki, clock):
    live = connect(wiki, wikimedia_patience=90)
    wiki.fail("sparql", "429", retry_after=40)
    assert live.hops(["Q20"], ["RR"]) == {}
    assert clock.pauses == [40, 40]
    wiki.recover()
    assert live.hops(["Q20"], ["RR"]) == {}
    clock.sleep(COOL_OFF)
    assert live.hops(["Q20"], ["RR"]) == {"Q20": 1}


def test_a_ban_is_not_retried_before_it_ends(connect, wiki, clock):
    live = connect(wiki, wikimedia_patience=90)
    wiki.fail("sparql", "403", times=1, retry_after=3600)
    live.hops(["Q20"], ["RR"])
    clock.sleep(3599)
    assert live.hops(["Q20"], ["RR"]) == {}
    assert wiki.count() == 1


@pytest.mark.parametrize(("contact", "pauses"), [(None, [60]), ("me@example.org", [])])
def test_all_services_share_the_rate_that_the_contact_earns(connect, wiki, clock, contact, pauses):
    live = connect(wiki, requests_per_minute=None, contact=contact)
    live.article(ENTITY, "en")
    live.fetch([QUILL], ["en", "fr"])
    live.search(VELL, ["en"])
    assert 10 < wiki.count() <= 20
    assert clock.pauses == pauses


def test_a_rate_below_one_a_minute(clock):
    throttle = Throttle(0.5)
    for _ in range(3):
        throttle.wait()
    assert clock.pauses == [120, 120]


@pytest.mark.parametrize(("contact", "comment"), [(None, []), ("me@a.org", ["(me@a.org)"])])
def test_the_user_agent_gives_the_user_s_contact_or_none(connect, wiki, contact, comment):
    live = connect(wiki, contact=contact)
    live.article(ENTITY, "en")
    live.fetch([QUILL], ["en"])
    assert {request.service for request in wiki.requests} == set(SERVICES)
    for request in wiki.requests:
        name, *middle, library = request.user_agent.split()
        assert name.startswith("explicitate-bot/")
        assert middle == comment
        assert library.startswith(("httpx/", "SPARQLWrapper/"))


@pytest.mark.parametrize(
    "contact", ["Jane", "jane@home", "@jane", "example.org", "http://localhost"]
)
def test_a_contact_that_reaches_nobody_is_refused(connect, wiki, contact):
    with pytest.raises(InputError, match="EXPLICITATE_CONTACT"):
        connect(wiki, contact=contact)


@pytest.mark.parametrize("contact", ["j+x@a.co.uk", "https://a.org/User:J", "Jane <j@a.org>"])
def test_a_contact_holds_an_address(connect, wiki, contact):
    connect(wiki, contact=contact).hops(["Q20"], ["RR"])
    assert f"({contact})" in wiki.requests[0].user_agent


@pytest.mark.parametrize("service", SERVICES)
@pytest.mark.parametrize(
    ("contact", "cause"), [(None, "set EXPLICITATE_CONTACT"), ("me@a.org", "contact 'me@a.org'")]
)
def test_a_403_is_explained(connect, wiki, caplog, service, contact, cause):
    wiki.fail(service, "403")
    connect(wiki, contact=contact).fetch([QUILL], ["en"])
    (message,) = caplog.messages
    assert "refuses to answer (HTTP 403)" in message
    assert cause in message


def test_waits_are_announced(connect, wiki, clock, caplog):
    live = connect(wiki, requests_per_minute=2, wikimedia_patience=90)
    wiki.fail("sparql", "429", times=1, retry_after=20)
    live.hops(["Q20"], ["RR"])
    live.hops(["Q21"], ["RR"])
    assert caplog.messages == [
        "Waiting 20 s: The Wikidata Query Service is busy (HTTP 429).",
        "Waiting 40 s: the rate limit for Wikimedia is 2 requests a minute.",
    ]
