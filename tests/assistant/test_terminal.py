import io
import sys

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from explicitate.cli import chat, options
from tests.assistant.conftest import PASSAGE, WORLD, Listener
from tests.world import explicitator


@pytest.fixture
def pipe(invoke, home, monkeypatch):
    model = Listener()
    model.routes["drop Brenac"] = [{"tool": "remove", "name": "Brenac"}]
    monkeypatch.setattr(options, "explicitator", lambda context: explicitator(home, model, WORLD))

    def pipe(lines, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join(lines)))
        return invoke("chat", *arguments)

    return pipe


def test_a_conversation_is_listed_resumed_and_deleted(pipe):
    status, out, _ = pipe([PASSAGE, "", "drop Brenac", "/quit", "never read"])
    assert (status, out.count("Brenac, a city in France")) == (0, 1)
    id, *_, title = pipe([], "--list")[1].split("  ")
    assert title.startswith("She met Odile Varnac")
    for name in (id, "last"):
        assert "Varnac in Brenac. They" in pipe([], "--resume", name)[1]
    assert "Brenac, a city in France" in pipe(["/undo"], "--resume", id)[1]
    assert pipe([], "--delete", id)[0] == 0
    assert pipe([], "--resume", id)[0] == 2


def test_no_save_saves_nothing(pipe):
    pipe([PASSAGE], "--no-save")
    assert pipe([], "--list")[1] == ""


def test_a_bad_line_does_not_end_the_conversation(pipe):
    status, out, err = pipe(["a" * 30_000, "/what", PASSAGE])
    assert status == 3
    assert "20,000 characters" in err
    assert "There is no /what" in err
    assert "the Vourze river" in out


def test_a_paste_is_one_message_and_ctrl_c_clears_the_line(talk):
    keys = "\x1b[200~One.\rTwo.\x1b[201~\r" + "typo\x03" + "a\x1b\rb\r" + "\x04"
    with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
        keyboard.send_text(keys)
        assert list(chat._typed(talk.explicitator.assistant)) == ["One.\nTwo.", "a\nb"]
