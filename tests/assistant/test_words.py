"""Reading a message: its parts, its languages and its readers."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explicitate import prompts
from explicitate.agents.assistant import answers, readers, routing
from explicitate.agents.assistant.pasting import pasted
from explicitate.agents.assistant.splitting import split
from explicitate.agents.assistant.state import Record, State
from explicitate.agents.assistant.tools import Tools
from explicitate.agents.assistant.workspace import Workspace
from explicitate.core.locale import Audience, Locale
from explicitate.core.taxonomy import SkipReason
from tests.assistant.conftest import Listener
from tests.world import ScriptedModel, explicitator

AMERICANS = Audience.parse("en-US")
ENGLISH, FRENCH = "She has lived in Brenac for years.", "Elle habite à Brenac depuis des années."


@pytest.mark.parametrize(
    ("message", "asked", "passage"),
    [
        (f"Check this: {ENGLISH}", "Check this:", ENGLISH),
        (f"Check this\n\n{ENGLISH}\nShe likes it.", "Check this", f"{ENGLISH}\nShe likes it."),
        (f"Hi. Check this. {ENGLISH}", "Hi. Check this.", ENGLISH),
        (f'Check "{ENGLISH}" for Kenyans', "Check for Kenyans", ENGLISH),
        (f"{ENGLISH}\nFor Kenyans.", "For Kenyans.", ENGLISH),
        (f"{ENGLISH}\nReaders: Kenyans", "Readers: Kenyans", ENGLISH),
        (f"“{ENGLISH}”", "", ENGLISH),
        (f"Note: {ENGLISH}", "", f"Note: {ENGLISH}"),
        (f'"{ENGLISH}" he said.', "", f'"{ENGLISH}" he said.'),
        (f"Check this:\nSource: {FRENCH}", "Check this:", f"Source: {FRENCH}"),
        ("Call it: a spa town", "Call it: a spa town", ""),
    ],
)
def test_a_passage_is_cut_out_of_its_message(message, asked, passage):
    model = Listener()
    model.routes[asked] = []
    parts = split(message, model)
    assert (parts.request, parts.passage) == (asked, passage)


@pytest.mark.parametrize(
    ("message", "is_passage"),
    [
        ("The hall was built under Odile Varnac.", True),
        ("The original was written in French.", False),
        ("I wanted the Brenac gloss removed.", False),
    ],
)
def test_a_tale_is_a_passage_even_if_the_model_says_otherwise(message, is_passage):
    model = Listener()
    model.routes[message] = []
    assert bool(split(message, model).passage) is is_passage


def test_words_that_present_a_passage_are_no_part_of_it():
    assert split(f"Here is page 4: {ENGLISH}", Listener()).passage == ENGLISH


@given(st.text(' \n.:"aB?', min_size=1).map(str.strip).filter(bool), st.randoms())
def test_splitting_loses_no_letter_however_the_parts_are_labelled(message, random):
    def label(request):
        size = request.schema["properties"]["parts"]["maxItems"]
        return json.dumps({"parts": random.choices(["request", "text"], k=size)})

    parts = split(message, ScriptedModel(reply=label))
    assert parts.passage in message
    assert list(filter(str.isalpha, "".join(parts))) == list(filter(str.isalpha, message))


@pytest.mark.parametrize(
    ("text", "source", "translation", "origin"),
    [
        (ENGLISH, "", ENGLISH, None),
        ("Jean Varnac de la Vourze wrote Les Champs.", "", None, None),
        ("Mayor Visits Brenac Harbour", "", None, None),
        ("Pierogi, bigos and żurek were served.", "", None, None),
        (FRENCH, FRENCH, "", "fr"),
        ("Mieszka w Brenac od wielu lat.", None, "", "pl"),
        ("Она живёт там уже много лет.", None, "", "ru"),
        ("彼女は何年もそこに住んでいます。", None, "", "ja"),
        (f"{FRENCH}\n\n{ENGLISH}", FRENCH, ENGLISH, "fr"),
        (f"{ENGLISH}\n{FRENCH}", FRENCH, ENGLISH, "fr"),
        (f"translation: {ENGLISH}\nOriginal:\n{FRENCH}", FRENCH, ENGLISH, "fr"),
        (f"EN: {ENGLISH}\nFR: {FRENCH}", FRENCH, ENGLISH, "fr"),
        (f"Vive la vie\n{ENGLISH} {ENGLISH}", "", None, None),
    ],
)
def test_a_source_is_told_from_a_translation(text, source, translation, origin):
    segment = pasted(text, AMERICANS, None)
    assert segment.source == (text if source is None else source)
    assert segment.translation == (text if translation is None else translation)
    assert segment.source_locale == (origin and Locale(origin))


@pytest.mark.parametrize(
    ("phrase", "locale", "profile"),
    [
        ("Canadian", "en-CA", None),
        ("readers in the UK", "en-GB", None),
        ("uk readers", "en-GB", None),
        ("brits", "en-GB", None),
        ("New Zealanders", "en-NZ", None),
        ("South Africans", "en-ZA", None),
        ("people in Toronto", "en-CA", None),
        ("en_ie", "en-IE", None),
        ("Australian schoolchildren", "en-AU", "schoolchildren"),
        ("children in India", "en-IN", "children"),
        ("historians", "en-US", "historians"),
        ("Mexicans", "es-MX", None),
        ("Japanese", "en-JP", None),
        ("French-speaking Swiss", "fr-CH", None),
        ("French Canadians", "fr-CA", None),
    ],
)
def test_readers_are_understood_as_people_name_them(home, phrase, locale, profile):
    wish = readers.as_readers(phrase, explicitator(home).knowledge)
    found = readers.audience_for(wish, AMERICANS, keeps_language=False)
    assert found == Audience.parse(locale, profile)


@pytest.mark.parametrize(
    ("phrase", "wish"),
    [
        ("german", ("de", None)),
        ("Brazilian Portuguese", ("pt", "BR")),
        ("US English", ("en", "US")),
    ],
)
def test_a_language_may_come_with_its_country(home, phrase, wish):
    assert readers.as_language(phrase, explicitator(home).knowledge)[:2] == wish


def test_every_example_is_a_reply_that_the_router_accepts():
    tools = Tools(Workspace(Record(state=State(audience=AMERICANS)), None, print)).as_langchain()
    for example in prompts.examples("route"):
        model = ScriptedModel(reply=lambda request, answer=example["answer"]: json.dumps(answer))
        calls = routing.route(example["question"]["request"], tools, model)
        assert [{"tool": c.tool, **c.arguments} for c in calls] == example["answer"]["calls"]


def test_every_reason_to_skip_has_its_words():
    assert answers.LEFT_ALONE.keys() == set(SkipReason)
