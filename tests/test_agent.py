import asyncio
import json
import math

import pytest

from explicitate import Locale, Segment, Span
from explicitate.core.taxonomy import Placement
from explicitate.llm.protocol import Reply, Token
from tests.world import ENTITIES, PERSON, ScriptedModel, entity, explicitator, reasons

FRENCH = Locale("fr")

PLACED = [
    ("We crossed the Vourze at dawn.", "We crossed the Vourze river at dawn.", "head-noun"),
    ("He met Varnac there.", "He met the French painter Varnac there.", "premodifier"),
    ("Varnac's house burned.", "The French painter Varnac's house burned.", "premodifier"),
    ("😀 Varnac spoke.", "😀 The French painter Varnac spoke.", "premodifier"),
    ("They moved to Brenac.", "They moved to Brenac, a city in France.", "appositive"),
    ("We crossed the Vourze River.", "We crossed the Vourze River, France.", "appositive"),
    (
        "We crossed the Vourze near Quorvath.",
        "We crossed the Vourze river near Quorvath.",
        "head-noun",
    ),
    (
        'It ended. "We go," said Varnac.',
        'It ended. "We go," said the French painter Varnac.',
        "premodifier",
    ),
    (
        "Quorvath, a poet from Brenac, came.",
        "Quorvath, a poet from Brenac, a city in France, came.",
        "appositive",
    ),
    (
        "I met Varnac (and her son).",
        "I met the French painter Varnac (and her son).",
        "premodifier",
    ),
    ("Brenac was taken.", "Brenac, a city in France, was taken.", "appositive"),
    ("In Brenac, a man died.", "In Brenac, a city in France, a man died.", "appositive"),
    ("A man called Varnac came.", "A man called Varnac, a French painter, came.", "appositive"),
    ("Sir Varnac came.", "Sir Varnac, a French painter, came.", "appositive"),
    (
        "He met a man from Brenac named Otto.",
        "He met a man from Brenac (city in France) named Otto.",
        "parenthesis",
    ),
    ("See Paris and Brenac.", "See Paris and Brenac (city in France).", "parenthesis"),
    ("The UMRF agreed.", "The UMRF, a French trade union, agreed.", "appositive"),
    (
        'She said: "I will never go back to Brenac as long as I live."',
        'She said: "I will never go back to Brenac [city in France] as long as I live."',
        "parenthesis",
    ),
    (
        "She said: “It is over. I will never go\nback to Brenac again.”",
        "She said: “It is over. I will never go\nback to Brenac [city in France] again.”",
        "parenthesis",
    ),
    (
        'He wrote for "La Vigie" then.',
        'He wrote for the French weekly newspaper "La Vigie" then.',
        "premodifier",
    ),
]


@pytest.mark.parametrize(("before", "after", "placement"), PLACED)
def test_a_gloss_fits_its_sentence_and_is_not_repeated(home, before, after, placement):
    agent = explicitator(home, ScriptedModel({"La Vigie": "French weekly newspaper"}))
    result = agent.text(before)
    assert (result.text, result.edits[0].placement) == (after, placement)
    assert agent.text(after).edits == []


