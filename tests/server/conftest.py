import json
import socket
import threading
from contextlib import ExitStack, contextmanager

import httpx
import pytest
import uvicorn

from explicitate.server.application import create_app
from tests.world import ScriptedModel, explicitator


@contextmanager
def serving(app):
    """A real server, on a free port of the loopback address."""
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve(home):
    """Starts a server on the invented world, and gives a client for it."""
    with ExitStack() as stack:

        def serve(model=None, token=None, saves_rules=False, **settings):
            own = stack.enter_context(explicitator(home, model, **settings))
            url = stack.enter_context(serving(create_app(own, token, saves_rules=saves_rules)))
            return stack.enter_context(httpx.Client(base_url=url, timeout=60, trust_env=False))

        yield serve


@pytest.fixture
def client(serve):
    return serve()


def events(response):
    assert response.status_code == 200, response.text
    lines = response.text.split("\n")
    return [json.loads(line.removeprefix("data:")) for line in lines if line.startswith("data:")]


class ChattingModel(ScriptedModel):
    """Takes "shorter" for what it says, and any other request for a rejection."""

    def answer(self, request):
        if '"calls"' not in json.dumps(request.schema):
            return super().answer(request)
        tool = "shorten" if "shorter" in request.prompt[-1].content else "remove"
        return json.dumps({"calls": [{"tool": tool, "name": ""}]})
