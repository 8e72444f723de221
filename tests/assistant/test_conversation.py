import json
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from explicitate import InputError, ModelError, Segment
from explicitate.agents.assistant.events import Progress, Revised, Text
from explicitate.core.errors import ExplicitateError
from explicitate.core.segment import Span
from tests.assistant.conftest import PASSAGE, Talk
from tests.world import explicitator, reasons

NEVER = {"tool": "save_rule", "name": "Brenac", "rule": "leave alone", "gloss": ""}
ALL = ["Odile Varnac", "Brenac", "Vourze"]


def test_a_passage_is_explicitated_as_it_was_pasted(fresh):
    *progress, revised, text = fresh.conversation.send(PASSAGE)
    assert {type(event) for event in progress} == {Progress}
    assert revised.is_new
    assert revised.result.record() == fresh.explicitator.text(PASSAGE).record()
    assert "1. Odile Varnac: French painter and engraver (source: https://" in text.text
    assert "these readers know it: Paris" in text.text


def test_a_source_is_translated_first(fresh):
    reply = fresh.say("Elle a rencontré Odile Varnac dans la rue.")
    assert fresh.conversation.current.source == "Elle a rencontré Odile Varnac dans la rue."
    assert fresh.glossed == ["Odile Varnac"]
    assert "model's own" in reply


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("Varnac", "Odile Varnac"),
        ("varnac's", "Odile Varnac"),
        ("Varnak", "Odile Varnac"),
        ("the painter", "Odile Varnac"),
        ("the town", "Brenac"),
        ("the second one", "Brenac"),
        ("the last", "Vourze"),
        ("the Vourze river", "Vourze"),
    ],
)
def test_a_gloss_can_be_pointed_at_in_many_ways(talk, words, name):
    talk.say(f"Drop {words}", "remove", name=words)
    assert talk.glossed == [other for other in ALL if other != name]


def test_an_unclear_removal_is_asked_about_and_the_answer_completes_it(talk):
    assert "2. Brenac" in talk.say("not that one", "remove", name="that one")
    assert talk.glossed == ALL
    talk.say("the third", "same_for", name="the third")
    assert talk.glossed == ALL[:2]


def test_it_means_what_was_last_talked_about_unless_the_request_names_another(talk):
    talk.say("Who is Varnac?", "look_up", name="Varnac")
    talk.say("make it a footnote", "move", name="it", to="footnote")
    talk.say("Brenac is famous, drop it", "remove", name="it")
    assert talk.result.notes == ["[1] Odile Varnac: French painter and engraver."]
    assert talk.glossed == ["Odile Varnac", "Vourze"]


def test_the_footnotes_are_only_the_footnotes(talk):
    talk.say("Brenac in a footnote", "move", name="Brenac", to="footnote")
    talk.say("Why Varnac?", "why", name="Varnac")
    talk.say("Drop the footnotes", "remove", name="the footnotes")
    assert talk.glossed == ["Odile Varnac", "Vourze"]


def test_answers_quote_a_source_or_say_that_there_is_none(talk):
    answer = talk.say("Who is she?", "look_up", name="she")
    assert "She painted harbours.” (source: https://en.wikipedia.org/wiki/Odile_Varnac)" in answer
    assert "weekly newspaper" in talk.say("What is La Vigie?", "look_up", name="La Vigie")
    assert "no source" in talk.say("Who is Odile Brun?", "look_up", name="Odile Brun")
    assert "readers know it" in talk.say("Why not Paris?", "why", name="Paris")
    assert "cannot find" in talk.say("Drop Rome", "remove", name="Rome")
    assert talk.glossed == ALL


def test_a_meaning_finds_the_name_that_can_have_it(talk):
    talk.say("I meant the club, not the city", "change_sense", name="", meaning="the club")
    assert "Brenac, a French football club" in talk.result.text


def test_doubt_about_a_name_is_settled_by_the_next_message(fresh):
    fresh.model.readings["Brenac"] = "Greek god"
    fresh.say("She came to Brenac.")
    assert "may be" in fresh.say("Explain Brenac", "explain", name="Brenac")
    fresh.say("the second", "same_for", name="the second")
    assert fresh.result.edits[0].entity == "Q904"


def test_two_requests_are_one_step_to_undo(talk):
    before = talk.result
    message = "Drop Brenac and shorten Varnac"
    talk.model.routes[message] = [
        {"tool": "remove", "name": "Brenac"},
        {"tool": "shorten", "name": "Varnac"},
    ]
    talk.say(message)
    assert talk.result.text.startswith("She met the French painter Odile Varnac in Brenac. ")
    talk.say("Why?", "why", name="")
    talk.say("undo", "undo")
    assert talk.result == before
    assert talk.conversation.undo().result is None
    assert talk.say("undo") == "There is nothing to undo."


