import threading

import pytest
from tenacity import Retrying, retry_if_result, stop_after_delay, wait_fixed

from tests.assistant.conftest import Listener
from tests.server.conftest import ChattingModel, events

RIVER = '"They crossed the Vourze at dawn."'
PAINTER = '"We met Odile Varnac at the harbour."'


@pytest.fixture
def client(serve):
    return serve(ChattingModel())


def say(client, message, **fields):
    """The conversation's id, and the last event of each kind."""
    started, *rest = events(client.post("/v1/chat", json={"message": message, **fields}))
    return started["conversation"], {event["event"]: event for event in rest}


def test_conversations_do_not_see_each_other(client):
    first, reply = say(client, RIVER)
    second, _ = say(client, PAINTER, audience="en-GB")
    assert "Vourze river" in reply["revised"]["result"]["text"]
    _, reply = say(client, "not that one", conversation=first)
    assert reply["revised"]["result"]["text"] == RIVER.strip('"')
    other = client.get(f"/v1/chat/{second}/transcript")
    assert "Vourze" not in other.text
    assert [turn["message"] for turn in other.json()["turns"]] == [PAINTER]
    assert other.json()["current"]["audience"] == "en-GB"
    assert client.get("/v1/chat").status_code in {404, 405}


def test_a_conversation_outlives_the_server_until_it_is_deleted(client, serve):
    id, _ = say(client, PAINTER)
    later = serve(ChattingModel())
    _, reply = say(later, "shorter", conversation=id)
    assert "engraver" not in reply["revised"]["result"]["text"]
    assert later.delete(f"/v1/chat/{id}").status_code == 204
    assert later.get(f"/v1/chat/{id}/transcript").status_code == 404
    assert later.post("/v1/chat", json={"message": "hi", "conversation": id}).status_code == 404


@pytest.mark.parametrize("saves_rules", [False, True])
def test_a_rule_reaches_other_users_only_if_the_server_saves_rules(serve, home, saves_rules):
    def is_glossed(client, **fields):
        return "river" in say(client, RIVER, **fields)[1]["revised"]["result"]["text"]

    model, rule = Listener(), "always leave Vourze alone"
    call = {"tool": "save_rule", "name": "Vourze", "rule": "leave alone", "gloss": ""}
    model.routes = {rule: [call], "undo": [{"tool": "undo"}]}
    client = serve(model, saves_rules=saves_rules)
    id, reply = say(client, rule)
    assert ("this conversation only" in reply["text"]["text"]) != saves_rules
    assert not is_glossed(client, conversation=id)
    row = client.post("/v1/explicitate", json={"translation": RIVER.strip('"')}).json()
    assert is_glossed(client) == bool(row["edits"]) != saves_rules
    assert (home / "glossary.csv").exists() == saves_rules
    restarted = serve(model, saves_rules=saves_rules)
    assert not is_glossed(restarted, conversation=id)
    for _ in ("the passage", "the rule"):
        say(restarted, "undo", conversation=id)
    assert is_glossed(restarted, conversation=id)


def test_a_bad_message_is_refused_before_the_stream(client):
    for message, cause in ((" ", "empty"), ("a" * 20_001, "at most")):
        response = client.post("/v1/chat", json={"message": message})
        assert (response.status_code, cause in response.json()["detail"]) == (400, True)


def test_closing_the_stream_stops_the_reply_and_frees_the_conversation(serve):
    def wait(request):
        busy.set()
        release.wait(60)
        return model.answer(request)

    busy, release, model = threading.Event(), threading.Event(), ChattingModel()
    client = serve(model)
    id, _ = say(client, RIVER)
    model.reply = wait
    body = {"message": "not that one", "conversation": id}
    empty = {"passage": {"translation": "", "audience": "en"}, "message": " "}
    with client.stream("POST", "/v1/chat", json=body):
        busy.wait(60)
        assert "still replying" in client.post("/v1/chat", json=body).json()["detail"]
    until_free = Retrying(
        retry=retry_if_result(lambda response: "still replying" in response.text),
        stop=stop_after_delay(30),
        wait=wait_fixed(0.02),
    )
    until_free(client.post, "/v1/chat", json=body | empty)
    release.set()
    assert len(client.get(f"/v1/chat/{id}/transcript").json()["turns"]) == 1
