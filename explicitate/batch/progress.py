"""A run's segments and results on disk: what keeps memory flat, and lets the run resume."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from explicitate.core.result import Result
from explicitate.core.segment import Segment
from explicitate.core.sqlite import connect
from explicitate.formats.base import Unreadable
from explicitate.knowledge.base import Unfetched

FORMAT_VERSION = 1
# `first` is the position of the document's first segment.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS segments (position INTEGER PRIMARY KEY, first INTEGER, doc TEXT, data);
CREATE INDEX IF NOT EXISTS by_first ON segments (first);
CREATE INDEX IF NOT EXISTS by_doc ON segments (doc) WHERE doc NOT NULL;
CREATE TABLE IF NOT EXISTS units (start INTEGER PRIMARY KEY, stop INTEGER, size INTEGER, done);
CREATE TABLE IF NOT EXISTS results (position INTEGER PRIMARY KEY, data);
CREATE TABLE IF NOT EXISTS names (fate, text, language, PRIMARY KEY (fate, text, language));
"""
_ADD_SEGMENT = """
INSERT INTO segments VALUES
(:position, coalesce((SELECT first FROM segments WHERE doc = :doc), :position), :doc, :data)
"""
_IN_UNIT = "FROM segments WHERE first >= ? AND first < ? ORDER BY first, position"
_SEGMENT = TypeAdapter(Segment)


class Unit(NamedTuple):
    """The whole documents that begin in a range of positions: one call of a system.

    Units depend on the input alone, so they are the same in an unbroken, a resumed and a Ray run.
    """

    start: int
    stop: int
    size: int


class Progress:
    """Each step is one transaction, so a kill at any moment leaves it done or not begun."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._db = connect(path, _SCHEMA, FORMAT_VERSION)

    def plan(self, segments: Iterable[Segment | Unreadable], unit_size: int) -> None:
        with self._db:
            for position, segment in enumerate(segments):
                if isinstance(segment, Unreadable):
                    self._put(position, segment.result)
                else:
                    data = _SEGMENT.dump_json(segment, exclude_defaults=True)
                    row = {"position": position, "doc": segment.doc, "data": data}
                    self._db.execute(_ADD_SEGMENT, row)
            sizes = self._db.execute("SELECT first, count(*) FROM segments GROUP BY first")
            self._db.executemany("INSERT INTO units VALUES (?, ?, ?, 0)", _pack(sizes, unit_size))

    def units(self, *, done: bool) -> list[Unit]:
        rows = self._db.execute("SELECT start, stop, size FROM units WHERE done = ?", [done])
        return [Unit(*row) for row in rows]

    def segments(self, unit: Unit) -> Iterator[Segment]:
        for (data,) in self._db.execute(f"SELECT data {_IN_UNIT}", unit[:2]):
            yield _SEGMENT.validate_json(data)

    def save(
        self, unit: Unit, results: Iterable[Result], unfetched: Callable[[], Unfetched]
    ) -> None:
        """`unfetched` is asked once the results have been made."""
        with self._db:
            positions = self._db.execute(f"SELECT position {_IN_UNIT}", unit[:2])
            for (position,), result in zip(positions, results, strict=True):
                error = result.error and f"segment {position + 1}: {result.error}"
                self._put(position, result.model_copy(update={"error": error}))
            for fate, names in unfetched()._asdict().items():
                rows = ((fate, *name) for name in names)
                self._db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?)", rows)
            self._db.execute("UPDATE units SET done = 1 WHERE start = ?", [unit.start])

    def results(self) -> Iterator[Result]:
        """In the input's order."""
        for (data,) in self._db.execute("SELECT data FROM results ORDER BY position"):
            yield Result.model_validate_json(data)

    def reviewed(self) -> Iterator[tuple[Segment, Result]]:
        query = "SELECT s.data, r.data FROM segments s JOIN results r USING (position)"
        for segment, result in self._db.execute(f"{query} ORDER BY position"):
            yield _SEGMENT.validate_json(segment), Result.model_validate_json(result)

    def count_names(self, fate: str) -> int:
        (count,) = self._db.execute("SELECT count(*) FROM names WHERE fate = ?", [fate]).fetchone()
        return int(count)

    def close(self) -> None:
        self._db.close()

    def _put(self, position: int, result: Result) -> None:
        self._db.execute("REPLACE INTO results VALUES (?, ?)", [position, result.model_dump_json()])


def _pack(documents: Iterable[tuple[int, int]], limit: int) -> Iterator[Unit]:
    """Units of up to `limit` segments, or of one longer document."""
    unit = Unit(0, 0, 0)
    for first, size in documents:
        if unit.size and unit.size + size > limit:
            yield unit
            unit = Unit(first, first, 0)
        unit = Unit(unit.start, first + 1, unit.size + size)
    if unit.size:
        yield unit
