"""Glosses for readers of other languages than English."""

import pytest

from explicitate import Audience, Locale, Segment
from explicitate.core.taxonomy import Placement
from explicitate.languages import GRAMMARS, language
from explicitate.languages.pipelines import stop_list
from explicitate.tools.spot import find_mentions
from tests.world import PERSON, ScriptedModel, entity, explicitator, reasons

PAINTER = {
    "de": "französische Malerin",
    "es": "pintora francesa",
    "fr": "peintre française",
    "it": "pittrice francese",
    "pt": "pintora francesa",
    "pl": "francuska malarka",
}


def translating(wording, back="French painter"):
    return ScriptedModel(translations={"French painter": wording, wording: back})


@pytest.mark.parametrize(
    ("audience", "text"),
    [
        ("de-DE", "Wir sprachen mit Varnac{} über das Wetter."),
        ("es-ES", "Hablamos con Varnac{} en el jardín."),
        ("fr-CA", "Nous parlons d'Odile Varnac{} dans le jardin."),
        ("it-IT", "Abbiamo parlato con Varnac{} in giardino."),
        ("pt-BR", "Falamos com Varnac{} no jardim."),
        ("pl-PL", "Wczoraj przyszła Varnac{}."),
    ],
)
def test_english_evidence_is_translated_once_and_cited_as_it_stands(home, audience, text):
    wording = PAINTER[audience[:2]]
    model = translating(wording)
    agent = explicitator(home, model, audience=audience, source_locale="fr-FR")
    result = agent.text(text.format(""))
    assert result.text == text.format(f" ({wording})")
    assert result.edits[0].evidence[0].text == "French painter and engraver"
    assert agent.text(result.text).edits == []


@pytest.mark.parametrize(
    ("wording", "back"),
    [
        ("französische painter", "French painter"),
        ("französische Zwurbelin", "French painter"),
        ("belgische Malerin", "Belgian painter"),
        ("französische Bildhauerin", "French sculptor"),
        ("ehemalige französische Malerin", "former French painter"),
        ("französische Malerin um 1900", "French painter"),
        ("französische Flagge", "painter's flag"),
        ("französische Malerin und", "French painter"),
    ],
)
def test_a_translation_that_leaks_or_changes_the_meaning_is_dropped(home, wording, back):
    result = explicitator(home, translating(wording, back), audience="de").text("Dann kam Varnac.")
    assert (result.edits, reasons(result)) == ([], {"Varnac": "no-evidence"})


def test_the_translator_is_told_whom_the_nouns_must_agree_with(home):
    model = translating(PAINTER["de"])
    explicitator(home, model, audience="de").text("Dann kam Varnac.")
    assert "Varnac, a woman" in model.requests[-2].prompt[-1].content


@pytest.mark.parametrize("system", ["agent", "rules"])
def test_a_description_in_the_readers_language_needs_no_translation(home, system):
    descriptions = {"en": "French painter", "de": "französische Malerin und Grafikerin"}
    painter = entity("Q1", "Odile Varnac", claims=PERSON) | {"descriptions": descriptions}
    model = ScriptedModel({"Odile Varnac": "French painter"})
    agent = explicitator(home, model, [painter], audience="de", system=system)
    assert agent.text("Dann kam Odile Varnac.").edits[0].after == f" ({descriptions['de']})"


def test_evidence_in_a_third_language_reaches_english_readers(home):
    painter = entity("Q1", "Odile Varnac", claims=PERSON) | {"descriptions": {"de": PAINTER["de"]}}
    model = ScriptedModel(
        {"Odile Varnac": "Malerin"},
        translations={PAINTER["de"]: "French painter", "French painter": PAINTER["de"]},
    )
    result = explicitator(home, model, [painter]).text("We met Odile Varnac.")
    assert result.text == "We met the French painter Odile Varnac."