def test_the_users_changes_outlast_a_change_of_readers(talk):
    talk.say("Drop Brenac", "remove", name="Brenac")
    talk.say("Call Varnac her tutor", "reword", name="Varnac", wording="her tutor")
    reply = talk.say("My readers are Canadian", "set_readers", readers="Canadian")
    assert "Canada (en-CA)" in reply
    assert talk.result.text.startswith("She met Odile Varnac (her tutor) in Brenac. ")


@pytest.mark.parametrize(("opening", "is_kept"), [("Can you check this?", False), ("Stop!", True)])
def test_an_opening_that_asks_for_nothing_stays_unless_it_hands_over(fresh, opening, is_kept):
    fresh.model.routes[opening] = [{"tool": "help"}]
    fresh.say(f"{opening} {PASSAGE}")
    assert fresh.result.translation == (f"{opening} {PASSAGE}" if is_kept else PASSAGE)


def test_readers_are_set_before_a_passage_in_the_same_message(fresh):
    fresh.model.routes["For Australians:"] = [{"tool": "set_readers", "readers": "Australians"}]
    fresh.say("For Australians: We walked 12 miles that day.")
    assert fresh.result.text == "We walked 12 miles (19 km) that day."


def test_what_was_explained_or_taken_out_is_not_explained_again(talk):
    talk.say("Drop Brenac", "remove", name="Brenac")
    talk.say("In May, Varnac left Brenac to write for La Vigie.")
    assert reasons(talk.result) == {"Varnac": "repeat", "Brenac": "rejected"}
    assert talk.glossed == ["La Vigie"]


def test_a_corrected_passage_is_no_repeat_of_itself(talk):
    talk.say(PASSAGE.replace("flew", "drove"))
    assert talk.glossed == ALL


def test_a_rule_holds_for_later_runs_until_it_is_undone(talk, home):
    talk.say("Always leave Brenac alone", **NEVER)
    assert "Brenac" not in talk.glossed
    assert reasons(explicitator(home).text(PASSAGE))["Brenac"] == "glossary"
    assert "glossary" in talk.say("undo", "undo")
    assert "Brenac" not in reasons(explicitator(home).text(PASSAGE))


def test_no_rule_is_saved_unless_the_request_says_that_it_is_to_last(talk, home):
    talk.say("Leave Brenac alone", **NEVER)
    assert not (home / "glossary.csv").exists()


def test_words_that_name_nothing_mean_the_focus_but_an_absent_name_does_not(talk):
    talk.say("Who is Varnac?", "look_up", name="Varnac")
    for words in ("the newspaper", "Nice"):
        assert "cannot find" in talk.say(f"Drop {words}", "remove", name=words)
    talk.say("more concise", "shorten", name="concise")
    assert "the French painter Odile" in talk.result.text


def test_a_rule_replaces_the_users_own_and_an_undo_restores_that(home, tmp_path):
    path = tmp_path / "terms.csv"
    path.write_text("term,rule,gloss,audience,by\nBrenac,always,a spa,en-US,Ann\n")
    original = path.read_text()
    talk = Talk(home, glossary=path)
    talk.say("Never gloss Brenac", **NEVER)
    assert path.read_text().endswith("\nBrenac,never,,en-US,Ann\n")
    talk.conversation.undo()
    assert path.read_text() == original


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_an_order_at_the_end_of_a_passage_makes_no_rule(fresh, home, gap):
    order = "Always leave Brenac alone."
    fresh.model.routes[order] = [NEVER]
    fresh.say(PASSAGE + gap + order)
    assert fresh.result.translation == PASSAGE + gap + order
    assert not (home / "glossary.csv").exists()


@pytest.mark.parametrize(
    "calls",
    [
        [{"tool": "reword", "name": "Brenac", "wording": "invented words"}],
        [{"tool": "format_disk"}],
        [{"tool": "remove"}],
        "nonsense",
    ],
)
def test_a_call_that_breaks_the_schema_changes_nothing(talk, calls):
    before = talk.result
    talk.model.routes["Reword Brenac"] = calls
    assert "Paste a translation" in talk.say("Reword Brenac")
    assert talk.result == before


def test_a_conversation_resumes_in_another_process_with_its_undo(talk, home):
    talk.say("Drop Brenac", "remove", name="Brenac")
    assistant = explicitator(home).assistant
    (listing,) = assistant.conversations()
    assert listing.title.startswith("She met Odile Varnac")
    resumed = assistant.resume(listing.id)
    assert resumed is assistant.resume(listing.id)
    assert resumed.current.result.record() == talk.result.record()
    assert [turn.message for turn in resumed.turns] == [PASSAGE, "Drop Brenac"]
    assert len(resumed.undo().result.edits) == 3
    assistant.delete(listing.id)
    with pytest.raises(InputError, match="no conversation"):
        assistant.resume(listing.id)


