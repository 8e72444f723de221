"""A gloss goes into its sentence grammatically, and once."""

import pytest

from tests.world import PERSON, TERSE, ScriptedModel, entity, explicitator

# What is added stands between braces.
PLACED = {
    "head-noun": [
        "We crossed the Vourze{ river} at dawn.",
        "We crossed the Vourze{ river} near Quorvath.",
    ],
    "premodifier": [
        "He met {the French painter }Varnac there.",
        "{The French painter }Varnac's house burned.",
        "😀 {The French painter }Varnac spoke.",
        "The war ended. {The French painter }Varnac left.",
        '"We must go." {The French painter }Varnac left.',
        "It ended. ({The French painter }Varnac had left.)",
        "- Who left?\n- {The French painter }Varnac did.",
        'It ended. "We go," said {the French painter }Varnac.',
        '"We must go," {the French painter }Varnac said.',
        "Later {the French painter }Varnac left.",
        "I met {the French painter }Varnac (and her son).",
        "He met {the French painter }Varnac, who left.",
        'He wrote for {the French weekly newspaper }"La Vigie" then.',
    ],
    "appositive": [
        "They moved to Brenac{, a city in France}.",
        "Brenac{, a city in France,} was taken.",
        "In Brenac{, a city in France}, a man died.",
        "We reached Brenac{, a city in France}, a day late.",
        "A man called Varnac{, a French painter,} came to the door.",
        "It was signed by Mr. Varnac{, a French painter}.",
        '"We must go!" Varnac{, a French painter,} said.',
        "The UMRF{, a French trade union,} agreed.",
    ],
    "parenthesis": [
        "See Paris and Brenac{ (city in France)}.",
        "What is it, Varnac{ (French painter)}?",
        "He wrote to his friend, Varnac{ (French painter)}, in May.",
        "The UMRF{ (French trade union)} leader spoke.",
        'She said: "I will never go back to Brenac{ [city in France]} as long as I live."',
        "She said: “It is over. I will never go\nback to Brenac{ [city in France]} again.”",
    ],
}


@pytest.mark.parametrize(
    ("marked", "placement"), [(text, key) for key, texts in PLACED.items() for text in texts]
)
def test_a_gloss_fits_its_sentence_and_is_not_repeated(home, marked, placement):
    head, added, tail = marked.replace("}", "{").split("{")
    agent = explicitator(home, entities=TERSE)
    result = agent.text(head + tail)
    assert (result.text, result.edits[0].placement) == (head + added + tail, placement)
    assert agent.text(result.text).edits == []


def test_an_ordinal_takes_the_definite_article(home):
    ruler = entity("Q1", "Quorvath", "9th ruler of Brenac", claims=PERSON)
    agent = explicitator(home, ScriptedModel({"Quorvath": "ruler of Brenac"}), [ruler])
    assert agent.text("I met Quorvath.").text == "I met Quorvath, the 9th ruler of Brenac."


def test_a_gloss_with_a_comma_is_not_set_off_by_commas(home):
    result = explicitator(home).text("Brenac was taken.")
    assert result.text == "Brenac (capital of Haute-Vourze, France) was taken."


def test_a_passage_that_begins_within_a_sentence_does_not_open_one(home):
    head = "so " * 198 + "said "
    result = explicitator(home, entities=TERSE).text(f"{head}Odile Varnac to us.")
    assert result.text == f"{head}the French painter Odile Varnac to us."
