"""What is made of a model's replies: their odds, which are cached, and which are translations."""

import hashlib
import json
import math
import sqlite3
from contextlib import closing

import pytest
from pydantic_core import to_json

from explicitate import ModelError
from explicitate.agents.evaluator.guesser import Guesser
from explicitate.core.locale import Audience, Locale
from explicitate.core.segment import Segment
from explicitate.llm.cache import CachedModel
from explicitate.llm.protocol import Message, Reply, Request, Token
from explicitate.llm.tool_calls import object_schema
from explicitate.tools.translate import translate
from explicitate.tools.vetting import is_plausible
from tests.detection.pairs import RIVER, detector
from tests.world import SHARED, ScriptedModel, explicitator, reasons, sure

CHAT = (Message("user", "Hi"),)
PROSE = Request(CHAT, 9)
CHOICE = Request(CHAT, 9, object_schema(entry={"enum": ["A", "none"]}), alternatives=2)
GOOD = sure('{"entry": "A"}')
SOURCE = "Le conseil a voté hier la fermeture du vieux pont, malgré les protestations."
ENGLISH = "The council voted yesterday to close the old bridge, despite the protests."


def token(text, probability, **others):
    weighed = {text: probability, **others}
    return Token(text, math.log(probability), tuple((t, math.log(p)) for t, p in weighed.items()))


def test_odds_survive_tokens_that_lost_their_spaces():
    before = [
        Token(text, 0) for text in ('{"', "is", '":', '"', "a", "b", '",', '"', "known", '":')
    ]
    reply = Reply('{"is": "a b", "known": true}', tokens=(*before, token("true", 0.6, false=0.4)))
    odds = reply.probabilities("known", ["true", "false"])
    assert odds == pytest.approx({"true": 0.6, "false": 0.4})


@pytest.mark.parametrize(
    ("chosen", "odds"),
    [(Token("A", math.log(0.6)), 0.6), (token("A", 0.1, The=0.5), 0.5), (Token("A", 0), 1)],
)
def test_an_option_that_was_not_reported_is_not_ruled_out(chosen, odds):
    reply = Reply('{"entry":"A"}', tokens=(Token('{"entry":"', 0), chosen, Token('"}', 0)))
    assert reply.probabilities("entry", ["A", "none"])["A"] == pytest.approx(odds)


def test_unknown_confidence_passes_no_bar(home):
    def without_odds(**answer):
        return ScriptedModel(reply=lambda _: Reply(json.dumps(answer)))

    texts = ["Ada Quorvath beat Otto Zenk.", "He asked for a recount."]
    agent = explicitator(home, without_odds(means="B"), types="CLEAR")
    result = agent.run([{"translation": text, "doc": "a"} for text in texts])[-1]
    assert (result.edits, reasons(result)["He"]) == ([], "unsure")

    model = without_odds(idiom=True, source="le cafard", rendered="low", literal="the cockroach")
    agent = explicitator(home, model, types="LING-EXPL")
    assert agent.text("I feel low.", source="J'ai le cafard.").notes == []


def test_the_detector_trusts_an_answer_without_odds_less(home):
    text = '{"is": "institution"}'
    (certain,), (hedged,) = (
        detector(home, ScriptedModel(reply=lambda _, reply=reply: reply)).detect([RIVER])
        for reply in (sure(text), Reply(text))
    )
    assert hedged.error is None
    assert 0.5 < hedged.score < certain.score


@pytest.fixture
def cached(tmp_path):
    """A cache in front of a model that gives these replies in turn, and then no more."""

    def cached(*replies):
        remaining = list(replies)
        model = ScriptedModel(reply=lambda _: remaining.pop(0))
        return CachedModel(model, tmp_path / "replies.sqlite")

    return cached


def keep_as_0_3_0_did(path, request, reply):
    key = hashlib.sha256(to_json([ScriptedModel.name, request])).digest()
    with closing(sqlite3.connect(path / "replies.sqlite")) as db, db:
        db.execute("REPLACE INTO replies VALUES (?, ?)", [key, to_json(reply)])


@pytest.mark.parametrize(
    ("asked", "bad"),
    [
        (PROSE, Reply(" \n")),
        (PROSE, Reply("Good", "length")),
        (PROSE, Reply("", "overflow")),
        (PROSE, Reply([{"type": "text", "text": "Good day."}], "length")),
        (CHOICE, sure("Sure! It is A.")),
        (CHOICE, sure('{"entry": "B"}')),
        (CHOICE, sure("{}")),
        (CHOICE, Reply(GOOD.text)),
    ],
)
def test_an_unusable_reply_is_neither_kept_nor_replayed(cached, tmp_path, asked, bad):
    assert cached(bad).generate([asked]) == [bad]
    with closing(sqlite3.connect(tmp_path / "replies.sqlite")) as db:
        assert db.execute("SELECT * FROM replies").fetchall() == []
    keep_as_0_3_0_did(tmp_path, asked, bad)
    assert cached(GOOD).generate([asked]) == cached().generate([asked]) == [GOOD]


