import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from explicitate.server import guards
from explicitate.server.routing import MAX_TEXT_BYTES
from tests.world import ScriptedModel

ROW = {"translation": "They crossed the Vourze at dawn."}
TOKEN = "correct-horse-battery"


def status(client, **headers):
    return client.post("/v1/explicitate", json=ROW, headers=headers).status_code


def test_only_loopback_names_and_the_own_origin_are_answered(client):
    for host in ("localhost", "LOCALHOST:80", "127.0.0.1:1", "[::1]:8750"):
        assert status(client, host=host) == 200
        assert status(client, host=host, origin=f"http://{host}") == 200
    for host in ("other.example", "localhost.other.example", "127.0.0.1.other.example", "[", ""):
        assert status(client, host=host) == 403
        assert client.get("/", headers={"host": host}).status_code == 403
    for origin in ("http://other.example", "null", "http://127.0.0.1:1", ""):
        assert status(client, origin=origin) == 403


def test_a_form_is_not_taken_for_json(client):
    response = client.post("/v1/explicitate", content="{}", headers={"Content-Type": "text/plain"})
    assert response.status_code == 415


def test_with_a_token_every_operation_needs_it(serve):
    client = serve(token=TOKEN)
    paths = client.get("/openapi.json").json()["paths"]
    assert client.get("/health").json()["status"] == "ok"
    for path in paths.keys() - {"/health"}:
        for method, operation in paths[path].items():
            assert client.request(method, path).status_code == 401
            assert operation["security"]
    assert status(client, authorization=f"Bearer {TOKEN}x") == 401
    assert status(client, authorization="Bearer é".encode()) == 401
    assert status(client, authorization=f"bearer {TOKEN}", host="office.example") == 200
    assert status(client, authorization=f"Bearer {TOKEN}", origin="http://other.example") == 403


def test_an_oversized_body_is_refused_whether_or_not_it_says_its_length(client):
    body, headers = b" " * (MAX_TEXT_BYTES + 1), {"Content-Type": "application/json"}
    for content in (body, iter([body])):
        assert client.post("/v1/explicitate", content=content, headers=headers).status_code == 413


def test_a_full_queue_refuses_while_the_model_is_still_busy(serve, monkeypatch):
    def wait(request):
        busy.set()
        release.wait()
        return model.answer(request)

    monkeypatch.setattr(guards, "MAX_REQUESTS", 1)
    busy, release, model = threading.Event(), threading.Event(), ScriptedModel(reply=wait)
    client = serve(model)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(status, client)
        busy.wait(60)
        refused, health = client.post("/v1/explicitate", json=ROW), client.get("/health")
        release.set()
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "5")
    assert (health.status_code, first.result()) == (200, 200)


def test_the_page_may_load_only_its_own_files(client):
    page = client.get("/")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    assert {client.get(path).status_code for path in ("/docs", "/redoc", "/guards.py")} == {404}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--host", "0.0.0.0"], "EXPLICITATE_TOKEN"),
        (["--host", ""], "EXPLICITATE_TOKEN"),
        (["--token", "short"], "16"),
        (["--port", "0", "--glossary", "missing.tsv"], "missing.tsv"),
    ],
)
def test_serve_refuses_to_start(invoke, arguments, cause):
    code, _, err = invoke("serve", *arguments)
    assert (code, cause in err) == (2, True)


def test_serve_names_a_port_that_is_taken(invoke):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        code, _, err = invoke("serve", "--port", port)
    assert (code, f"port {port}: address already in use" in err) == (1, True)
