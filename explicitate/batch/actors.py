"""What runs on Ray: many workers, and one desk from which they borrow the user's files."""

import os
import pickle
import sqlite3
from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, cast

import ray
from ray.exceptions import RayTaskError

from explicitate.batch.progress import Progress, Unit
from explicitate.core.errors import ExplicitateError
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.core.settings import Settings
from explicitate.knowledge.base import KnowledgeBase, Sources, Unfetched
from explicitate.knowledge.entity import Entity
from explicitate.knowledge.glossary import Glossary
from explicitate.llm.lazy import LazyModel
from explicitate.llm.protocol import Usage
from explicitate.systems import System, build_system
from explicitate.tools.alignment import EmbeddingAligner

_REMEMBERED_READS = 20_000


class Outcome(NamedTuple):
    unit: Unit
    results: list[Result]
    unfetched: Unfetched
    usage: Usage


class Desk:
    """Sits on the driver's machine. It alone talks to Wikimedia, under one cache and one limit."""

    def __init__(self, settings: Settings, progress: Path, folder: Path) -> None:
        os.chdir(folder)
        self._sources, self._progress = Sources.open(settings), Progress(progress)

    def segments(self, unit: Unit) -> list[Segment]:
        return list(self._progress.segments(unit))

    def glossary(self) -> Glossary:
        return self._sources.glossary

    def read(self, layer: int, method: str, argument: Any) -> Any:
        return getattr(self._sources.layers[layer], method)(argument)

    def wikimedia(self, method: str, *arguments: Any) -> Any:
        return getattr(self._sources.wikimedia, method)(*arguments)


class Worker:
    """Takes a unit's bounds, and gives its outcome. Ray repeats the unit if the worker dies."""

    def __init__(self, settings: Settings, desk: Any) -> None:
        self._settings, self._desk = settings, desk
        self._model = LazyModel(settings)

    def __call__(self, row: dict[str, Any]) -> dict[str, bytes]:
        unit, before = Unit(**row), copy(self._model.usage)
        outcome: Outcome | Exception
        try:
            results = list(self._system(_ask(self._desk.segments, unit)))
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
        read = lru_cache(_REMEMBERED_READS)(partial(_ask, self._desk.read))
        layers = [_Layer(partial(read, n)) for n in range(1 + len(self._settings.knowledge))]
        wikimedia = _Wikimedia(self._desk, read.cache_clear) if self._settings.online else None
        sources = Sources(_ask(self._desk.glossary), cast(Any, layers), cast(Any, wikimedia))
        return KnowledgeBase(self._settings, sources)


class _Layer:
    """Stands in for one of the desk's stores."""

    def __init__(self, read: Callable[[str, Any], Any]) -> None:
        self._read = read

    def ids(self, name: str) -> list[str]:
        return list(self._read("ids", name))

    def get(self, ids: Iterable[str]) -> dict[str, Entity]:
        return dict(self._read("get", tuple(ids)))


class _Wikimedia:
    """Stands in for the desk's. Any call may add to the store, so what was read is forgotten."""

    def __init__(self, desk: Any, forget: Callable[[], None]) -> None:
        self._desk, self._forget = desk, forget

    def __getattr__(self, method: str) -> Callable[..., Any]:
        self._forget()
        return partial(_ask, self._desk.wikimedia, method)


def _ask(method: Any, *arguments: Any) -> Any:
    try:
        return ray.get(method.remote(*arguments))
    except RayTaskError as error:
        raise error.cause from None
