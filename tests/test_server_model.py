import math
from dataclasses import replace
from itertools import count
from threading import Barrier, Event

import httpx
import pytest

from explicitate import ModelError, Settings
from explicitate.llm.lazy import LazyModel
from explicitate.llm.protocol import Continuation, Message, Request
from explicitate.llm.server import ServerModel
from tests.model_server import serving

CHAT = Request(
    (Message("system", "Be brief."), Message("user", "Hi")), 9, {"type": "object"}, alternatives=2
)
PROSE = Request(CHAT.prompt, 9)


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(ServerModel._send.retry, "sleep", lambda seconds: None)


def connect(url, **settings):
    return LazyModel(
        Settings.load(**{"base_url": url, "model": "llama", "cache": False} | settings)
    )


def chat_reply(content, **choice):
    return 200, {"choices": [{"message": {"content": content}, **choice}]}


def test_a_request_is_greedy_and_constrained_and_its_odds_come_back():
    top = [
        {"token": " true", "logprob": math.log(0.6)},
        {"token": " false", "logprob": math.log(0.2)},
    ]
    tokens = [
        {"token": '{"known":', "logprob": 0},
        {**top[0], "top_logprobs": top},
        {"token": "}", "logprob": 0},
    ]
    with serving(lambda *_: chat_reply('{"known": true}', logprobs={"content": tokens})) as (
        url,
        seen,
    ):
        (reply,) = connect(url, api_key="secret").generate([CHAT])
    path, headers, body = seen[0]
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", "Bearer secret")
    assert (body["temperature"], body["max_tokens"], body["top_logprobs"]) == (0, 9, 2)
    assert body["response_format"]["json_schema"]["schema"] == {"type": "object"}
    assert reply.probabilities("known", ["true", "false"]) == pytest.approx(
        {"true": 0.75, "false": 0.25}
    )


@pytest.mark.parametrize(
    "token",
    [
        None,
        {"logprob": 0},
        {"logprob": None, "top_logprobs": [{"token": "x", "logprob": -1}]},
    ],
)
def test_without_log_probabilities_the_odds_are_unknown(token):
    text = '{"entry": "A"}'
    logprobs = token and {"content": [{"token": text, **token}]}
    with serving(lambda *_: chat_reply(text, logprobs=logprobs)) as (url, _):
        (reply,) = connect(url).generate([CHAT])
    assert (reply.text, reply.probabilities("entry", ["A", "none"])) == (text, {})


def test_missing_log_probabilities_are_warned_of_once(caplog):
    with serving(lambda *_: chat_reply("{}")) as (url, _):
        connect(url).generate([CHAT, replace(CHAT, max_tokens=8)])
    assert ["gives no log-probabilities" in message for message in caplog.messages] == [True]


def test_content_may_be_a_list_of_parts():
    parts = [
        {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]},
        {"type": "text", "text": "Good "},
        {"type": "text", "text": "day."},
    ]
    with serving(lambda *_: chat_reply(parts)) as (url, _):
        assert connect(url, cache=True).generate([PROSE])[0].text == "Good day."


def test_a_filtered_reply_is_not_whole():
    with serving(lambda *_: chat_reply("Good", finish_reason="content_filter")) as (url, _):
        assert connect(url).generate([PROSE])[0].finish == "length"


def test_smollm3_is_kept_from_thinking_and_from_dating_its_prompt():
    with serving(lambda *_: chat_reply("")) as (url, seen):
        connect(url, model="HuggingFaceTB/SmolLM3-3B").generate([CHAT])
    assert seen[0][2]["messages"][0]["content"] == "Be brief. /no_think /system_override"


def test_requests_go_out_sorted_and_come_back_in_order():
    prompts = ["b 1", "a 2", "b 2", "a 1"]
    with serving(lambda _, body: (200, {"choices": [{"text": body["prompt"]}]})) as (url, seen):
        replies = connect(url, concurrency=1).generate([Request(prompt, 1) for prompt in prompts])
    assert [reply.text for reply in replies] == prompts
    assert [body["prompt"] for _, _, body in seen] == sorted(prompts)