def test_an_edit_says_what_it_is_and_where_it_comes_from(home):
    (edit,) = explicitator(home).text("We crossed the Vourze.").record()["edits"]
    assert edit.pop("reason").startswith("Unfamiliar to en-US readers: ")
    assert edit == {
        "start": 15,
        "end": 21,
        "text": "Vourze river",
        "style": "add",
        "before": "",
        "after": " river",
        "type": "ENT-HYP",
        "placement": "head-noun",
        "entity": "Q902",
        "evidence": [
            {
                "source": "pack",
                "url": "https://www.wikidata.org/wiki/Q902",
                "text": "river in eastern France",
            }
        ],
    }


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("She flew to Paris.", "Paris", "familiar"),
        ("He came on March 5 with two Canadians.", "Canadians", "familiar"),
        ("They live in Zenith Falls.", "Zenith Falls", "familiar"),
        ("He met Quorvath.", "Quorvath", "not-found"),
        ("He met Ormesse.", "Ormesse", "no-evidence"),
        ("He met the painter Varnac.", "Varnac", "already-explained"),
        ("He met his old friend Varnac.", "Varnac", "already-explained"),
        ("Varnac (1840–1911) was a painter.", "Varnac", "already-explained"),
        ("Varnac, an artist, came.", "Varnac", "already-explained"),
        ("We left Brenac, France.", "Brenac", "already-explained"),
        ("We saw the towns of Quorvath and Brenac.", "Brenac", "already-explained"),
        ("We saw the Bank of Vourze.", "Bank of Vourze", "already-explained"),
        ("In France we crossed the Vourze River.", "Vourze River", "already-explained"),
        ("Its rivers are many and include the Vourze.", "Vourze", "already-explained"),
        ("He toured Romania and then rested in Pitesti.", "Pitesti", "already-explained"),
        ("Varnac, her sergeant, was late.", "Varnac", "already-explained"),
        ("We met Varnac's[1] son.", "Varnac", "already-explained"),
        ("See Pôle de compétitivité Brenac.", "Brenac", "no-place"),
        ("We saw the Vourze (river at Brenac).", "Brenac", "inside-gloss"),
        ("The Brenac tram network is old.", "Brenac", "no-place"),
        ("It is Brenac-based.", "Brenac", "no-place"),
        ('She read "Nights in Brenac" twice.', "Brenac", "no-place"),
        ("He met Varnac the Younger.", "Varnac", "no-place"),
    ],
)
def test_a_name_left_alone_has_its_reason_and_costs_no_model_call(home, text, name, reason):
    model = ScriptedModel()
    result = explicitator(home, model).text(text)
    assert (result.text, model.requests) == (text, [])
    assert reasons(result)[name] == reason


@pytest.mark.parametrize("text", ["", "  \n", "It rained all day.", "!!!", "雨が降った。"])
def test_text_without_names_is_unchanged(home, text):
    result = explicitator(home).text(text)
    assert (result.text, result.edits, result.skipped) == (text, [], [])


def test_the_reading_picks_the_sense(home):
    model = ScriptedModel({"Brenac": "French football club"})
    result = explicitator(home, model).text("They lost to Brenac.")
    assert (result.text, result.edits[0].entity) == (
        "They lost to the French football club Brenac.",
        "Q904",
    )


@pytest.mark.parametrize("reading", ["French footballer", "Belgian poet", "town in France"])
def test_a_namesake_is_not_glossed(home, reading):
    result = explicitator(home, ScriptedModel({"Varnac": reading})).text("He met Varnac.")
    assert reasons(result) == {"Varnac": "unsure"}


def test_a_foreign_ruler_of_the_same_name_is_not_glossed(home):
    king = entity("Q910", "Otto IX", "king of Denmark", claims=PERSON)
    agent = explicitator(home, ScriptedModel({"Otto IX": "king of Denmark"}), [king])
    assert reasons(agent.text("He served Otto IX.")) == {"Otto IX": "unsure"}
    assert agent.text("He served Otto IX.", source_locale="da").edits[0].entity == "Q910"


def test_a_generic_name_is_not_given_to_one_of_its_bearers(home):
    museum = entity(
        "Q912", "City Gallery of Brenac", "art museum", aliases={"fr": ["Galerie Vauclerc"]}
    )
    result = explicitator(home, entities=[museum]).text("It hangs in the Galerie Vauclerc.")
    assert reasons(result) == {"Galerie Vauclerc": "unsure"}


def test_a_river_is_not_placed_in_just_one_of_its_countries(home):
    river = entity("Q913", "Quorva River", "river", claims={"P17": ["Q142"]})
    model = ScriptedModel({"Quorva River": "river in France"}, {"Quorva River": ["France"]})
    assert (
        explicitator(home, model, [*ENTITIES, river]).text("We saw the Quorva River.").edits == []
    )


def test_a_town_that_acts_may_be_its_human_namesake(home):
    general = entity("Q914", "Otto Brenac", "French general", aliases={"en": ["Brenac"]})
    agent = explicitator(home, entities=[*ENTITIES, general])
    assert reasons(agent.text("Brenac left at dawn.")) == {"Brenac": "unsure"}


def test_an_ordinal_takes_the_definite_article(home):
    ruler = entity("Q915", "Quorvath", "9th ruler of Brenac", claims=PERSON)
    agent = explicitator(
        home, ScriptedModel({"Quorvath": "ruler of Brenac"}), [ruler], length="mid"
    )
    assert agent.text("I met Quorvath.").text == "I met Quorvath, the 9th ruler of Brenac."


