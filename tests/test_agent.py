import asyncio

import pytest

from explicitate import Locale, Segment, Span
from explicitate.core.taxonomy import Placement
from explicitate.llm.protocol import Reply
from tests.world import TERSE, ScriptedModel, entity, explicitator, reasons

FRENCH = Locale("fr")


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
        "gloss": "river",
        "confidence": 0.96,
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
        ("They live in Zenith Falls.", "Zenith Falls", "familiar"),
        ("He met the painter Varnac.", "Varnac", "already-explained"),
        ("We met Varnac (a friend) there.", "Varnac", "already-explained"),
        ("We met Varnac's[1] son.", "Varnac", "already-explained"),
        ("We saw the Vourze (river at Brenac).", "Brenac", "inside-gloss"),
        ("Picard, a poet from Brenac, came.", "Brenac", "inside-gloss"),
        ("Picard — a poet from Brenac — came.", "Brenac", "inside-gloss"),
        ("The Brenac tram network is old.", "Brenac", "no-place"),
        ("It is Brenac-based.", "Brenac", "no-place"),
        ("See https://example.org/Brenac now.", "Brenac", "no-place"),
    ],
)
def test_a_name_left_alone_has_its_reason_and_costs_no_model_call(home, text, name, reason):
    model = ScriptedModel()
    result = explicitator(home, model).text(text)
    assert (result.text, reasons(result)[name]) == (text, reason)
    assert not any(f'"{name}"' in request.prompt[-1].content for request in model.requests)


@pytest.mark.parametrize(
    ("name", "reason"), [("Quorvath", "not-found"), ("Ormesse", "no-evidence")]
)
def test_what_needs_a_gloss_and_has_no_source_is_reported_with_its_need(home, name, reason):
    result = explicitator(home).text(f"He met {name} in Paris.")
    assert result.edits == []
    assert [(skip.reason, skip.need) for skip in result.skipped] == [
        (reason, 0.9),
        ("familiar", 0.01),
    ]


@pytest.mark.parametrize(
    "text", ['She read "Nights in Brenac" twice.', "He met Varnac the Younger."]
)
def test_a_name_within_a_longer_one_is_left_alone(home, text):
    assert explicitator(home).text(text).edits == []


@pytest.mark.parametrize(
    "text", ["", "  \n", "It rained all day.", "!!!", "\u200b\x00", "雨が降った。"]
)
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


@pytest.mark.parametrize("reading", ["French footballer", "Belgian painter", "town in France"])
def test_a_namesake_is_not_glossed(home, reading):
    result = explicitator(home, ScriptedModel({"Varnac": reading})).text("He met Varnac.")
    assert reasons(result) == {"Varnac": "unsure"}


def test_an_entry_about_a_name_is_no_sense_of_it(home):
    entities = [
        entity("Q916", "Quorvath", claims={"P31": ["Q917"]}),
        entity("Q917", "male given name"),
    ]
    assert reasons(explicitator(home, entities=entities).text("Quorvath left.")) == {
        "Quorvath": "not-found"
    }


@pytest.mark.parametrize(
    ("wording", "gloss"),
    [("French engraver", "French engraver"), ("Belgian sculptor", "French painter and engraver")],
)
def test_the_models_wording_if_the_evidence_bears_it_out_or_else_the_evidence(home, wording, gloss):
    model = ScriptedModel(glosses={"Odile Varnac": wording})
    result = explicitator(home, model).text("I met Odile Varnac.")
    assert result.text == f"I met the {gloss} Odile Varnac."


@pytest.mark.parametrize("reply", ["Sure! Here you go.", '{"is": 3}', Reply("", "overflow")])
def test_a_bad_reply_is_never_text_and_fails_what_depends_on_it(home, reply):
    model = ScriptedModel(reply=lambda _: reply)
    result = explicitator(home, model, TERSE).text("Odile Varnac left Quorvath.")
    assert (result.edits, result.complete) == ([], False)
    assert reasons(result) == {"Odile Varnac": "model-failed", "Quorvath": "model-failed"}


def test_short_glosses_and_their_types(home):
    glosses = {"UMRF": "Union of Rural Doctors", "Varnac": "painter"}
    agent = explicitator(home, ScriptedModel(glosses=glosses), length="short")
    result = agent.text("The UMRF met Varnac.")
    assert result.text == "The UMRF (Union of Rural Doctors) met the painter Varnac."
    assert [edit.type for edit in result.edits] == ["ENT-ACR", "ENT-HYP"]
    assert agent.text(result.text).edits == []


def test_a_short_gloss_may_just_say_where_a_town_is(home):
    agent = explicitator(home, ScriptedModel(glosses={"Brenac": "France"}), length="short")
    (edit,) = agent.text("They went to Brenac.").edits
    assert (edit.text, edit.type) == ("Brenac, France", "ENT-SPEC")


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


def test_the_gazetteer_needs_no_pack(home):
    model = ScriptedModel({"Pitesti": "city in Romania"})
    agent = explicitator(home, model, [], source_locale="ro")
    assert agent.text("He left Pitesti.").text == "He left Pitesti, a city in Romania."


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
    model = ScriptedModel({"Zenith Falls": "town"})
    agent = explicitator(home, model, glossary=glossary)
    result = agent.text("Varnac sat the bac in Paris, far from Zenith Falls.")
    assert result.text == (
        "Varnac sat the bac (final exam) in Paris (not the Texan one), "
        "far from Zenith Falls (town in Ohio, United States)."
    )
    assert reasons(result) == {"Varnac": "glossary"}
    assert result.edits[0].evidence[0].source == "glossary"
    assert agent.text(result.text).edits == []
    assert agent.text("the bac", audience="en-GB").text == "the bac (A levels)"


def test_a_long_paragraph_reaches_the_model_in_excerpts(home):
    model = ScriptedModel()
    text = "and so on " * 1_000 + "until we met Varnac and so on."
    result = explicitator(home, model).text(text)
    assert result.edits[0].start == text.index("Varnac")
    assert len(model.requests[0].prompt[-1].content) < 1_200


def test_async_rows_are_one_document(home):
    rows = [{"doc": "a", "translation": "Varnac left."}] * 2
    assert [len(result.edits) for result in asyncio.run(explicitator(home).arun(rows))] == [1, 0]


def test_a_source_alone_is_translated_first(home):
    model = ScriptedModel()
    model.reply = lambda request: model.answer(request) if request.schema else "Varnac left."
    result = explicitator(home, model, TERSE).text(source="Varnac est partie.")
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
    agent = explicitator(home, entities=TERSE)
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
    assert (tracing_is_enabled(), set(seen)) == (True, {False})
    monkeypatch.undo()
    get_env_var.cache_clear()


def test_ordinary_words_are_not_taken_for_the_film_of_that_title(home):
    film = entity("Q1", "Brackish Pond", "French film")
    result = explicitator(home, ScriptedModel({"Brackish Pond": "song"}), [film])
    assert reasons(result.text("He sang Brackish Pond.")) == {"Brackish Pond": "unsure"}


@pytest.mark.parametrize(("reply", "text"), [("Who came?", "Who came?"), ("Nobody came.", "")])
def test_an_answer_to_the_source_is_not_taken_for_its_translation(home, reply, text):
    model = ScriptedModel(reply=lambda request: reply)
    result = explicitator(home, model).text(source="Qui est venu ?")
    assert (result.text, bool(result.error)) == (text, not text)
    assert model.requests[0].prompt[-1].content == "Translate into English:\nQui est venu ?"
