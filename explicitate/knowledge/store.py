"""The SQLite store: the offline base, and the cache of what Wikimedia has answered."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path

from explicitate.core.segment import batches
from explicitate.core.sqlite import connect, temporary
from explicitate.knowledge.entity import Entity, name_key

FORMAT_VERSION = 1
_SCHEMA = """
CREATE TABLE IF NOT EXISTS entities (id TEXT PRIMARY KEY, data TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS names (key TEXT, id TEXT, PRIMARY KEY (key, id)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT, time REAL);
"""
_LISTED = "(SELECT value FROM json_each(?))"
_WRITE_BATCH = 5000


class Store:
    """Entities by id and by name."""

    def __init__(self, path: Path | None = None) -> None:
        self._db = connect(path, _SCHEMA, FORMAT_VERSION) if path else temporary(_SCHEMA)

    def __len__(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM entities").fetchone()[0])

    def __bool__(self) -> bool:
        return self._db.execute("SELECT 1 FROM entities LIMIT 1").fetchone() is not None

    def __iter__(self) -> Iterator[Entity]:
        for (data,) in self._db.execute("SELECT data FROM entities ORDER BY id"):
            yield Entity.model_validate_json(data)

    def get(self, ids: Iterable[str]) -> dict[str, Entity]:
        if not (wanted := list(ids)):
            return {}
        query = "SELECT id, data FROM entities WHERE id IN " + _LISTED
        rows = self._db.execute(query, [json.dumps(wanted)])
        return {id: Entity.model_validate_json(data) for id, data in rows}

    def find(self, name: str) -> list[Entity]:
        """The entities that go by this name in any language."""
        query = "SELECT data FROM names JOIN entities USING (id) WHERE key = ? ORDER BY id"
        rows = self._db.execute(query, [name_key(name)])
        return [Entity.model_validate_json(data) for (data,) in rows]

    def ids(self, name: str) -> list[str]:
        rows = self._db.execute("SELECT id FROM names WHERE key = ?", [name_key(name)])
        return [id for (id,) in rows]

    def put(self, entities: Iterable[Entity]) -> int:
        """Add entities, all or none, merging each into what is stored. Returns their number."""
        count = 0
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            for batch in batches(entities, _WRITE_BATCH):
                self._write(batch)
                count += len(batch)
        return count

    def _write(self, batch: list[Entity]) -> None:
        merged = self.get(entity.id for entity in batch)
        self._db.executemany("DELETE FROM names WHERE key = ? AND id = ?", _index(merged))
        for entity in batch:
            merged[entity.id] = merged[entity.id].merged(entity) if entity.id in merged else entity
        self._db.executemany(
            "REPLACE INTO entities VALUES (?, ?)",
            ((id, entity.model_dump_json(exclude_unset=True)) for id, entity in merged.items()),
        )
        self._db.executemany("INSERT INTO names VALUES (?, ?)", _index(merged))

    def back_up(self, path: Path) -> None:
        with closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)

    def restore(self, path: Path) -> int:
        """Become a copy of a backup. Returns the mark from which to follow the original."""
        with closing(sqlite3.connect(path)) as copy:
            copy.backup(self._db)
        return int(self._db.execute("SELECT max(rowid) FROM entities").fetchone()[0] or 0)

    def changes(self, mark: int) -> list[tuple[int, str]]:
        """The next entities written since `mark`, as JSON, each behind its own mark."""
        query = "SELECT rowid, data FROM entities WHERE rowid > ? ORDER BY rowid LIMIT ?"
        return self._db.execute(query, [mark, _WRITE_BATCH]).fetchall()

    def recall(self, questions: Iterable[str], max_age: float) -> dict[str, str]:
        """The answers that a service gave in the last `max_age` seconds."""
        rows = self._db.execute(
            f"SELECT question, answer FROM answers WHERE question IN {_LISTED} AND time > ?",
            [json.dumps(list(questions)), time.time() - max_age],
        )
        return dict(rows)

    def remember(self, answers: Mapping[str, str]) -> None:
        """Keep a service's answers. "Nothing there" is an answer; a failure is not."""
        with self._db:
            self._db.executemany(
                "REPLACE INTO answers VALUES (?, ?, ?)",
                ((question, answer, time.time()) for question, answer in answers.items()),
            )

    def close(self) -> None:
        self._db.close()


def _index(entities: Mapping[str, Entity]) -> list[tuple[str, str]]:
    return [
        (key, id)
        for id, entity in entities.items()
        for key in {name_key(name) for name in set(entity.names())}
        if key
    ]
