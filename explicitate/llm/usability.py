"""Whether a reply is of any use. One that is not must be asked for again, not replayed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from pydantic_core import from_json

from explicitate.llm.protocol import Reply, Request

Check = Callable[[Request, Reply], bool]

_CHECK: ContextVar[Check] = ContextVar("check", default=lambda request, reply: True)


@contextmanager
def requiring(check: Check) -> Iterator[None]:
    """Add what only the caller can judge. It reaches the cache through whatever wraps that."""
    token = _CHECK.set(check)
    try:
        yield
    finally:
        _CHECK.reset(token)


def is_usable(request: Request, reply: Reply) -> bool:
    # Raw text has no end of its own, so there the token limit is one.
    is_open_ended = isinstance(request.prompt, str) and request.schema is None
    is_whole = reply.finish == "stop" or (reply.finish == "length" and is_open_ended)
    if not (is_whole and reply.text.strip()) or (request.alternatives and not reply.tokens):
        return False
    return _follows_schema(request, reply) and _CHECK.get()(request, reply)


def _follows_schema(request: Request, reply: Reply) -> bool:
    if request.schema is None:
        return True
    from jsonschema import Draft202012Validator

    try:
        answer = from_json(reply.text)
    except ValueError:
        return False
    return bool(Draft202012Validator(request.schema).is_valid(answer))
