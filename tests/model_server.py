"""A loopback OpenAI-compatible server in front of a scripted model."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from explicitate.llm.protocol import Message, Request
from tests.world import ScriptedModel


def scripted(path, body):
    if path.endswith("/models"):
        return 200, {"data": [{"id": "llama"}]}
    chat = tuple(Message(**message) for message in body["messages"])
    schema = body["response_format"]["json_schema"]["schema"]
    content = ScriptedModel().answer(Request(chat, body["max_tokens"], schema))
    token = {"token": content, "logprob": 0}
    logprobs = {"content": [token | {"top_logprobs": [token]}]}
    choice = {"message": {"content": content}, "finish_reason": "stop", "logprobs": logprobs}
    return 200, {"choices": [choice]}


@contextmanager
def serving(answer=scripted):
    """Yields the server's address, and the (path, headers, body) of its requests."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
            seen.append((self.path, self.headers, body))
            status, reply = answer(self.path, body)
            self.send_response(status)
            self.end_headers()
            self.wfile.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", seen
        finally:
            server.shutdown()
