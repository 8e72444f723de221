"""What runs on Ray: many workers, and one coordinator from which they get the user's files."""

import os
import pickle
import sqlite3
from collections.abc import Callable
from copy import copy
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import ray
from ray.exceptions import RayTaskError

from explicitate.batch.progress import Progress, Unit
from explicitate.core.errors import ExplicitateError
from explicitate.core.files import replacing
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.core.settings import Settings
from explicitate.knowledge.base import KnowledgeBase, Sources, Unfetched
from explicitate.knowledge.entity import Entity
from explicitate.knowledge.glossary import Glossary
from explicitate.knowledge.store import Store
from explicitate.llm.lazy import LazyModel
from explicitate.llm.protocol import Usage
from explicitate.systems import System, build_system
from explicitate.tools.align import EmbeddingAligner

_CHUNK_BYTES = 1 << 24


class Outcome(NamedTuple):
    unit: Unit
    results: list[Result]
    unfetched: Unfetched
    usage: Usage


class Coordinator:
    """Sits on the driver's machine. It alone talks to Wikimedia, under one cache and one limit."""

    def __init__(self, settings: Settings, progress: Path, folder: Path) -> None:
        os.chdir(folder)
        self._sources, self._progress = Sources.open(settings), Progress(progress)

    def segments(self, unit: Unit) -> list[Segment]:
        return list(self._progress.segments(unit))

    def glossary(self) -> Glossary:
        return self._sources.glossary

    def chunk(self, layer: int, offset: int) -> bytes:
        """A part of a store's backup."""
        path = self._progress.path.with_name(f".layer-{layer}")
        if not path.exists():
            with replacing(path) as draft:
                self._sources.layers[layer].back_up(draft)
        with path.open("rb") as file:
            file.seek(offset)
            return file.read(_CHUNK_BYTES)

    def changes(self, layer: int, mark: int) -> list[tuple[int, str]]:
        return self._sources.layers[layer].changes(mark)

    def wikimedia(self, method: str, *arguments: Any) -> Any:
        return getattr(self._sources.wikimedia, method)(*arguments)


class Worker:
    """Takes a unit's bounds, and gives its outcome. Ray repeats the unit if the worker dies."""

    def __init__(self, settings: Settings, coordinator: Any) -> None:
        self._settings, self._coordinator = settings, coordinator
        self._model = LazyModel(settings)

    def __call__(self, row: dict[str, Any]) -> dict[str, bytes]:
        unit, before = Unit(**row), copy(self._model.usage)
        outcome: Outcome | Exception
        try:
            results = list(self._system(_ask(self._coordinator.segments, unit)))
            unfetched = self._knowledge.take_unfetched()
            outcome = Outcome(unit, results, unfetched, self._model.usage - before)
        except (ExplicitateError, OSError, sqlite3.Error) as error:
            outcome = error  # For the driver to raise: Ray would bury it in tracebacks.
        return {"outcome": pickle.dumps(outcome)}

    @cached_property
    def _system(self) -> System:
        aligner = EmbeddingAligner(self._settings.aligner, self._settings.device)
        return build_system(self._settings, self._model, self._knowledge, aligner)

    @cached_property
    def _knowledge(self) -> KnowledgeBase:
        layers = [_Replica(self._coordinator, n) for n in range(1 + len(self._settings.knowledge))]
        wikimedia: Any = _Wikimedia(self._coordinator, layers[0]) if self._settings.online else None
        sources = Sources(_ask(self._coordinator.glossary), [*layers], wikimedia)
        return KnowledgeBase(self._settings, sources)


class _Replica(Store):
    """A copy of one of the coordinator's stores. Asking it for each name would be the limit."""

    def __init__(self, coordinator: Any, layer: int) -> None:
        super().__init__()
        self._changes = partial(_ask, coordinator.changes, layer)
        with TemporaryDirectory() as folder:
            with Path(folder, "backup").open("wb") as file:
                while chunk := _ask(coordinator.chunk, layer, file.tell()):
                    file.write(chunk)
            self._mark = self.restore(Path(file.name))

    def catch_up(self) -> None:
        while changes := self._changes(self._mark):
            self.put(Entity.model_validate_json(data) for _, data in changes)
            self._mark = changes[-1][0]


class _Wikimedia:
    """Stands in for the coordinator's, any call to which may add to the store."""

    def __init__(self, coordinator: Any, store: _Replica) -> None:
        self._coordinator, self._store = coordinator, store

    def __getattr__(self, method: str) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            answer = _ask(self._coordinator.wikimedia, method, *arguments)
            self._store.catch_up()
            return answer

        return call


def _ask(method: Any, *arguments: Any) -> Any:
    try:
        return ray.get(method.remote(*arguments))
    except RayTaskError as error:
        raise error.cause from None