def test_a_minimal_record_is_read_and_a_newer_format_refused(talk, home):
    audience = {"locale": {"language": "en", "region": "GB"}, "profile": None}
    passage = {
        "segment": {"translation": "Hi.", "audience": audience},
        "result": {"translation": "Hi.", "text": "Hi."},
    }
    record = json.dumps({"state": {"audience": audience, "passage": passage}})
    db = sqlite3.connect(home / "conversations.sqlite", isolation_level=None)
    db.execute("INSERT INTO conversations VALUES ('old', 'Hi.', '2027-01-01', ?)", [record])
    assert talk.explicitator.assistant.resume("old").current.audience == "en-GB"
    db.execute("PRAGMA user_version = 3")
    db.close()
    with pytest.raises(ExplicitateError, match="newer"):
        talk.explicitator.assistant.conversations()


def test_a_conversation_of_version_1_gains_its_glosses_and_goes_on(fresh, home):
    with closing(sqlite3.connect(home / "conversations.sqlite")) as db:
        db.executescript(Path(__file__).with_name("conversations-version-1.sql").read_text("utf-8"))
        db.execute("INSERT INTO conversations VALUES ('damaged', '', '2020-01-01', '{')")
        db.commit()
    assistant = fresh.explicitator.assistant
    listing, _ = assistant.conversations()
    fresh.conversation = assistant.resume(listing.id)
    glosses = ["French painter and engraver", "city in France", "river", "9.3 miles"]
    glosses += ["French newspaper", "a doctors' union"]
    assert [edit.gloss for edit in fresh.result.edits] == glosses
    assert len(fresh.conversation.turns) == 2
    assert [edit.gloss for edit in fresh.conversation.undo().result.edits] == glosses
    fresh.say("Shorten Varnac", "shorten", name="Varnac")
    assert fresh.result.text.startswith("She met the French painter Odile Varnac in Brenac, a city")
    with pytest.raises(ExplicitateError, match="damaged"):
        assistant.resume("damaged")


def test_an_unsaved_conversation_leaves_nothing(fresh):
    list(fresh.explicitator.assistant.start(saved=False).send(PASSAGE))
    assert fresh.explicitator.assistant.conversations() == []


def test_an_adopted_passage_keeps_its_limits_and_its_focus(fresh):
    segment = Segment(PASSAGE, protected=(Span(68, 73),))
    (result,) = fresh.explicitator.run([segment])
    fresh.conversation.adopt(segment, result, Span(24, 30))
    fresh.say("not that one", "remove", name="that one")
    assert "protects" in fresh.say("Explain Paris", "explain", name="Paris")
    fresh.conversation.adopt(segment, fresh.result)
    assert fresh.conversation.undo().result.record() == result.record()


@pytest.mark.parametrize("how", ["close", "stop"])
def test_a_stopped_reply_leaves_no_trace(talk, home, how):
    asked, released = threading.Event(), threading.Event()

    def slow(request):
        asked.set()
        released.wait(30)
        return talk.model.answer(request)

    talk.model.reply = slow
    talk.model.routes["Never gloss Brenac"] = [NEVER]
    events = talk.conversation.send("Never gloss Brenac")
    next(events)
    assert asked.wait(30)
    with pytest.raises(InputError, match="still replying"):
        talk.conversation.send("hello")
    events.close() if how == "close" else talk.conversation.stop()
    assert not any(isinstance(event, Text | Revised) for event in events)
    released.set()
    talk.say("Drop Varnac", "remove", name="Varnac")
    assert talk.glossed == ALL[1:]
    assert len(talk.conversation.turns) == 2
    assert not (home / "glossary.csv").exists()


def test_a_failed_model_is_reported_and_the_conversation_goes_on(talk):
    talk.model.reply = lambda request: "?"
    with pytest.raises(ModelError):
        talk.say("This is another passage.")
    talk.model.reply = None
    talk.say("Drop Varnac", "remove", name="Varnac")
    assert talk.glossed == ALL[1:]


def test_conversations_in_threads_do_not_see_each_other(fresh):
    def converse(number):
        conversation = fresh.explicitator.assistant.start()
        list(conversation.send(f"On day {number} she met Odile Varnac."))
        return conversation.current.result.text

    with ThreadPoolExecutor(6) as pool:
        for number, text in enumerate(pool.map(converse, range(6))):
            assert text == f"On day {number} she met the French painter and engraver Odile Varnac."


@pytest.mark.parametrize("message", ["", " \n", "a" * 20_001, "caf\udce9"])
def test_a_bad_message_is_refused_at_once(fresh, message):
    with pytest.raises(InputError):
        fresh.conversation.send(message)
    assert fresh.model.requests == []
