"""One thread runs the models. Requests that wait for it together share a batch."""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event
from typing import Any, NamedTuple, TypeVar

from explicitate.llm.watching import WATCHER, StoppedError, Watcher

# Clients that were answered together come back together, but not within the same instant.
_GATHERING_SECONDS = 0.01

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")
_Work = Callable[[list[Any]], list[Any]]


class _Job(NamedTuple):
    items: Sequence[Any]
    answers: Future[list[Any]]


class Worker:
    """First come, first served. Long work goes in steps, and queues again after each."""

    def __init__(self, batch_size: int, tidy: Callable[[], object]) -> None:
        self._batch_size, self._tidy = batch_size, tidy
        self._closing = Event()
        watcher = Watcher(self._closing, on_text=lambda text: None)
        self._thread = ThreadPoolExecutor(1, "models", WATCHER.set, (watcher,))
        self._waiting: dict[_Work, deque[_Job]] = defaultdict(deque)

    async def call(self, function: Callable[..., _Answer], *arguments: Any) -> _Answer:
        return await asyncio.wrap_future(self._submit(function, *arguments))

    async def steps(self, iterator: Iterator[_Answer]) -> AsyncIterator[_Answer]:
        while (step := await self.call(next, iterator, None)) is not None:
            yield step

    async def merged(
        self, work: Callable[[list[_Item]], list[_Answer]], items: Sequence[_Item]
    ) -> list[_Answer]:
        """`work(items)`, in one call with the items of others who wait for the same work."""
        job = _Job(items, Future())
        self._waiting[work].append(job)
        self._submit(self._run_batch, work)
        return await asyncio.wrap_future(job.answers)

    def close(self) -> None:
        """Drop what waits, and stop a local model in the middle of its batch."""
        self._closing.set()
        self._thread.shutdown(wait=False, cancel_futures=True)

    def _submit(self, function: Callable[..., _Answer], *arguments: Any) -> Future[_Answer]:
        future = self._thread.submit(function, *arguments)
        self._thread.submit(self._tidy)
        return future

    def _run_batch(self, work: _Work) -> None:
        waiting, room = self._waiting[work], self._batch_size
        jobs: list[_Job] = []
        while waiting and (not jobs or len(waiting[0].items) <= room):
            job = waiting.popleft()
            if job.answers.set_running_or_notify_cancel():
                jobs.append(job)
                room -= len(job.items)
            if not waiting and room > 0:
                time.sleep(_GATHERING_SECONDS)
        if jobs:
            _answer(work, jobs)


def _answer(work: _Work, jobs: list[_Job]) -> None:
    """If the batch fails, its halves are tried, so that a fault reaches only its own request."""
    try:
        answers = work([item for job in jobs for item in job.items])
    except Exception as error:
        if len(jobs) == 1 or isinstance(error, StoppedError):
            for job in jobs:
                job.answers.set_exception(error)
        else:
            _answer(work, jobs[: len(jobs) // 2])
            _answer(work, jobs[len(jobs) // 2 :])
    else:
        for job in jobs:
            job.answers.set_result(answers[: len(job.items)])
            answers = answers[len(job.items) :]
