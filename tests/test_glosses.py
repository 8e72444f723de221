"""What the checks let through, whoever made the wording."""

import pytest

from explicitate import Segment, Span
from explicitate.knowledge.entity import Entity
from explicitate.languages.english import ENGLISH
from explicitate.llm.encoder import shared_encoder
from explicitate.pipeline import check as checks
from explicitate.pipeline.check import RejectedError
from explicitate.pipeline.spot import site_at
from explicitate.pipeline.word import from_evidence
from explicitate.tools.read import gather_facts
from explicitate.tools.search import Sense

LINKED = {
    "Q1": Entity(id="Q1", labels={"en": "Prime Minister of France"}),
    "Q2": Entity(id="Q2", labels={"en": "member of the French National Assembly"}),
}


def sense(description=None, label="Vell", **fields):
    descriptions = {"en": description} if description else {}
    entity = Entity(id="x", labels={"en": label}, descriptions=descriptions, **fields)
    facts = tuple(gather_facts(entity, LINKED, "en"))
    countries = frozenset(code for fact in facts for code in fact.phrase.countries)
    return Sense(entity, label, facts, "en", countries)


def site(name="Vell"):
    return site_at(Segment(f"We saw {name} there."), Span(7, 7 + len(name)), shared_encoder())


def check(wording, sense, name="Vell"):
    return checks.check(wording, sense, site(name), shared_encoder())


@pytest.mark.parametrize(
    ("evidence", "wording", "gloss"),
    [
        ("city in Lower Vell, Poland", "Polish city", "Polish city"),
        ("City in Poland", "a City in Poland", "city in Poland"),
        ("Spanish association football player", "Spanish footballer", "Spanish footballer"),
        ("capital and largest city of Peru", "capital of Peru", "capital of Peru"),
        ("President of Chile (1958–1964)", "former Chilean president", "former Chilean president"),
        ("Norse deity", "Norse deity", "Norse deity"),
        ("Roman emperor", "Roman emperor", "Roman emperor"),
        ("Irish poet best known for sonnets", "Irish poet", "Irish poet"),
    ],
)
def test_rewordings_that_keep_the_facts_pass(evidence, wording, gloss):
    found = check(wording, sense(evidence))
    assert (found.text, found.evidence[0].text) == (gloss, evidence)


@pytest.mark.parametrize(
    ("evidence", "wording"),
    [
        ("French painter", "Belgian painter"),
        ("French painter", "famous French painter"),
        ("French painter born in 1840", "French painter born in 1841"),
        ("French painter", "peintre français"),
        ("French painter", "French"),
        ("French satirical newspaper", "French satirical"),
        ("French painter", "painter of"),
        ("French painter", "<b>French painter</b>"),
        ("French painter", "French painter Vell"),
        ("French painter", ""),
        ("capital of Lower Silesia, Poland", "capital of Poland"),
        ("capital of Lower Silesia, Poland", "Polish capital"),
        ("second largest city of Peru", "largest city of Peru"),
        ("player of a Spanish club", "Spanish club"),
        ("former province of France", "French province"),
        ("fictional Belgian detective", "Belgian detective"),
        ("Deputy Prime Minister of Poland", "Prime Minister of Poland"),
        ("President of Chile", "former President of Chile"),
        ("human", "human"),
        ("severed and specially prepared head", "severed"),
        ("religious and political radio station", "religious and political"),
    ],
)
def test_what_the_evidence_does_not_say_is_rejected(evidence, wording):
    with pytest.raises(RejectedError):
        check(wording, sense(evidence))


def test_a_gloss_does_not_repeat_the_names_noun():
    assert check("river in Mexico", sense("river in Mexico"), "Vell River").text == "in Mexico"


@pytest.mark.parametrize(
    ("status", "allowed", "refused"),
    [
        ("former", "former French Prime Minister", "French Prime Minister"),
        ("current", "French Prime Minister", "former French Prime Minister"),
        (None, "French politician", "French Prime Minister"),
    ],
)
def test_an_office_is_claimed_only_with_its_status(status, allowed, refused):
    offices = [{"id": "Q2", "status": "current"}, {"id": "Q1", "start": 2005, "status": status}]
    politician = sense("French politician", offices=offices)
    assert check(allowed, politician).text == allowed
    with pytest.raises(RejectedError):
        check(refused, politician)


@pytest.mark.parametrize(
    ("summary", "words", "gloss"),
    [
        (
            "a river in western Europe that rises in the Alps and flows east",
            7,
            "river in western Europe",
        ),
        ("a river in western Europe that rises in the Alps and flows east", 2, "river"),
        ("Vell (pronounced [vɛl]) was a Czech poet who wrote of love.", 2, "Czech poet"),
    ],
)
def test_a_plain_gloss_is_cut_at_a_phrase_boundary(summary, words, gloss):
    entry = sense(summaries={"en": {"text": summary}})
    assert next(from_evidence(entry, site(), words, shared_encoder())).text == gloss


@pytest.mark.parametrize(
    "phrase",
    [
        "an island",
        "a European",
        "a university",
        "an hour",
        "a Ukrainian",
        "an 18th",
        "a 1956",
        "an NGO",
        "a US",
        "an urban",
    ],
)
def test_indefinite_articles(phrase):
    article, word = phrase.split()
    assert ENGLISH.indefinite_article(word) == article


def test_a_gloss_that_opens_with_a_name_keeps_its_capital_and_takes_no_article():
    gloss = check("Land and Order party", sense("party", "Land and Order"), "LO")
    assert (gloss.text, gloss.type) == ("Land and Order party", "ENT-ACR")
