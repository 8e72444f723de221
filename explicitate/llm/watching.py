"""Following a generation as it goes, and stopping it, through whatever wraps the model."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from typing import NamedTuple


class StoppedError(Exception):
    """The watcher asked for an end. The model is ready for the next request."""


class Watcher(NamedTuple):
    stop: Event
    on_text: Callable[[str], None]
    """Gets the next piece of what a batch of requests without a schema writes, in their order."""

    def check(self) -> None:
        if self.stop.is_set():
            raise StoppedError


WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    token = WATCHER.set(watcher)
    try:
        yield
    finally:
        WATCHER.reset(token)