def test_a_score_sums_the_continuations_tokens():
    logprobs = {
        "tokens": ["<s>", "It", " is", " Par", "is", "."],
        "token_logprobs": [None, -1, -2, -3, -4, -5],
    }
    with serving(lambda *_: (200, {"choices": [{"text": "", "logprobs": logprobs}]})) as (url, _):
        assert connect(url).score([Continuation("It is", " Paris")]) == [-7]


def test_a_passing_fault_is_retried():
    answers = iter([(503, "loading"), (429, "busy"), chat_reply("ok")])
    with serving(lambda *_: next(answers)) as (url, _):
        assert connect(url).generate([CHAT])[0].text == "ok"


def test_an_overflow_fails_only_its_request():
    with serving(lambda *_: (400, "This model's maximum context length is 9 tokens")) as (url, _):
        assert connect(url).generate([CHAT])[0].finish == "overflow"


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((404, {"error": "no model llama"}), "answered 404.*no model llama"),
        ((500, "oops"), "answered 500"),
        ((200, "<html>"), "not a JSON object"),
        ((200, {"error": "bad"}), "gave no answer: bad"),
        ((200, {"choices": None}), "does not answer as an OpenAI server"),
        (chat_reply(7), "does not answer as an OpenAI server"),
        (chat_reply({"text": "a"}), "does not answer as an OpenAI server"),
        (chat_reply([{"type": "text", "text": 7}]), "does not answer as an OpenAI server"),
    ],
)
def test_a_server_fault_names_its_cause(answer, message):
    with serving(lambda *_: answer) as (url, _), pytest.raises(ModelError, match=message):
        connect(url).generate([CHAT])


def test_cached_replies_survive_the_process_and_duplicates_are_asked_once():
    with serving(lambda *_: chat_reply("ok")) as (url, seen):
        first = connect(url, cache=True).generate([PROSE, PROSE])
        again = connect(url, cache=True).generate([PROSE])
        assert (len(seen), first) == (1, again * 2)
        connect(url, cache=True, model="other").generate([PROSE])
        assert len(seen) == 2


def test_requests_in_flight_are_bounded_and_duplicates_go_once():
    together, flying, counts = Barrier(3, timeout=60), set(), []

    def answer(_, body):
        flying.add(body["prompt"])
        counts.append(len(flying))
        together.wait()
        flying.remove(body["prompt"])
        return 200, {"choices": [{"text": body["prompt"]}]}

    prompts = list("abcdefghi") * 2
    with serving(answer) as (url, seen):
        replies = connect(url, concurrency=3).generate([Request(prompt, 1) for prompt in prompts])
    assert ([reply.text for reply in replies], len(seen), max(counts)) == (prompts, 9, 3)


def test_a_silent_server_meets_the_deadline():
    over = Event()
    with serving(lambda *_: over.wait(60) and chat_reply("late")) as (url, _):
        with pytest.raises(ModelError, match=r"no answer in 0\.05 s"):
            connect(url, model_timeout=0.05).generate([CHAT])
        over.set()


@pytest.mark.parametrize(
    ("faults", "waits"),
    [
        ([httpx.ConnectError("restarting")] * 2, [0, 1]),
        ([httpx.ReadTimeout("silent")], [0]),
        ([httpx.Response(429, headers={"Retry-After": "7"})], [7]),
        ([httpx.Response(503, headers={"Retry-After": "9999"})], [60]),
    ],
)
def test_a_server_that_has_answered_is_waited_for(monkeypatch, faults, waits):
    slept, fine = [], httpx.Response(200, json=chat_reply("ok")[1])
    answers = iter([fine, *faults, fine])

    def answer(*_):
        if isinstance(next_answer := next(answers), Exception):
            raise next_answer
        return next_answer

    monkeypatch.setattr(ServerModel._send.retry, "sleep", slept.append)
    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", answer)
    model = connect("http://127.0.0.1")
    assert [model.generate([CHAT])[0].text for _ in range(2)] == ["ok", "ok"]
    assert [int(seconds) for seconds in slept] == waits


def test_a_trickling_answer_meets_the_deadline(monkeypatch):
    def trickle(*_):
        return httpx.Response(200, content=(b" " for _ in count()))

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", trickle)
    with pytest.raises(ModelError, match="no answer in"):
        connect("http://127.0.0.1", model_timeout=0.01).generate([CHAT])
