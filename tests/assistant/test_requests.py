"""Kinds of request that are easily taken for others."""

import pytest

from explicitate.agents.assistant.phrasing import banned, is_only_asked
from tests.assistant.conftest import PASSAGE, Talk
from tests.world import ENTITIES, entity

AGENCY = entity("Q910", "Tax Collection Agency", "French government agency")
ABROAD = entity("Q911", "Mint Office", "Peruvian government agency")


def test_alternatives_are_listed_and_change_nothing_until_one_is_chosen(talk):
    before = talk.result
    reply = talk.say("Two other versions of Varnac?", "alternatives", name="Varnac")
    assert "\n1. the French painter Odile Varnac\n2. Odile Varnac[1] Odile Varnac was" in reply
    assert "\n3." not in reply
    assert "no such option" in talk.say("the third", "same_for", name="the third")
    assert talk.result == before
    talk.say("the first", "same_for", name="the first")
    assert talk.result.text.startswith("She met the French painter Odile Varnac in")


def test_a_name_without_a_gloss_has_alternatives_too(talk):
    talk.say("Drop Vourze", "remove", name="Vourze")
    assert "\n1. Vourze river\n2. " in talk.say("Options for it", "alternatives", name="it")
    assert "Vourze" not in talk.glossed


@pytest.mark.parametrize(
    "call",
    [
        {"tool": "reword", "name": "Brenac", "wording": "crossed"},
        {"tool": "save_rule", "name": "Brenac", "rule": "explain", "gloss": "crossed"},
        {"tool": "change_sense", "name": "Brenac", "meaning": "crossed"},
    ],
)
def test_a_question_never_becomes_a_wording(talk, home, call):
    before = talk.result
    talk.say('Is "crossed" ever used of Brenac?', **call)
    assert talk.result == before
    assert not (home / "glossary.csv").exists()


@pytest.mark.parametrize(
    ("request_", "is_question"),
    [
        ('Does "spa" fit?', True),
        ("is spa too strong", True),
        ("Hmm. A spa, really?", True),
        ("Would you say that spa is right?", True),
        ("Could you call it a spa?", False),
        ('How about "spa"?', False),
        ("Is spa better? Then say spa.", False),
        ('Call it "a spa, or is it?"', False),
    ],
)
def test_a_polite_request_is_no_question(request_, is_question):
    assert is_only_asked("spa", request_) is is_question


def test_a_meaning_that_is_another_name_is_searched_for(home):
    talk = Talk(home, entities=[*ENTITIES, AGENCY])
    talk.say(PASSAGE)
    meaning = "the tax collection agency"
    talk.say(f"Brenac is {meaning}", "change_sense", name="Brenac", meaning=meaning)
    edit = talk.result.edits[1]
    assert (edit.entity, edit.confidence) == ("Q910", 1)
    assert edit.gloss == "French government agency"


def test_a_meaning_without_a_source_here_is_the_users_wording(home):
    talk = Talk(home, entities=[*ENTITIES, ABROAD])
    talk.say(PASSAGE)
    meaning = "the mint office"
    assert "your words" in talk.say(
        f"Brenac is {meaning}", "change_sense", name="Brenac", meaning=meaning
    )
    edit = talk.result.edits[1]
    assert (edit.gloss, edit.entity, edit.evidence[0].source) == (meaning, None, "user")


@pytest.mark.parametrize("meaning", ["the one in Peru", "in Peru", "the fifth"])
def test_words_that_only_point_are_no_wording(talk, meaning):
    before = talk.result
    assert "only as" in talk.say(
        f"Vourze is {meaning}", "change_sense", name="Vourze", meaning=meaning
    )
    assert talk.result == before


def test_unfamiliar_names_are_listed_for_these_or_other_readers(fresh):
    fresh.say("She met Odile Varnac in Paris. Later she wrote to Ysolde Karmadec.")
    before = fresh.conversation.current
    assert fresh.say("What is new to them?", "unfamiliar", readers="them").splitlines()[1:] == [
        "- Odile Varnac: French painter and engraver",
        "- Ysolde Karmadec: no gloss, as no source was found",
    ]
    assert "(en-IE):\n- Odile" in fresh.say("And to the Irish?", "unfamiliar", readers="Irish")
    assert fresh.conversation.current == before


@pytest.mark.parametrize(
    "call",
    [
        {"tool": "avoid", "style": "brackets"},
        {"tool": "move", "name": "", "to": "brackets"},
        {"tool": "save_rule", "name": "brackets", "rule": "leave alone", "gloss": ""},
    ],
)
def test_a_banned_placement_is_cleared_and_stays_out(talk, home, call):
    talk.say("Brenac in brackets", "move", name="Brenac", to="brackets")
    talk.say("We never print brackets", **call)
    assert "Brenac, a city in France." in talk.result.text
    talk.say("We walked 15 km that day.")
    assert talk.glossed == ["15 km"]
    assert "(" not in talk.result.text
    assert "again" in talk.say("Brackets after all", "move", name="", to="brackets")
    assert talk.result.edits[0].placement == "parenthesis"
    assert not (home / "glossary.csv").exists()


@pytest.mark.parametrize(
    ("request_", "placements"),
    [
        ("I don't want any footnotes", {"footnote"}),
        ("Parentheses are not allowed here", {"parenthesis"}),
        ("no brackets but commas", {"parenthesis"}),
        ("no, in brackets", set()),
        ("why not a footnote?", set()),
    ],
)
def test_a_negation_reaches_only_its_own_placement(request_, placements):
    assert banned(request_) == placements


def test_a_request_for_reasons_may_be_in_another_language(talk):
    message = "Erkläre mir bitte, warum du das hinzugefügt hast"
    reply = talk.say(message, "explain", name="das hinzugefügt")
    assert reply.count("Unfamiliar to en-US readers") == 3
