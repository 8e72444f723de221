"""The SQLite store: the offline base, and the cache of what Wikimedia has answered."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from explicitate.core.segment import batches
from explicitate.core.sqlite import connect, temporary
from explicitate.knowledge.entity import Entity, name_key

FORMAT_VERSION = 2
_SCHEMA = """
CREATE TABLE IF NOT EXISTS entities (id TEXT PRIMARY KEY, data TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS names (key TEXT, id TEXT, PRIMARY KEY (key, id)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS parts (
    key TEXT, fame REAL, id TEXT, PRIMARY KEY (key, fame DESC, id)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT, time REAL);
"""
_LISTED = "(SELECT value FROM json_each(?))"
_WRITE_BATCH = 5000
_PART_WORDS = 2
_SHORTEST_PART = 3


class Store:
    """Entities by id and by name."""

    def __init__(self, path: Path | None = None) -> None:
        self._db = connect(path, _SCHEMA, FORMAT_VERSION, _migrate) if path else temporary(_SCHEMA)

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
        """The entities that go by this name in any language, or that it redirects to."""
        query = "SELECT data FROM names JOIN entities USING (id) WHERE key = ? ORDER BY id"
        rows = self._db.execute(query, [name_key(name)])
        return [Entity.model_validate_json(data) for (data,) in rows]

    def ids(self, name: str) -> list[str]:
        rows = self._db.execute("SELECT id FROM names WHERE key = ?", [name_key(name)])
        return [id for (id,) in rows]

    def ids_with_part(self, part: str, limit: int) -> list[str]:
        """The best-known entities whose label begins or ends with these words."""
        query = "SELECT id FROM parts WHERE key = ? ORDER BY fame DESC, id LIMIT ?"
        return [id for (id,) in self._db.execute(query, [name_key(part), limit])]

    def ids_with_stems(self, stems: Sequence[str], slack: int, limit: int) -> list[str]:
        """The entities with a name whose words begin so, and have `slack` more letters at most."""
        if not all(stem.isalnum() for stem in stems):
            return []
        query = """SELECT DISTINCT id FROM names WHERE key >= ?1 AND key < ?1 || char(1114111)
            AND key GLOB ?2 AND length(key) <= ?3 ORDER BY length(key), id LIMIT ?4"""
        values = [stems[0], "* ".join(stems) + "*", len(" ".join(stems)) + slack, limit]
        return [id for (id,) in self._db.execute(query, values)]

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
        self._db.executemany(
            "DELETE FROM parts WHERE key = ? AND fame = ? AND id = ?", _parts(merged.values())
        )
        for entity in batch:
            merged[entity.id] = merged[entity.id].merged(entity) if entity.id in merged else entity
        self._db.executemany(
            "REPLACE INTO entities VALUES (?, ?)",
            ((id, entity.model_dump_json(exclude_unset=True)) for id, entity in merged.items()),
        )
        self._db.executemany("INSERT INTO names VALUES (?, ?)", _index(merged))
        self._db.executemany("INSERT INTO parts VALUES (?, ?, ?)", _parts(merged.values()))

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
        for key in {
            name_key(name) for name in set(entity.names()).union(*entity.redirects.values())
        }
        if key
    ]


def _parts(entities: Iterable[Entity]) -> Iterator[tuple[str, float, str]]:
    """The first and last words of each label, by which texts shorten it."""
    for entity in entities:
        keys = set()
        for label in {*entity.labels.values(), *entity.titles.values()}:
            words = name_key(label.partition(" (")[0].partition(",")[0]).split()
            for size in range(1, min(len(words), _PART_WORDS + 1)):
                keys |= {" ".join(words[:size]), " ".join(words[-size:])}
        yield from ((key, entity.fame, entity.id) for key in keys if len(key) >= _SHORTEST_PART)


def _migrate(db: sqlite3.Connection, version: int) -> None:
    """Version 1 had no index of parts, and took the titles of redirects for aliases."""
    stored = (Entity.model_validate_json(row[0]) for row in db.execute("SELECT data FROM entities"))
    db.executemany("INSERT INTO parts VALUES (?, ?, ?)", _parts(stored))
    for language, title, id in _possible_redirects(db):
        row = db.execute("SELECT data FROM entities WHERE id = ?", [id]).fetchone()
        if row and (entity := _demoted(Entity.model_validate_json(row[0]), language, title)):
            data = entity.model_dump_json(exclude_unset=True)
            db.execute("UPDATE entities SET data = ? WHERE id = ?", [data, id])
            # Should Wikidata have the alias too, the next look-up brings it back.
            db.execute("DELETE FROM answers WHERE question = ?", [f"item:{language}:{id}"])


def _possible_redirects(db: sqlite3.Connection) -> Iterator[tuple[str, str, str]]:
    """Each language, title and entity that Wikipedia joined, and Wikidata did not confirm."""

    def answer(question: str) -> Any:
        row = db.execute("SELECT answer FROM answers WHERE question = ?", [question]).fetchone()
        return row and json.loads(row[0])

    query = "SELECT question FROM answers WHERE question GLOB 'title:*' AND answer != 'null'"
    for (question,) in db.execute(query).fetchall():
        _, language, title = question.split(":", 2)
        if (id := answer(question)) not in (answer(f"namesakes:{language}:{title}") or []):
            # A merged item is stored under its new id.
            yield language, title, answer(f"item:mul:{id}") or id


def _demoted(entity: Entity, language: str, title: str) -> Entity | None:
    """The entity with this alias as a redirect; `None` if version 1 would not have added it."""
    aliases = entity.aliases.get(language, [])
    if title not in aliases:
        return None
    demoted = entity.merged(
        Entity(
            id=entity.id,
            aliases={language: [alias for alias in aliases if alias != title]},
            redirects={language: [*entity.redirects.get(language, []), title]},
        )
    )
    return None if demoted.is_called(title) else demoted
