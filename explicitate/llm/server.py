"""A model behind vLLM, or any other OpenAI-compatible server."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from threading import Lock
from typing import Any, TypeVar

import httpx
from tenacity import retry, retry_if_exception, stop_after_attempt, wait_random_exponential

from explicitate.core.errors import ModelError
from explicitate.core.settings import Settings
from explicitate.llm.chat import TEMPLATE_OPTIONS, as_text, chat_turns
from explicitate.llm.protocol import Continuation, Reply, Request, Token, Usage

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")

_OVERFLOW = re.compile(r"maximum (context|model) length|exceed_context_size")


class _OverflowError(ModelError):
    pass


def _is_passing(error: BaseException) -> bool:
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code in {429, 500, 502, 503, 504}
    return isinstance(error, httpx.ReadError | httpx.RemoteProtocolError)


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
        self.usage = Usage()

    @property
    def name(self) -> str:
        return f"{self._id} at {self._address}"

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        return self._map(self._generate, requests, key=lambda request: repr(request.prompt))

    def score(self, continuations: Sequence[Continuation]) -> list[float]:
        return self._map(self._score, continuations, key=repr)

    def close(self) -> None:
        self._client.close()

    def _map(
        self, ask: Callable[[_Item], _Answer], items: Sequence[_Item], key: Callable[[_Item], str]
    ) -> list[_Answer]:
        # Neighbours in sorted order share the longest prefixes, which the server's cache holds.
        order = sorted(range(len(items)), key=lambda index: key(items[index]))
        pool = ThreadPoolExecutor(self._settings.concurrency)
        try:
            answers = dict(zip(order, pool.map(ask, [items[i] for i in order]), strict=True))
        except (LookupError, TypeError, AttributeError):
            raise ModelError(f"{self._address} does not answer as an OpenAI server does") from None
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return [answers[index] for index in range(len(items))]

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
                text = choice["text"]
            else:
                body |= {
                    "messages": chat_turns(request.prompt, self._id),
                    "chat_template_kwargs": TEMPLATE_OPTIONS,
                    "logprobs": True,
                    "top_logprobs": request.alternatives,
                }
                choice = self._complete("chat/completions", body)
                text = choice["message"]["content"] or ""
        except _OverflowError:
            return Reply("", "overflow")
        cut = choice.get("finish_reason") == "length"
        return Reply(text, "length" if cut else "stop", _tokens(choice.get("logprobs") or {}))

    def _score(self, continuation: Continuation) -> float:
        prompt, text = map(as_text, continuation)
        body = {"prompt": prompt + text, "echo": True, "logprobs": 0, "max_tokens": 1}
        tokens = _tokens(self._complete("completions", body).get("logprobs") or {})[:-1]
        if not tokens:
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
            answer = self._send(path, body).json()
        except httpx.HTTPStatusError as error:
            said = " ".join(error.response.text.split())[:300]
            kind = _OverflowError if _OVERFLOW.search(said) else ModelError
            raise kind(f"{self._address} answered {error.response.status_code}: {said}") from None
        except httpx.HTTPError as error:
            raise ModelError(f"cannot reach the model server at {self._address}: {error}") from None
        except ValueError:
            answer = None
        if not isinstance(answer, dict) or answer.get("error"):
            said = answer["error"] if isinstance(answer, dict) else "not a JSON object"
            raise ModelError(f"{self._address} gave no answer: {said}")
        return answer

    @retry(
        retry=retry_if_exception(_is_passing),
        stop=stop_after_attempt(4),
        wait=wait_random_exponential(0.5),
        reraise=True,
    )
    def _send(self, path: str, body: dict[str, Any] | None) -> httpx.Response:
        return self._client.request("POST" if body else "GET", path, json=body).raise_for_status()


def _tokens(logprobs: dict[str, Any]) -> tuple[Token, ...]:
    """Chat and text completions lay their log-probabilities out differently."""
    if "tokens" in logprobs:
        texts = logprobs["tokens"]
        tops = logprobs.get("top_logprobs") or [None] * len(texts)
        return tuple(
            Token(text, logprob or 0.0, tuple((top or {}).items()))
            for text, logprob, top in zip(texts, logprobs["token_logprobs"], tops, strict=True)
        )
    return tuple(
        Token(
            token["token"],
            token["logprob"],
            tuple((top["token"], top["logprob"]) for top in token.get("top_logprobs") or []),
        )
        for token in logprobs.get("content") or []
    )