def test_an_entry_about_a_name_is_no_sense_of_it(home):
    entities = [
        entity("Q916", "Quorvath", claims={"P31": ["Q917"]}),
        entity("Q917", "male given name"),
    ]
    assert reasons(explicitator(home, entities=entities).text("Quorvath left.")) == {
        "Quorvath": "not-found"
    }


def test_a_far_town_is_not_a_sentences_subject(home):
    agent = explicitator(home, ScriptedModel({"Sighisoara": "town in Romania"}))
    assert reasons(agent.text("Sighisoara dies at the end.")) == {"Sighisoara": "unsure"}
    assert agent.text("He dies in Sighisoara.").edits


def test_the_model_may_refuse_every_entry(home):
    result = explicitator(home, ScriptedModel(glosses={"Odile Varnac": [None]})).text(
        "Odile Varnac ran."
    )
    assert reasons(result) == {"Odile Varnac": "unsure"}


def test_a_half_hearted_refusal_of_a_rare_name_is_overruled(home):
    def reply(request):
        if "known" in json.dumps(request.schema):
            return '{"is":"woman","known":false}'
        if "anyOf" not in request.schema:
            return '{"entry":"A","gloss":"French painter"}'
        odds = (("none", math.log(0.6)), ("A", math.log(0.4)))
        tokens = (Token('{"entry":"', 0), Token("none", odds[0][1], odds), Token('"}', 0))
        return Reply('{"entry":"none"}', tokens=tokens)

    result = explicitator(home, ScriptedModel(reply=reply)).text("Odile Varnac ran.")
    assert result.text == "The French painter Odile Varnac ran."


def test_the_model_decides_what_these_readers_know(home):
    agent = explicitator(home, ScriptedModel(known={"Toulouse"}), profile="travellers")
    assert reasons(agent.text("He left Toulouse.")) == {"Toulouse": "familiar"}
    assert "travellers" in agent.model.requests[-1].prompt[-1].content


@pytest.mark.parametrize(
    ("wordings", "gloss"),
    [
        (["Belgian sculptor", "French engraver"], "the French engraver "),
        (["Belgian sculptor", "Swiss poet"], "the French painter and engraver "),
    ],
)
def test_one_repair_then_the_evidence_itself(home, wordings, gloss):
    model = ScriptedModel(glosses={"Odile Varnac": wordings})
    assert explicitator(home, model).text("I met Odile Varnac.").edits[0].before == gloss
    assert len(model.requests) == 3
    assert 'does not say "Belgian"' in model.requests[2].prompt[-1].content


@pytest.mark.parametrize("reply", ["Sure! Here you go.", '{"is": 3}', Reply("", "overflow")])
def test_a_bad_reply_is_a_failure_and_never_text(home, reply):
    result = explicitator(home, ScriptedModel(reply=lambda _: reply)).text(
        "Odile Varnac left Brenac."
    )
    assert reasons(result) == {"Odile Varnac": "model-failed", "Brenac": "model-failed"}
    assert not result.complete


def test_short_glosses_and_their_types(home):
    glosses = {"Brenac": ["France"], "UMRF": ["Union of Rural Doctors"], "Varnac": ["painter"]}
    agent = explicitator(home, ScriptedModel(glosses=glosses), length="short")
    result = agent.text("The UMRF met Varnac. They went to Brenac.")
    assert result.text == (
        "The UMRF (Union of Rural Doctors) met the painter Varnac. They went to Brenac, France."
    )
    assert [edit.type for edit in result.edits] == ["ENT-ACR", "ENT-HYP", "ENT-SPEC"]
    assert agent.text(result.text).edits == []


def test_long_glosses_are_numbered_footnotes_of_whole_sentences(home):
    agent = explicitator(home, length="long")
    result = agent.text("As noted[1], Odile Varnac's boat sank in the Vourze.")
    assert result.text == "As noted[1], Odile Varnac's[2] boat sank in the Vourze[3]."
    assert result.notes == [
        "[2] Odile Varnac was a French painter. She painted harbours.",
        "[3] Vourze: river in eastern France.",
    ]
    assert result.edits[0].evidence[0].url == "https://en.wikipedia.org/wiki/Odile_Varnac"
    assert agent.text("\n".join([result.text, "", *result.notes])).edits == []


