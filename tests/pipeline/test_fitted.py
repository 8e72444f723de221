"""The shipped weights, on cases so plain that any good fit gets them right."""

from pathlib import Path

import pytest

import explicitate
from tests.world import PERSON, ScriptedModel, document, entity, explained, explicitator, reasons

pytestmark = pytest.mark.fitted


def test_every_weights_file_is_small():
    files = list(Path(explicitate.__file__).parent.glob("**/weights/*"))
    assert any(path.suffix == ".safetensors" for path in files)
    assert [path.name for path in files if path.stat().st_size >= 500_000] == []


def test_a_famous_city_is_left_alone_and_a_small_one_explained(home):
    model = ScriptedModel({"Aurillac": "town in France", "Paris": "capital of France"})
    result = explicitator(home, model, []).text("The factory will move from Paris to Aurillac.")
    assert (explained(result), reasons(result)) == (["Aurillac"], {"Paris": "familiar"})


def test_a_storys_character_is_not_explained_in_the_story(home):
    hero = entity("Q1", "Gaspard Morvel", "fictional character", aliases={"en": ["Morvel"]})
    agent = explicitator(home, ScriptedModel({"Morvel": "fictional character"}), [hero])
    results = document(
        agent,
        "The candle had burned low, and the rain beat against the shutters.",
        '"Who is there?" whispered Morvel, and he reached for his coat with a trembling hand.',
    )
    assert reasons(results[1]) == {"Morvel": "fiction"}


def test_a_surname_in_the_news_is_its_best_known_bearer(home):
    politician = entity("Q1", "Maud Quillerat", "French politician", claims=PERSON, editions=40)
    model = ScriptedModel(
        {"Quillerat": "French politician"}, full_names={"Quillerat": "Maud Quillerat"}
    )
    text = "The pension bill will fail without the support of {}Quillerat, deputies said on Monday."
    result = explicitator(home, model, [politician]).text(text.format(""))
    assert result.text == text.format("the French politician ")


@pytest.mark.parametrize(
    "text",
    [
        "The prize went to his old teacher, the sculptor Odile Varnac.",
        "Odile Varnac, an artist, opened the show.",
        "Odile Varnac (1840–1911) was a French painter.",
    ],
)
def test_what_the_text_explains_is_left_alone(home, text):
    result = explicitator(home).text(text)
    assert (result.text, reasons(result)["Odile Varnac"]) == (text, "already-explained")


def test_a_phrase_after_a_comma_need_not_be_an_explanation(home):
    result = explicitator(home).text("We reached Brenac, a day late.")
    assert reasons(result).get("Brenac") != "already-explained"


def test_a_name_in_a_headline_is_explained_in_the_body(home):
    agent = explicitator(home, ScriptedModel({"Aurillac": "town in France"}), [])
    results = document(
        agent, "Factory to move to Aurillac", "The factory will move to Aurillac, managers said."
    )
    assert list(map(explained, results)) == [[], ["Aurillac"]]
