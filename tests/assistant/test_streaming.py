"""Watching and stopping a small real model."""

from threading import Event

import pytest

from explicitate.agents.assistant import routing
from explicitate.agents.assistant.state import Record, State
from explicitate.agents.assistant.tools import Tools
from explicitate.agents.assistant.workspace import Workspace
from explicitate.core.locale import Audience
from explicitate.llm.local.model import LocalModel
from explicitate.llm.protocol import Request
from explicitate.llm.watching import StoppedError, Watcher, watching
from tests.test_local_model import SMALL

REQUESTS = [Request("The capital of France is", 4), Request("Once upon a time,", 4)]


@pytest.fixture(scope="module")
def model():
    return LocalModel(SMALL, "cpu", "float32")


def test_pieces_come_in_the_order_of_the_requests(model):
    pieces = []
    with watching(Watcher(Event(), pieces.append)):
        replies = model.generate(REQUESTS)
    assert len(pieces) > 2
    assert "".join(pieces) == " ".join(reply.text for reply in replies).rstrip()


def test_a_stopped_model_answers_as_before_and_keeps_what_it_had_read(model):
    expected = [reply.text for reply in model.generate(REQUESTS)]
    used, stop = model._scheduler._pool.used, Event()
    long = Request("The capital of France is " + "very " * 260, 4)
    with watching(Watcher(stop, lambda text: stop.set())), pytest.raises(StoppedError):
        model.generate([Request("A short one", 4), long])
    assert model._scheduler._pool.used == used
    assert [reply.text for reply in model.generate(REQUESTS)] == expected


def test_the_routers_schema_holds_even_a_tiny_model_to_valid_calls(model, monkeypatch):
    monkeypatch.setattr(routing.prompts, "few_shot", lambda *_, **__: ())
    workspace = Workspace(Record(state=State(audience=Audience.parse("en"))), None, print)
    monkeypatch.setattr(routing, "_MAX_CALLS", 1)
    assert routing.route('Call Brenac "a café town"', Tools(workspace).as_langchain(), model)