@pytest.mark.parametrize("batch_size", [1, 64])
def test_a_document_explains_an_entity_once(home, batch_size):
    rows = [
        {"doc": "a", "translation": "The Brenac tram network is old. Odile Varnac hated it."},
        {"doc": "b", "translation": "Varnac left. So did Odile Varnac."},
        {"doc": "a", "translation": "Varnac left Brenac."},
        {"translation": "Varnac left."},
    ]
    results = explicitator(home, batch_size=batch_size).run(rows)
    assert [[edit.entity for edit in result.edits] for result in results] == [
        ["Q901"],
        ["Q901"],
        ["Q903"],
        ["Q901"],
    ]
    assert reasons(results[2]) == {"Varnac": "repeat"}


def test_a_segment_limits_ranges_length_and_placement(home):
    def run(**limits):
        segment = Segment("I met Odile Varnac.", source_locale=FRENCH, **limits)
        return explicitator(home).run([segment])[0]

    assert reasons(run(protected=(Span(8, 9),))) == {"Odile Varnac": "protected"}
    assert run(budget=20).text == "I met the French painter Odile Varnac."
    assert reasons(run(budget=3)) == {"Odile Varnac": "over-budget"}
    assert run(placements=frozenset({Placement.FOOTNOTE})).text == "I met Odile Varnac[1]."
    assert reasons(run(placements=frozenset())) == {"Odile Varnac": "no-place"}


def test_the_source_spelling_is_a_second_key(home):
    result = explicitator(home, ScriptedModel({"Brenack": "city in France"})).text(
        "They moved to Brenack.", source="Ils vont à Brenacum."
    )
    assert result.text == "They moved to Brenack, a city in France."


def test_a_word_that_the_translator_added_counts_as_an_explanation(home):
    agent = explicitator(home)
    result = agent.text("They hired virtuoso Varnac.", source="Ils ont engagé Varnac.")
    assert reasons(result) == {"Varnac": "already-explained"}


def test_the_gazetteer_needs_no_pack_and_serves_other_languages(home):
    model = ScriptedModel({"Pitesti": "city in Romania"}, {"Pitesti": ["Rumänien"]})
    agent = explicitator(home, model, [], source_locale="ro")
    assert agent.text("He left Pitesti.").text == "He left Pitesti, a city in Romania."
    assert (
        agent.text("Er wohnt in Pitesti.", audience="de-DE").text
        == "Er wohnt in Pitesti (Rumänien)."
    )


def test_english_evidence_never_reaches_a_german_text(home):
    result = explicitator(home).text("Er traf Odile Varnac.", audience="de-DE")
    assert reasons(result) == {"Odile Varnac": "no-evidence"}


def test_the_glossary_beats_everything(home):
    glossary = home / "glossary.csv"
    glossary.write_text(
        "Term;Rule;Gloss;Audience\nVarnac;never;;\nZenith Falls;always;;\n"
        "Paris;;not the Texan one;\n"
        "bac;;final exam;en\nbac;;A levels;en-GB\n"
    )
    model = ScriptedModel(glosses={"Zenith Falls": ["town in Ohio"]})
    agent = explicitator(home, model, glossary=glossary)
    result = agent.text("Varnac sat the bac in Paris, far from Zenith Falls.")
    assert result.text == (
        "Varnac sat the bac (final exam) in Paris (not the Texan one), "
        "far from Zenith Falls, a town in Ohio."
    )
    assert reasons(result) == {"Varnac": "glossary"}
    assert result.edits[0].evidence[0].source == "glossary"
    assert agent.text(result.text).edits == []
    assert agent.text("the bac", audience="en-GB").text == "the bac (A levels)"


def search(name):
    return {"tool": "search_wikidata", "arguments": {"name": name}}


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("Société Nationale des Chemins de Fer", "The SNCF, a French railway company, agreed."),
        ("La Vigie", "The SNCF agreed."),
    ],
)
def test_the_model_may_search_for_a_form_of_the_name(home, query, text):
    company = entity("Q911", "Société Nationale des Chemins de Fer", "French railway company")
    model = ScriptedModel({"SNCF": "French railway company"}, calls=[search(query)])
    result = explicitator(home, model, [*ENTITIES, company]).text("The SNCF agreed.")
    assert result.text == text
    assert any(
        step.stage == "investigate"
        and query in json.loads(step.detail.rpartition(": ")[0])["arguments"]["name"]
        for step in result.trace
    )


def test_no_tool_steps_means_no_tool_calls(home):
    model = ScriptedModel()
    assert reasons(explicitator(home, model, tool_steps=0).text("The SNCF agreed.")) == {
        "SNCF": "not-found"
    }
    assert model.requests == []


