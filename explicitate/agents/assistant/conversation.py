"""One conversation. A turn either ends and is saved, or leaves no trace."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from queue import Empty, SimpleQueue
from threading import Event as Signal
from threading import Lock, Thread

from explicitate.agents.assistant.events import Draft, Event, Progress, Revised, Text
from explicitate.agents.assistant.graph import reply
from explicitate.agents.assistant.rules import following, save_rules
from explicitate.agents.assistant.state import Passage, Record, Turn
from explicitate.agents.assistant.storage import Storage
from explicitate.agents.assistant.workspace import Means, Workspace
from explicitate.agents.reviser.earlier import upgraded
from explicitate.agents.reviser.subject import matched
from explicitate.core.errors import InputError
from explicitate.core.result import Result
from explicitate.core.segment import Segment, Span
from explicitate.llm.watching import StoppedError, Watcher, watching

MAX_MESSAGE = 20_000
_POLL_SECONDS = 0.05

_Outcome = tuple[Workspace, str]
_Queue = SimpleQueue[Progress | Draft | _Outcome | Exception]


class Conversation:
    """Threads may share it. It does one thing at a time, and refuses another meanwhile."""

    def __init__(self, id: str, record: Record, means: Means, storage: Storage | None) -> None:
        self.id = id
        self._record, self._means, self._storage = record, means, storage
        self._busy, self._stop = Lock(), Signal()

    @property
    def current(self) -> Revised:
        return self._record.state.shown()

    @property
    def turns(self) -> list[Turn]:
        return list(self._record.turns)

    def send(self, message: str, *, saves_rules: bool = True) -> Generator[Event, None, None]:
        """The reply's events. Closing the generator before its `Text` stops the reply.

        Without `saves_rules`, a rule stays out of the glossary and holds in this conversation only.
        """
        if len(message) > MAX_MESSAGE:
            raise InputError(f"a message may have {MAX_MESSAGE:,} characters at most")
        # A segment refuses text that is not valid Unicode.
        message = Segment(message.replace("\r\n", "\n").strip()).translation
        if not message:
            raise InputError("the message is empty")
        with self._alone():
            self._stop = Signal()
            return self._turn(message, saves_rules, self._stop)

    def stop(self) -> None:
        """End the reply that is under way, from any thread."""
        self._stop.set()

    def adopt(self, segment: Segment, result: Result, focus: Span | None = None) -> None:
        """Talk about a passage that was done elsewhere. `focus` is what "it" then means."""
        matched(segment, result)
        result = upgraded(result, segment.audience.language).model_copy(update={"trace": []})
        with self._alone():
            record, old = self._record, self._record.state.passage
            is_same_text = old is not None and old.result.translation == result.translation
            if old is None or old.result != result:
                state = record.state.but(
                    audience=segment.audience,
                    source_locale=segment.source_locale,
                    passage=Passage(segment=segment, result=result),
                )
                # An undo must not bring back a passage that the caller has moved on from.
                record = (
                    record.advanced(state)
                    if is_same_text
                    else Record(state=state, turns=record.turns)
                )
            self._record = record.but(focus=(focus,)) if focus else record

    def undo(self) -> Revised | None:
        """Take back the last change, if there is one."""
        with self._alone():
            before = self._record
            if not before.past:
                return None
            self._commit(before.undone())
            return self._record.state.shown(before.state)

    def forget(self) -> None:
        """Save it no more."""
        self._storage = None

    def _turn(self, message: str, saves_rules: bool, stop: Signal) -> Generator[Event, None, None]:
        with self._alone():
            before = self._record
            queue: _Queue = SimpleQueue()
            # In its own thread, even a model that is loading cannot keep the user waiting.
            work = partial(self._work, message, before, saves_rules, queue, stop)
            Thread(target=work, daemon=True).start()
            try:
                outcome = yield from _relay(queue, stop)
            finally:
                stop.set()
            if outcome is None:
                return
            workspace, said = outcome
            turns = (*before.turns, Turn(message=message, reply=said))
            self._commit(workspace.record().but(turns=turns))
            after = self._record.state
        is_changed = after.shown() != before.state.shown()
        if is_changed or workspace.shows_passage:
            yield after.shown(before.state)
        yield Text(text=said)

    def _work(
        self, message: str, record: Record, saves_rules: bool, queue: _Queue, stop: Signal
    ) -> None:
        watcher = Watcher(stop, lambda text: queue.put(Draft(text=text)))

        def report(text: str) -> None:
            watcher.check()
            queue.put(Progress(text=text))

        means = self._means
        try:
            with means.lock, watching(watcher), following(record.state.own_rules, means.knowledge):
                workspace = Workspace(record, means, report, saves_rules)
                queue.put((workspace, reply(message, workspace)))
        except StoppedError:
            pass
        except Exception as error:  # It is raised again in the caller's thread.
            queue.put(error)

    def _commit(self, record: Record) -> None:
        self._record = record.but(state=save_rules(self._record.state, record.state, self._means))
        if self._storage:
            self._storage.save(self.id, self._record)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        if not self._busy.acquire(blocking=False):
            raise InputError("this conversation is still replying: wait for it, or stop it")
        try:
            yield
        finally:
            self._busy.release()


def _relay(queue: _Queue, stop: Signal) -> Generator[Event, None, _Outcome | None]:
    while not stop.is_set():
        try:
            item = queue.get(timeout=_POLL_SECONDS)
        except Empty:
            continue
        if isinstance(item, Exception):
            raise item
        if isinstance(item, tuple):
            return item
        yield item
    return None
