from datetime import date

import pytest

from explicitate.knowledge.wikimedia.items import to_entity
from tests.wikimedia.standin import item, statement

THIS_YEAR = f"+{date.today().year}-00-00"


def entity(**claims):
    return to_entity(item("Q1", "Vell", **claims), ["en"])


def test_claims_are_of_best_rank_and_known_value():
    claims = entity(
        P31=["Q2", statement("Q3", "preferred")],
        P106=[statement("Q4", "deprecated"), "somevalue", "Q5", "Q5"],
        P17="novalue",
        P50="Q6",
    ).claims
    assert claims == {"P31": ["Q3"], "P106": ["Q5"]}


def test_an_ended_country_counts_only_where_there_is_no_other():
    ended = statement("Q2", "preferred", P582="+1991-12-26")
    assert entity(P17=[ended, "Q3"], P27=ended).claims == {"P17": ["Q3"], "P27": ["Q2"]}


@pytest.mark.parametrize(
    ("qualifiers", "end", "status"),
    [
        ({"P582": "+2007-02-30"}, 2007, "former"),
        ({"P582": "-0044-00-00"}, -44, "former"),
        ({"P582": "somevalue"}, None, "former"),
        ({"P582": "novalue"}, None, "current"),
        ({"P582": "+2999-01-01"}, 2999, "current"),
        ({"P582": THIS_YEAR}, date.today().year, None),
        ({"P580": "+2005-00-00"}, None, None),
    ],
)
def test_the_status_of_an_office(qualifiers, end, status):
    (office,) = entity(P39=statement("Q2", **qualifiers)).offices
    assert (office.end, office.status) == (end, status)


def test_a_century_gives_a_status_but_no_year():
    held = statement("Q2", P582="+1300-00-00")
    held["qualifiers"]["P582"][0]["datavalue"]["value"]["precision"] = 7
    (office,) = entity(P39=held).offices
    assert (office.end, office.status) == (None, "former")


@pytest.mark.parametrize("death", ["+1990-01-01", "somevalue"])
def test_the_dead_hold_no_office(death):
    (office,) = entity(P39=statement("Q2", P582="novalue"), P570=death).offices
    assert office.status == "former"


def test_offices_are_most_recent_first_whatever_their_rank():
    offices = entity(
        P39=[
            "Q2",
            statement("Q3", "preferred", P580="+1995-00-00", P582="+2002-00-00"),
            statement("Q4", P580="+2002-00-00"),
            statement("Q5", P580="+1990-00-00", P582="novalue"),
            statement("Q6", "deprecated"),
            statement("Q7", P580="+2999-00-00"),
        ]
    ).offices
    assert [office.id for office in offices] == ["Q5", "Q4", "Q3", "Q2"]


def test_population_is_the_latest_count():
    counts = [statement(20, P585="+2020-00-00"), statement(10, P585="+1990-00-00"), statement(5)]
    assert entity(P1082=counts).population == 20


def test_only_wikipedias_count_as_sitelinks():
    vell = item("Q1", "Vell")
    for site in ("commonswiki", "specieswiki", "enwikivoyage", "frwiktionary", "zh_yuewiki"):
        vell["sitelinks"][site] = {"site": site, "title": "Vell"}
    assert to_entity(vell, ["en"]).sitelinks == 2


def test_a_fallback_term_is_not_filed_under_the_language_asked_for():
    vell = item("Q1", "Vell", "river")
    vell["descriptions"]["pl"] = {"language": "en", "value": "river", "for-language": "pl"}
    assert to_entity(vell, ["pl", "en"]).descriptions == {"en": "river"}


def test_empty_maps_may_be_lists():
    empty = {key: [] for key in ("labels", "descriptions", "aliases", "claims", "sitelinks")}
    bare = to_entity({"id": "Q1", **empty}, ["en"])
    assert (bare.labels, bare.claims, bare.sitelinks) == ({}, {}, 0)
