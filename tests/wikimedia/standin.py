"""Wikimedia on a loopback port.

with StandIn([item("Q1", "Vell", "river in Ruritania")]) as wiki:
    settings = Settings.load(home=tmp_path, **wiki.settings)
    wiki.fail("sparql", "503")
"""

import json
import math
import threading
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from tests.wikimedia.builder import item, statement
from tests.wikimedia.services import ApiError, QueryService, Wikidata, Wikipedia

__all__ = ["FAULTS", "SERVICES", "StandIn", "item", "statement"]

SERVICES = ("wikidata", "wikipedia", "sparql")
_PAGE = b"<!DOCTYPE html><title>Wikimedia Error</title>Our servers are under maintenance."
_REPLIES = {
    "403": (403, _PAGE),
    "429": (429, _PAGE),
    "500": (500, _PAGE),
    "503": (503, _PAGE),
    "html": (200, _PAGE),
    "maxlag": (200, json.dumps(ApiError("maxlag").body).encode()),
    "error": (200, json.dumps(ApiError("badvalue").body).encode()),
    "empty": (200, b"{}"),
}
FAULTS = (*_REPLIES, "cut-off", "disconnect", "stall", "trickle")
_LONGEST_URL = 8192


class Request(NamedTuple):
    service: str
    params: dict
    user_agent: str
    language: str


class StandIn:
    """`redirects` is {language: {title: "Title" or "Title#Section"}}; `merged` is {id: id}."""

    def __init__(self, items=(), *, redirects=None, merged=None):
        self.items = {item["id"]: item for item in items}
        self.requests = []
        self.wikidata = Wikidata(self.items, merged or {})
        self.sparql = QueryService(self.items)
        self._redirects = redirects or {}
        self._editions = {}
        self._faults = defaultdict(list)
        self._closing = threading.Event()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.wiki = self
        threading.Thread(target=self._server.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def settings(self):
        """Online, with every endpoint here, no rate limit to speak of, and no retries."""
        base = f"http://127.0.0.1:{self._server.server_port}"
        return {
            "online": True,
            "wikidata_url": f"{base}/wikidata",
            "wikipedia_url": f"{base}/wikipedia/{{language}}",
            "sparql_url": f"{base}/sparql",
            "requests_per_minute": 100_000,
            "wikimedia_patience": 0,
        }

    def wikipedia(self, language):
        if language not in self._editions:
            redirects = self._redirects.get(language, {})
            self._editions[language] = Wikipedia(language, self.items, redirects)
        return self._editions[language]

    def fail(self, service, fault, *, times=math.inf, when=lambda _: True, retry_after=None):
        """Answer the next `times` requests for which `when(request)` holds with a fault."""
        assert service in SERVICES
        assert fault in FAULTS
        self._faults[service].append(
            {"name": fault, "times": times, "when": when, "retry_after": retry_after}
        )

    def recover(self):
        self._faults.clear()

    def count(self, service=None, **params):
        """The requests so far, perhaps only those to one service or with certain parameters."""
        return sum(
            service in (None, request.service) and params.items() <= request.params.items()
            for request in self.requests
        )

    def _fault(self, request):
        for fault in self._faults[request.service]:
            if fault["times"] > 0 and fault["when"](request):
                fault["times"] -= 1
                return fault["name"], fault["retry_after"]
        return None, None

    def _answer(self, request):
        if not request.user_agent or request.user_agent.lower().startswith("python"):
            return 403, _PAGE
        if request.service == "sparql":
            try:
                return 200, self.sparql.answer(request.params["query"])
            except SyntaxError as error:
                return 400, str(error).encode()
        api = self.wikipedia(request.language) if request.language else self.wikidata
        try:
            reply = getattr(api, request.params["action"])(request.params)
        except ApiError as error:
            reply = error.body
        return 200, json.dumps(reply).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        wiki, url = self.server.wiki, urlsplit(self.path)
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        service, _, language = url.path.strip("/").partition("/")
        params = dict(parse_qsl(url.query or form, keep_blank_values=True))
        request = Request(service, params, self.headers.get("User-Agent", ""), language)
        wiki.requests.append(request)
        fault, retry_after = wiki._fault(request)
        if fault == "stall":
            wiki._closing.wait()
        if fault in ("stall", "disconnect"):
            return
        too_long = (414, _PAGE) if len(self.path) > _LONGEST_URL else None
        status, body = too_long or _REPLIES.get(fault) or wiki._answer(request)
        if fault == "cut-off":
            body = body[: len(body) // 2] + b"\njava.util.concurrent.TimeoutException"
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Type", "text/html" if body is _PAGE else "application/json")
            if retry_after is not None:
                self.send_header("Retry-After", str(retry_after))
            self.end_headers()
            while fault == "trickle" and not wiki._closing.wait(0.02):
                self.wfile.write(b" ")
            self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass
