"""An explicitator that many callers share, over HTTP or MCP."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from explicitate.api import Explicitator
from explicitate.core.pair import Detection, Pair
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.formats.base import Defaults
from explicitate.server.worker import Worker

# Every other caller waits for the batch that is running.
_SHARED_BATCH_SIZE = 64


class Service:
    def __init__(self, explicitator: Explicitator, *, saves_rules: bool = False) -> None:
        if "batch_size" not in explicitator.settings.model_fields_set:
            explicitator = explicitator.with_settings(batch_size=_SHARED_BATCH_SIZE)
        self.explicitator = explicitator
        self.saves_rules = saves_rules
        """Whether one caller's rule in chat goes in the glossary, and so holds for all."""
        self.defaults = Defaults.of(explicitator.settings)
        self._batch_size = explicitator.settings.batch_size
        # Nobody is there to be told which names were withheld, so they must not pile up.
        self.worker = Worker(self._batch_size, explicitator.knowledge.take_unfetched)
        self._callers = count()
        # Whoever chose the rules wants no language model.
        detector = "classifier" if explicitator.settings.system == "rules" else "agent"
        self._detect = partial(explicitator.detect, system=detector)

    async def explicitate(self, segments: Sequence[Segment]) -> AsyncIterator[Result]:
        if len(segments) > self._batch_size:
            # A stream of its own remembers each document from one batch to the next.
            async for result in self.worker.steps(self.explicitator.stream(segments)):
                yield result
            return
        # Two callers may give their documents the same name.
        caller = next(self._callers)
        own = [replace(one, doc=one.doc and f"{caller}/{one.doc}") for one in segments]
        for result in await self.worker.merged(self.explicitator.run, own):
            yield result

    async def detect(self, pairs: Sequence[Pair]) -> AsyncIterator[Detection]:
        for start in range(0, len(pairs), self._batch_size):
            batch = pairs[start : start + self._batch_size]
            for detection in await self.worker.merged(self._detect, batch):
                yield detection