def test_a_long_paragraph_reaches_the_model_in_excerpts(home):
    model = ScriptedModel()
    text = "and so on " * 20_000 + "until we met Varnac and so on."
    result = explicitator(home, model).text(text)
    assert result.edits[0].start == text.index("Varnac")
    assert len(model.requests[0].prompt[-1].content) < 300


def test_async_rows_are_one_document(home):
    rows = [{"doc": "a", "translation": "Varnac left."}] * 2
    assert [len(result.edits) for result in asyncio.run(explicitator(home).arun(rows))] == [1, 0]


def test_a_source_alone_is_translated_first(home):
    model = ScriptedModel()
    model.reply = lambda request: model.answer(request) if request.schema else "Varnac left."
    result = explicitator(home, model).text(source="Varnac est partie.")
    assert (result.translation, result.text) == ("Varnac left.", "The French painter Varnac left.")
    model.reply = lambda request: Reply("Varnac", "length")
    assert not explicitator(home, model).text(source="Varnac est partie.").complete


def test_plain_reports_its_rewrite_as_a_diff(home):
    model = ScriptedModel(reply=lambda _: "<think>hm</think>\nWe forded the Vourze river.")
    result = explicitator(home, model, system="plain").text(" We crossed the Vourze.\n")
    assert result.text == " We forded the Vourze river.\n"
    assert [(edit.text, edit.style) for edit in result.edits] == [
        ("forded", "replace"),
        (" river", "add"),
    ]


def test_plain_splits_what_is_too_long_for_one_request(home):
    model = ScriptedModel(reply=lambda request: request.prompt[-1].content)
    text = "It rained. " * 500 + "word " * 500
    assert explicitator(home, model, system="plain").text(text).text == text
    assert max(len(request.prompt[-1].content) for request in model.requests) <= 1000


def test_concurrent_async_calls_get_their_own_results(home):
    agent = explicitator(home)
    texts = [f"On day {n} we met Varnac." for n in range(100, 108)]

    async def ask():
        return await asyncio.gather(*map(agent.atext, texts))

    assert [result.text for result in asyncio.run(ask())] == [
        text.replace("Varnac", "the French painter Varnac") for text in texts
    ]


def test_tracing_stays_off_whatever_the_environment_says(home, monkeypatch):
    from langsmith.utils import get_env_var, tracing_is_enabled

    for name in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2", "LANGCHAIN_TRACING"):
        monkeypatch.setenv(name, "true")
    monkeypatch.setenv("LANGSMITH_ENDPOINT", "http://127.0.0.1:1")
    get_env_var.cache_clear()
    model, seen = ScriptedModel(), []
    model.reply = lambda request: seen.append(tracing_is_enabled()) or model.answer(request)
    explicitator(home, model).text("Varnac left.")
    assert (tracing_is_enabled(), seen) == (True, [False])
    monkeypatch.undo()
    get_env_var.cache_clear()


def test_an_adverb_that_opens_a_sentence_is_no_first_name(home):
    assert (
        explicitator(home).text("Later Varnac left.").text
        == "Later Varnac, a French painter, left."
    )


def test_ordinary_words_are_not_taken_for_the_film_of_that_title(home):
    film = entity("Q1", "Brackish Pond", "French film")
    result = explicitator(home, ScriptedModel({"Brackish Pond": "song"}), [film])
    assert reasons(result.text("He sang Brackish Pond.")) == {"Brackish Pond": "unsure"}


@pytest.mark.parametrize("system", ["agent", "rules"])
def test_an_office_that_ended_lately_is_a_former_one(home, system):
    mayor = entity("Q1", "Otto Quorvath", "Mayor of Brenac, France (1995-2001)", claims=PERSON)
    model = ScriptedModel({"Otto Quorvath": "mayor of Brenac"})
    result = explicitator(home, model, [mayor], system=system).text("We met Otto Quorvath.")
    assert "former" in result.text


@pytest.mark.parametrize(("reply", "text"), [("Who came?", "Who came?"), ("Nobody came.", "")])
def test_an_answer_to_the_source_is_not_taken_for_its_translation(home, reply, text):
    model = ScriptedModel(reply=lambda request: reply)
    result = explicitator(home, model).text(source="Qui est venu ?")
    assert (result.text, bool(result.error)) == (text, not text)
    assert model.requests[0].prompt[-1].content == "Translate into English:\nQui est venu ?"
