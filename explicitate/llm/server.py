"""A model behind vLLM, or any other OpenAI-compatible server."""

import json
import logging
import math
import re
import time
from collections.abc import Callable, Sequence
from functools import cached_property
from multiprocessing.pool import ThreadPool
from threading import Lock
from typing import Any, TypeVar

import httpx
from tenacity import RetryCallState, retry, stop_after_attempt, wait_exponential, wait_random

from explicitate.core.errors import ModelError
from explicitate.core.settings import Settings
from explicitate.llm.chat import TEMPLATE_OPTIONS, as_text, chat_turns
from explicitate.llm.protocol import Continuation, Reply, Request, Token, Usage

log = logging.getLogger(__name__)

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")

# Refusals that concern one request alone, which must not stop all the others.
_OVERFLOW = re.compile(r"maximum (context|model) length|exceed_context_size|content_filter")
_CUT = {"length", "content_filter", "abort", "error"}
_ATTEMPTS = 6
_BACKOFF = wait_exponential(0.5) + wait_random(0, 0.5)
_LONGEST_WAIT = 60


class _OverflowError(ModelError):
    pass


def _may_pass(state: RetryCallState) -> bool:
    match state.outcome and state.outcome.exception():
        case httpx.HTTPStatusError(response=response):
            return response.status_code in {408, 429, 500, 502, 503, 504}
        case httpx.ConnectError():
            # A server that has answered may be restarting; any other is a wrong address.
            return bool(state.args[0].usage.requests)
        case httpx.TimeoutException():
            return state.attempt_number == 1
        case error:
            return isinstance(error, httpx.NetworkError | httpx.RemoteProtocolError)


