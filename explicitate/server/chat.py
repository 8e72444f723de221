"""Conversations with the assistant. Whoever has a conversation's id, and nobody else, sees it."""

from collections.abc import AsyncIterable, Generator, Iterator
from contextlib import contextmanager
from typing import Annotated, Literal, NamedTuple

from anyio import to_thread
from fastapi import Depends, HTTPException
from fastapi.sse import EventSourceResponse
from pydantic import Field

from explicitate.agents.assistant.events import Draft, Event, Progress, Revised, Text
from explicitate.agents.assistant.state import Turn
from explicitate.core.errors import ExplicitateError, InputError
from explicitate.core.segment import Span
from explicitate.server import routing
from explicitate.server.passages import Passage, Readers
from explicitate.server.routing import Body, Failure, Served

router = routing.router()

_UNKNOWN = routing.problems({404: "There is no such conversation."})


class Message(Readers):
    """`from`, `audience` and `profile` are those that a new conversation begins with."""

    message: str = Field(min_length=1, examples=["Who is Villepin?"])
    conversation: str | None = Field(None, max_length=100)
    """An earlier reply's. Without it, a new conversation begins."""
    passage: Passage | None = None
    """A reviewed passage to talk about, as it now stands."""
    focus: Span | None = None
    """The words in it that "that" and "shorter" mean."""


class Started(Body):
    """The first event."""

    event: Literal["started"] = "started"
    conversation: str


class Transcript(Body):
    turns: list[Turn]
    current: Revised


class _Reply(NamedTuple):
    conversation: str
    events: Generator[Event, None, None]


@contextmanager
def _known() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise HTTPException(404, "there is no such conversation") from None


def _reply(message: Message, service: Served) -> Iterator[_Reply]:
    """A dependency, so that a bad message is refused before the stream begins."""
    assistant = service.explicitator.assistant
    if message.conversation is None:
        conversation = assistant.start(message.audience, message.source_locale, message.profile)
    else:
        with _known():
            conversation = assistant.resume(message.conversation)
    if message.passage:
        conversation.adopt(*message.passage.opened(), message.focus)
    events = conversation.send(message.message, saves_rules=service.saves_rules)
    try:
        yield _Reply(conversation.id, events)
    finally:
        # If the client has gone, nobody waits for the rest.
        try:
            events.close()
        except ValueError:  # Another thread is inside the generator.
            conversation.stop()


@router.post("/chat", response_class=EventSourceResponse, responses=_UNKNOWN)
async def chat(
    reply: Annotated[_Reply, Depends(_reply)],
) -> AsyncIterable[Started | Progress | Draft | Revised | Text | Failure]:
    """Send a message, and stream the reply. Closing the stream stops it."""
    yield Started(conversation=reply.conversation)
    try:
        while event := await to_thread.run_sync(next, reply.events, None, abandon_on_cancel=True):
            yield event
    except ExplicitateError as error:
        yield Failure(detail=str(error))


@router.get("/chat/{id}/transcript", responses=_UNKNOWN)
def transcript(id: str, service: Served) -> Transcript:
    """What has been said, and the passage as it stands."""
    with _known():
        conversation = service.explicitator.assistant.resume(id)
    return Transcript(turns=conversation.turns, current=conversation.current)


@router.delete("/chat/{id}", status_code=204, responses=_UNKNOWN)
def forget(id: str, service: Served) -> None:
    """Delete a conversation from the server's disk."""
    with _known():
        service.explicitator.assistant.delete(id)