def test_usable_replies_of_0_3_0_are_still_found(cached, tmp_path):
    model, raw, cut = cached(), Request("It is", 1), Reply(" Paris", "length")
    keep_as_0_3_0_did(tmp_path, CHOICE, GOOD)
    keep_as_0_3_0_did(tmp_path, raw, cut)
    assert model.generate([CHOICE, raw]) == [GOOD, cut]


def test_a_guess_without_its_probability_is_not_replayed(cached):
    with pytest.raises(ModelError, match="no log-probabilities"):
        Guesser(cached(Reply(" Paris")), "en").guess(["This city"])
    assert Guesser(cached(sure(" Paris")), "en").guess(["This city"]) == [("Paris", 1)]


def translated(model, source=SOURCE, origin="fr", readers="en"):
    return translate([Segment("", Audience.parse(readers), source, Locale(origin))], model)[0]


@pytest.mark.parametrize(
    "reply",
    [
        f"Here you are:\n\n{ENGLISH}",
        f"English: {ENGLISH}",
        f"Sure! {ENGLISH}",
        f"{ENGLISH}\n\nNote that the bridge is old",
        f"{ENGLISH} (literally, the closure)",
        f"{ENGLISH} I hope this helps.",
        f"```{ENGLISH}```",
        f'"{ENGLISH}"',
        "I am sorry, but I cannot translate this text for you.",
        "xqzt vbnrw plkjh gfdsq mnbvc wrtpl zxcvq hjklm qwrtz",
        "the the the the the the the the the the the the",
        "4 8 15 16 23 42 4 8 15 16 23 42 @@ %%",
        ENGLISH.replace("old", "\ufffd\ufffd"),
        "Yes.",
        SOURCE,
    ],
)
def test_what_is_more_or_less_than_a_translation_is_refused(reply):
    assert translated(ScriptedModel(reply=lambda _: reply)) is None


@pytest.mark.parametrize("reply", [SOURCE, ENGLISH])
def test_a_language_without_a_word_list_is_told_by_its_script(reply):
    assert translated(ScriptedModel(reply=lambda _: reply), readers="ja") is None


@pytest.mark.parametrize(
    ("source", "origin", "readers", "text"),
    [
        (SOURCE, "fr", "en", ENGLISH),
        ("Attention : le pont (fermé) !", "fr", "en", "Warning: the bridge (closed)!"),
        ("Un pont.\nDeux ponts.", "fr", "en", "One bridge.\nTwo bridges."),
        (
            "议会昨天投票关闭旧桥。",
            "zh",
            "en",
            "The council voted yesterday to close the old bridge.",
        ),
        ("The old bridge is closed.", "en", "ja", "古い橋は閉鎖されています。"),
        ("Одиль Варнак", "ru", "en", "Odile Varnac"),
        ("1914", "fr", "en", "1914"),
    ],
)
def test_a_bare_translation_takes_one_request(source, origin, readers, text):
    model = ScriptedModel(reply=lambda _: text)
    assert (translated(model, source, origin, readers), len(model.requests)) == (text, 1)


@pytest.mark.parametrize(
    ("second", "text"),
    [(ENGLISH, ENGLISH), (SOURCE, None), (f"{ENGLISH}\nNote: formal.", None)],
)
def test_a_chatty_model_is_asked_again_for_json(second, text):
    def reply(request):
        return json.dumps({"translation": second}) if request.schema else f"Sure! {ENGLISH}"

    assert translated(ScriptedModel(reply=reply)) == text


def test_a_refused_translation_is_neither_kept_nor_replayed(cached, tmp_path):
    assert translated(cached(SOURCE, json.dumps({"translation": SOURCE}))) is None
    translated(spy := ScriptedModel(reply=lambda _: ENGLISH))
    keep_as_0_3_0_did(tmp_path, spy.requests[0], Reply(f"Sure! {ENGLISH}"))
    assert translated(cached(ENGLISH)) == translated(cached()) == ENGLISH


@pytest.mark.skipif(not (SHARED / "data/ntrex").is_dir(), reason="../shared/data/ntrex is absent")
@pytest.mark.parametrize(("origin", "code"), [("fr", "en"), ("pl", "en"), ("en", "de")])
def test_translators_own_work_is_plausible(origin, code):
    lines = (SHARED / "data/ntrex/news.jsonl").read_text("utf-8").splitlines()[-300:]
    rows = map(json.loads, lines)
    assert sum(is_plausible(row[origin], row[code], origin, code) for row in rows) >= 294
