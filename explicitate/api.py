"""The Python API."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import Any, Self

from explicitate import formats
from explicitate.batch.run import Summary, read_input, write_output
from explicitate.core.locale import Audience, Locale
from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.core.settings import Settings
from explicitate.formats.rows import Defaults
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Entity
from explicitate.llm.lazy import LazyModel
from explicitate.llm.protocol import LanguageModel
from explicitate.systems import System, build_system
from explicitate.tools.alignment import Aligner, EmbeddingAligner
from explicitate.tools.toolkit import Toolkit


class Explicitator:
    """Holds the model and the knowledge, which load when first needed. Threads may share it.

    Keyword arguments are settings: `Explicitator(source_locale="fr", online=True)`.
    """

    def __init__(
        self,
        settings: Settings | None = None,
        *,
        language_model: LanguageModel | None = None,
        word_aligner: Aligner | None = None,
        **values: Any,
    ) -> None:
        if settings is None or values:
            settings = Settings.load(**dict(settings or {}) | values)
        self.settings = settings
        self.model = language_model or LazyModel(settings)
        self._aligner = word_aligner or EmbeddingAligner(settings.aligner, settings.device)
        self._defaults = Defaults(
            Audience.parse(settings.audience, settings.profile),
            Locale.parse(settings.source_locale) if settings.source_locale else None,
        )
        self._lock = RLock()

    def text(
        self,
        translation: str = "",
        *,
        source: str = "",
        source_locale: str | None = None,
        audience: str | None = None,
    ) -> Result:
        """Explicitate one passage. With only `source`, the model translates first."""
        row = {
            "translation": translation,
            "source": source,
            "from": source_locale,
            "audience": audience,
        }
        return self.run([row])[0]

    def run(self, rows: Iterable[Segment | dict[str, Any]]) -> list[Result]:
        """Explicitate segments, or rows as in a JSONL file, in batches."""
        return list(self.stream(rows))

    def stream(self, rows: Iterable[Segment | dict[str, Any]]) -> Iterator[Result]:
        """Like `run`, but reads and yields a batch at a time."""
        segments = (r if isinstance(r, Segment) else self._defaults.segment(r) for r in rows)
        results: Iterator[Result] | None = None
        while True:
            with self._lock:
                results = results or self._system(segments)
                result = next(results, None)
            if result is None:
                return
            yield result

    def run_file(
        self,
        source: str | PathLike[str],
        target: str | PathLike[str],
        on_start: Callable[[int], None] | None = None,
        on_result: Callable[[Result], None] | None = None,
    ) -> Summary:
        """Explicitate a file into another. `on_start` gets the number of segments."""
        file = read_input(Path(source), Path(target), self._defaults)
        if on_start:
            on_start(len(file.segments))
        return write_output(file, Path(target), self.stream, on_result)

    def entities_used(self, source: str | PathLike[str]) -> list[Entity]:
        """Every entity that a run on this file consults, the gazetteer's apart.

        It repeats the run, which costs little once the model's replies are cached.
        """
        segments = formats.read(Path(source), self._defaults).segments
        with self._lock, self.knowledge.recording() as ids:
            self.run(segments)
        return list(self.knowledge.get(sorted(ids)).values())

    async def atext(self, translation: str = "", **options: Any) -> Result:
        """`text`, without blocking the event loop."""
        return await asyncio.to_thread(self.text, translation, **options)

    async def arun(self, rows: Iterable[Segment | dict[str, Any]]) -> list[Result]:
        """`run`, without blocking the event loop."""
        return await asyncio.to_thread(self.run, rows)

    @cached_property
    def knowledge(self) -> KnowledgeBase:
        return KnowledgeBase(self.settings)

    @property
    def tools(self) -> Toolkit:
        return Toolkit(self.knowledge, self._aligner)

    @cached_property
    def _system(self) -> System:
        return build_system(self.settings, self.model, self.knowledge, self._aligner)

    def close(self) -> None:
        with self._lock:
            self.model.close()
            vars(self).pop("_system", None)
            if knowledge := vars(self).pop("knowledge", None):
                knowledge.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def explicitate(translation: str = "", *, source: str = "", **settings: Any) -> Result:
    """Explicitate one passage. For several, an `Explicitator` loads the model only once."""
    with Explicitator(**settings) as explicitator:
        return explicitator.text(translation, source=source)