def test_a_town_is_located_in_the_readers_words(home):
    model = ScriptedModel({"Fresno": "city in the United States"})
    agent = explicitator(home, model, audience="de", source_locale="en-US")
    assert agent.text("Er lebt in Fresno.").edits[0].after == " (Kalifornien, Vereinigte Staaten)"


@pytest.mark.parametrize(
    ("audience", "before", "after"),
    [
        ("es", "Vimos a Varnac en casa.", "Vimos a Varnac, pintora francesa, en casa."),
        ("de", "Wir sahen Varnac am Hafen.", "Wir sahen Varnac – französische Malerin – am Hafen."),
    ],
)
def test_without_parentheses_the_gloss_still_needs_no_case(home, audience, before, after):
    agent = explicitator(home, translating(PAINTER[audience]))
    placements = frozenset({Placement.APPOSITIVE})

    def run(text):
        readers = Audience.parse(audience)
        return agent.run([Segment(text, readers, "", Locale("fr"), placements=placements)])[0].text

    assert run(before) == run(after) == after


@pytest.mark.fitted
@pytest.mark.parametrize(
    ("audience", "text"),
    [
        ("de", "Die Malerin Odile Varnac kam gestern nach Hause."),
        ("de", "Odile Varnac, eine Malerin, kam gestern nach Hause."),
        ("es", "Ayer vino la famosa pintora Odile Varnac."),
        ("es", "Odile Varnac, pintora de puertos, vino ayer."),
        ("it", "Abbiamo visto la pittrice Odile Varnac."),
        ("pt", "Ontem falamos com a pintora Odile Varnac."),
    ],
)
def test_what_the_text_explains_is_left_alone(home, audience, text):
    result = explicitator(home, translating(PAINTER[audience]), audience=audience).text(text)
    assert (result.text, reasons(result)["Odile Varnac"]) == (text, "already-explained")


def test_an_article_that_opens_a_german_sentence_describes_nothing(home):
    model = ScriptedModel(
        translations={
            "French trade union": "französische Gewerkschaft",
            "französische Gewerkschaft": "French trade union",
        }
    )
    result = explicitator(home, model, audience="de").text("Die UMRF streikt.")
    assert result.text == "Die UMRF (französische Gewerkschaft) streikt."


def test_german_nouns_are_no_names():
    text = "Das Team der Hafenverwaltungsbehörde zeigte dem Senator Tom Quorvath das Material."
    (mentions,) = find_mentions([text])
    assert [mention.text for mention in mentions if not mention.is_term] == ["Tom Quorvath"]


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("US-amerikanisches Denkfabrik", "US-amerikanische Denkfabrik"),
        ("große öffentliche Gesundheitssystem", "großes öffentliches Gesundheitssystem"),
        ("schottische Verein aus der Stadt", "schottischer Verein aus der Stadt"),
        ("irische Sängerin", "irische Sängerin"),
    ],
)
def test_german_adjectives_agree_where_the_gender_is_sure(wrong, right):
    assert language("de").grammar.agree(wrong) == right


def test_a_failed_translation_gives_way_to_a_plainer_draft(home):
    paper = entity("Q1", "La Vigie", "French newspaper for rural doctors")
    translations = {"French newspaper": "diario francés", "diario francés": "French newspaper"}
    model = ScriptedModel({"La Vigie": "French newspaper for doctors"}, translations=translations)
    result = explicitator(home, model, [paper], audience="es").text("Ella leía La Vigie.")
    assert result.edits[0].after == " (diario francés)"


@pytest.mark.parametrize("code", GRAMMARS)
def test_a_stop_list_read_by_itself_is_the_pipeline_s(code):
    assert stop_list(code) == language(code).nlp.Defaults.stop_words


def test_an_untranslated_gloss_gives_way_to_where_the_town_is(home):
    model = ScriptedModel({"Pitesti": "city in Romania"})
    agent = explicitator(home, model, [], audience="de", source_locale="ro")
    assert agent.text("Er wohnt in Pitesti.").edits[0].gloss.endswith("Rumänien")
