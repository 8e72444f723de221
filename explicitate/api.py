"""The Python API."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, Self, TypeVar

from explicitate import formats
from explicitate.batch.job import Job
from explicitate.batch.run import run_job
from explicitate.batch.summary import Summary
from explicitate.batch.work import in_process, on_ray
from explicitate.core.errors import InputError
from explicitate.core.pair import Detection, Pair
from explicitate.core.result import Result
from explicitate.core.segment import Segment, batches
from explicitate.core.settings import Settings
from explicitate.formats.base import Defaults, Layout
from explicitate.formats.rows import segment
from explicitate.knowledge.base import KnowledgeBase
from explicitate.knowledge.entity import Entity
from explicitate.llm.lazy import LazyModel
from explicitate.llm.protocol import LanguageModel
from explicitate.systems import System, build_system
from explicitate.tools.align import Aligner, EmbeddingAligner
from explicitate.tools.toolkit import Toolkit

if TYPE_CHECKING:
    from explicitate.agents.assistant.assistant import Assistant
    from explicitate.agents.reviser.reviser import Reviser

Row = str | Segment | dict[str, Any]
_Item = TypeVar("_Item")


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
            given = settings.model_dump(exclude_unset=True) if settings else {}
            settings = Settings.load(**given | values)
        self.settings = settings
        self.model = language_model or LazyModel(settings)
        self._aligner = word_aligner or EmbeddingAligner(settings.aligner, settings.device)
        self._defaults = Defaults.of(settings)
        self._has_own_parts = bool(language_model or word_aligner)
        self._lock = RLock()
        """Held by whoever uses the model or the knowledge."""

    def with_settings(self, **values: Any) -> Self:
        """A sibling for other readers or edits. The model and the knowledge stay this one's."""
        sibling = type(self)(
            self.settings, language_model=self.model, word_aligner=self._aligner, **values
        )
        sibling.knowledge, sibling._lock = self.knowledge, self._lock
        return sibling

    def text(
        self,
        translation: str = "",
        *,
        source: str = "",
        source_locale: str | None = None,
        audience: str | None = None,
        context: str | None = None,
    ) -> Result:
        """Explicitate one passage. With only `source`, the model translates first."""
        row = {
            "translation": translation,
            "source": source,
            "from": source_locale,
            "audience": audience,
            "context": context,
        }
        return self.run([row])[0]

    def run(self, rows: Iterable[Row]) -> list[Result]:
        """Explicitate translations, segments, or rows as in a JSONL file, in batches."""
        return list(self.stream(rows))

    def stream(self, rows: Iterable[Row]) -> Iterator[Result]:
        """Like `run`, but reads and yields a batch at a time."""
        segments = map(self._segment, _several(rows))
        results: Iterator[Result] | None = None
        while True:
            with self._lock:
                results = results or self._system(segments)
                result = next(results, None)
            if result is None:
                return
            yield result

    def detect(
        self, rows: Iterable[Pair | Segment | dict[str, Any]], **options: Any
    ) -> list[Detection]:
        """Find what the translator made explicit. The options are `stream_detections`'."""
        return list(self.stream_detections(rows, **options))

    def stream_detections(
        self,
        rows: Iterable[Pair | Segment | dict[str, Any]],
        *,
        system: str = "agent",
        classifier: str | PathLike[str] | None = None,
        types: str | Iterable[str] = "all",
    ) -> Iterator[Detection]:
        """A verdict for each row with a source and a translation, a batch at a time.

        `classifier` is a folder that `train` wrote. docs/detection.md describes the rest.
        """
        from explicitate.detection.additions import align_and_spot
        from explicitate.detectors import build_detector
        from explicitate.llm.encoder import shared_encoder

        encoder = shared_encoder(self.settings.device)
        align = partial(align_and_spot, aligner=self._aligner, encoder=encoder)
        with self._lock:
            parts = self.settings, self.model, self.knowledge, align
        trained, wanted = Path(classifier) if classifier else None, Settings.load(types=types).types
        detector = build_detector(system, *parts, trained=trained, types=wanted)
        given = (r if isinstance(r, Pair) else self._segment(r) for r in _several(rows))
        pairs = (one if isinstance(one, Pair) else Pair.of(one) for one in given)
        for batch in batches(pairs, self.settings.batch_size):
            with self._lock:
                detections = detector(batch)
            yield from detections

    def run_file(
        self,
        source: str | PathLike[str],
        target: str | PathLike[str],
        on_start: Callable[[int], None] | None = None,
        on_result: Callable[[Result], None] | None = None,
        *,
        columns: Mapping[str, str] | None = None,
        source_file: str | PathLike[str] | None = None,
        one_document: bool = False,
        report: str | PathLike[str] | None = None,
        ray: str | None = None,
        workers: int | None = None,
    ) -> Summary:
        """Explicitate a file into another, going on from where an earlier call stopped.

        `on_start` gets the number of segments still to do, and `on_result` each of their results.
        docs/batches.md describes the other options.
        """
        layout = Layout(columns or {}, Path(source_file) if source_file else None, one_document)
        defaults = Defaults.of(self.settings, layout)
        job = Job(Path(source), Path(target), defaults, Path(report) if report else None)
        with self._lock:
            knowledge = self.knowledge  # A bad pack or glossary is refused before Ray starts.
        if ray is None and workers:
            raise InputError("--workers needs --ray: try --ray local")
        if ray is None:
            return run_job(job, in_process(self.stream, self.model, knowledge), on_start, on_result)
        if self._has_own_parts:
            raise InputError("Ray's workers load the model and the aligner that the settings name")
        return run_job(job, on_ray(ray, workers, self.settings), on_start, on_result)

    def entities_used(self, source: str | PathLike[str]) -> list[Entity]:
        """Every entity that a run on this file consults, the gazetteer's apart.

        It repeats the run, which costs little once the model's replies are cached.
        """
        segments = formats.read(Path(source), self._defaults).segments
        with self._lock, self.knowledge.recording() as ids:
            deque(self.stream(s for s in segments if isinstance(s, Segment)), maxlen=0)
        return list(self.knowledge.get(sorted(ids)).values())

    async def atext(self, translation: str = "", **options: Any) -> Result:
        """`text`, without blocking the event loop."""
        return await asyncio.to_thread(self.text, translation, **options)

    async def arun(self, rows: Iterable[Row]) -> list[Result]:
        """`run`, without blocking the event loop."""
        return await asyncio.to_thread(self.run, rows)

    @cached_property
    def knowledge(self) -> KnowledgeBase:
        return KnowledgeBase(self.settings)

    @property
    def tools(self) -> Toolkit:
        return Toolkit(self.knowledge, self._aligner)

    @property
    def reviser(self) -> "Reviser":
        """Changes one edit of a result: `reviser.revise(segment, result, Shorten(...))`."""
        from explicitate.agents.reviser.reviser import Reviser

        with self._lock:
            return Reviser(self.model, self.knowledge, self._aligner, self.settings, self._lock)

    @cached_property
    def assistant(self) -> "Assistant":
        """Holds conversations: `assistant.start().send("...")`."""
        from explicitate.agents.assistant.assistant import Assistant
        from explicitate.agents.assistant.workspace import Means

        reviser = self.reviser
        return Assistant(
            Means(self.stream, reviser, self.model, self.knowledge, self.settings, self._lock)
        )

    @cached_property
    def _system(self) -> System:
        return build_system(self.settings, self.model, self.knowledge, self._aligner)

    def _segment(self, row: Row) -> Segment:
        if isinstance(row, Segment):
            return row
        if not isinstance(row, str | Mapping):
            raise InputError(f"a row is a string, a dict or a Segment, not {type(row).__name__}")
        return segment({"translation": row} if isinstance(row, str) else row, self._defaults)

    def close(self) -> None:
        with self._lock:
            self.model.close()
            # Dropping the cached properties lets a later call load them again.
            vars(self).pop("_system", None)
            vars(self).pop("assistant", None)
            if knowledge := vars(self).pop("knowledge", None):
                knowledge.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _several(rows: Iterable[_Item]) -> Iterable[_Item]:
    """A lone string or dict would be read as its letters or its keys."""
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise InputError("give a list of rows, even if there is only one")
    return rows


def explicitate(translation: str = "", *, source: str = "", **settings: Any) -> Result:
    """Explicitate one passage. For several, an `Explicitator` loads the model only once."""
    with Explicitator(**settings) as explicitator:
        return explicitator.text(translation, source=source)