def _pause(state: RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    headers = (
        error.response.headers if isinstance(error, httpx.HTTPStatusError) else httpx.Headers()
    )
    asked = headers.get("Retry-After", "")
    backoff = _BACKOFF(state)
    return min(max(backoff, int(asked) if asked.isdecimal() else 0), _LONGEST_WAIT)


class ServerModel:
    def __init__(self, base_url: str, settings: Settings) -> None:
        url = httpx.URL(base_url)
        key = settings.api_key
        self._client = httpx.Client(
            base_url=url.copy_with(path=url.path.rstrip("/") or "/v1"),
            headers={"Authorization": f"Bearer {key.get_secret_value()}"} if key else None,
            timeout=httpx.Timeout(settings.model_timeout, connect=10),
            limits=httpx.Limits(max_connections=settings.concurrency),
            # A proxy from the environment must not see text that is meant for this machine.
            trust_env=url.host not in {"localhost", "127.0.0.1", "::1"},
        )
        self._address = str(self._client.base_url.copy_with(userinfo=b"")).rstrip("/")
        self._settings = settings
        self._counting = Lock()
        self._has_warned = False
        self.usage = Usage()

    @property
    def name(self) -> str:
        return f"{self._id} at {self._address}"

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        return self._map(self._generate, requests)

    def score(self, continuations: Sequence[Continuation]) -> list[float]:
        return self._map(self._score, continuations)

    def close(self) -> None:
        self._client.close()

    def _map(self, ask: Callable[[_Item], _Answer], items: Sequence[_Item]) -> list[_Answer]:
        # Neighbours in sorted order share the longest prefixes, which the server's cache holds.
        distinct = {repr(item): item for item in sorted(items, key=repr)}
        try:
            # Unlike an executor's, these threads cannot keep a failed or interrupted run waiting.
            with ThreadPool(min(self._settings.concurrency, len(distinct) or 1)) as pool:
                answers = dict(pool.imap_unordered(lambda key: (key, ask(distinct[key])), distinct))
        except (LookupError, TypeError, AttributeError):
            raise ModelError(f"{self._address} does not answer as an OpenAI server does") from None
        return [answers[repr(item)] for item in items]

    def _generate(self, request: Request) -> Reply:
        body: dict[str, Any] = {"max_tokens": request.max_tokens}
        if request.stop:
            body["stop"] = request.stop
        if request.schema:
            schema = {"name": "reply", "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        try:
            if isinstance(request.prompt, str):
                body |= {"prompt": as_text(request.prompt), "logprobs": request.alternatives}
                choice = self._complete("completions", body)
                text = _text(choice["text"])
            else:
                body |= {
                    "messages": chat_turns(request.prompt, self._id),
                    "chat_template_kwargs": TEMPLATE_OPTIONS,
                    "logprobs": True,
                    "top_logprobs": request.alternatives,
                }
                choice = self._complete("chat/completions", body)
                text = _text(choice["message"].get("content"))
        except _OverflowError:
            return Reply("", "overflow")
        tokens = _tokens(choice.get("logprobs") or {})
        is_weighed = any(token.alternatives for token in tokens) or not request.alternatives
        if not is_weighed and text:
            self._warn_of_no_probabilities()
        if not is_weighed or any(math.isnan(token.logprob) for token in tokens):
            tokens = ()
        return Reply(text, "length" if choice.get("finish_reason") in _CUT else "stop", tokens)

    def _warn_of_no_probabilities(self) -> None:
        with self._counting:
            if not self._has_warned:
                log.warning(
                    "%s gives no log-probabilities, so nothing is added that needs them.",
                    self._address,
                )
            self._has_warned = True

    def _score(self, continuation: Continuation) -> float:
        prompt, text = map(as_text, continuation)
        body = {"prompt": prompt + text, "echo": True, "logprobs": 0, "max_tokens": 1}
        # The first token follows nothing, and the last is the server's own.
        tokens = _tokens(self._complete("completions", body).get("logprobs") or {})[1:-1]
        if not tokens or any(math.isnan(token.logprob) for token in tokens):
            raise ModelError(f"{self._address} does not score prompts, as vLLM does")
        total, unread = 0.0, len(text)
        for token in reversed(tokens):
            if unread <= 0 and token.text:
                break
            total, unread = total + token.logprob, unread - len(token.text)
        return total

    def _complete(self, path: str, body: dict[str, Any]) -> Any:
        answer = self._call(path, {"model": self._id, "temperature": 0, **body})
        usage = answer.get("usage") or {}
        cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
        with self._counting:
            self.usage.requests += 1
            self.usage.tokens_read += usage.get("prompt_tokens", 0) - cached
            self.usage.tokens_written += usage.get("completion_tokens", 0)
        return answer["choices"][0]

    @cached_property
    def _id(self) -> str:
        if self._settings.model:
            return self._settings.model
        served = [str(model.get("id")) for model in self._call("models").get("data", [])]
        if len(served) != 1:
            raise ModelError(f"{self._address} serves {served}: choose one with --model")
        return served[0]

    def _call(self, path: str, body: dict[str, Any] | None = None) -> dict[str, Any]:
        try:
            answer = json.loads(self._send(path, body))
        except httpx.HTTPStatusError as error:
            said = " ".join(error.response.text.split())[:300]
            kind = _OverflowError if _OVERFLOW.search(said) else ModelError
            raise kind(f"{self._address} answered {error.response.status_code}: {said}") from None
        except httpx.ReadTimeout:
            seconds = self._settings.model_timeout
            raise ModelError(f"{self._address} gave no answer in {seconds:g} s") from None
        except httpx.HTTPError as error:
            raise ModelError(f"cannot reach the model server at {self._address}: {error}") from None
        except ValueError:
            answer = None
        if not isinstance(answer, dict) or answer.get("error"):
            said = answer["error"] if isinstance(answer, dict) else "not a JSON object"
            raise ModelError(f"{self._address} gave no answer: {said}")
        return answer

    @retry(retry=_may_pass, stop=stop_after_attempt(_ATTEMPTS), wait=_pause, reraise=True)
    def _send(self, path: str, body: dict[str, Any] | None) -> bytes:
        deadline, content = time.monotonic() + self._settings.model_timeout, bytearray()
        with self._client.stream("POST" if body else "GET", path, json=body) as response:
            if not response.is_success:
                response.read()
                response.raise_for_status()
            # The client's timeout is for each read, and some servers trickle blanks meanwhile.
            for chunk in response.iter_bytes():
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("past the deadline")
                content += chunk
        return bytes(content)


def _text(content: Any) -> str:
    """Some servers send a list of parts, with the model's reasoning among them."""
    if content is None or isinstance(content, str):
        return content or ""
    return "".join(part["text"] for part in content if part["type"] == "text")


def _logprob(value: float | None) -> float:
    """One that is missing is unknown, where zero would be certain."""
    return math.nan if value is None else value


def _tokens(logprobs: dict[str, Any]) -> tuple[Token, ...]:
    """Chat and text completions lay their log-probabilities out differently."""
    if "tokens" in logprobs:
        texts = logprobs["tokens"]
        tops = logprobs.get("top_logprobs") or [None] * len(texts)
        return tuple(
            Token(text, _logprob(logprob), tuple((top or {}).items()))
            for text, logprob, top in zip(texts, logprobs["token_logprobs"], tops, strict=True)
        )
    return tuple(
        Token(
            token["token"],
            _logprob(token.get("logprob")),
            tuple((top["token"], top["logprob"]) for top in token.get("top_logprobs") or []),
        )
        for token in logprobs.get("content") or []
    )
