"""Saved conversations, in one SQLite file that only its owner can read."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from sqlite3 import Connection
from textwrap import shorten

from pydantic import BaseModel, ValidationError

from explicitate.agents.assistant.state import Record, State
from explicitate.agents.reviser.earlier import upgraded
from explicitate.core.errors import ExplicitateError, InputError, describe
from explicitate.core.sqlite import connect

FORMAT_VERSION = 2
_SCHEMA = """CREATE TABLE IF NOT EXISTS conversations (
    id TEXT PRIMARY KEY, title TEXT NOT NULL, updated TEXT NOT NULL, record TEXT NOT NULL
);"""
_TITLE_CHARACTERS = 60


class Listing(BaseModel):
    id: str
    title: str
    updated: datetime


class Storage:
    def __init__(self, home: Path) -> None:
        self._path = home / "conversations.sqlite"

    def save(self, id: str, record: Record) -> None:
        passage = record.state.passage
        text = (
            passage.result.translation if passage else "".join(t.message for t in record.turns[:1])
        )
        title = shorten(text, _TITLE_CHARACTERS, placeholder="…")
        row = id, title, datetime.now(UTC).isoformat(), record.model_dump_json()
        with self._open() as db:
            db.execute("REPLACE INTO conversations VALUES (?, ?, ?, ?)", row)

    def load(self, id: str) -> Record:
        with self._open() as db:
            row = db.execute("SELECT record FROM conversations WHERE id = ?", [id]).fetchone()
        if row is None:
            raise InputError(f"there is no conversation {id!r}")
        try:
            return Record.model_validate_json(row[0])
        except ValidationError as error:
            raise ExplicitateError(f"conversation {id} is damaged: {describe(error)}") from None

    def delete(self, id: str) -> bool:
        with self._open() as db:
            db.execute("PRAGMA secure_delete = ON")
            return bool(db.execute("DELETE FROM conversations WHERE id = ?", [id]).rowcount)

    def listings(self) -> list[Listing]:
        """The latest first."""
        with self._open() as db:
            rows = db.execute("SELECT id, title, updated FROM conversations ORDER BY updated DESC")
            return [Listing(id=id, title=title, updated=updated) for id, title, updated in rows]

    @contextmanager
    def _open(self) -> Iterator[Connection]:
        with closing(connect(self._path, _SCHEMA, FORMAT_VERSION, _migrate)) as db, db:
            yield db


def _migrate(db: Connection, version: int) -> None:
    """In version 1, edits had no `gloss`."""
    for (id,) in db.execute("SELECT id FROM conversations").fetchall():
        (text,) = db.execute("SELECT record FROM conversations WHERE id = ?", [id]).fetchone()
        with suppress(ValidationError):  # A damaged one stays as it is, and says so when resumed.
            old = Record.model_validate_json(text)
            new = old.but(state=_upgraded(old.state), past=tuple(map(_upgraded, old.past)))
            query = "UPDATE conversations SET record = ? WHERE id = ?"
            db.execute(query, [new.model_dump_json(), id])


def _upgraded(state: State) -> State:
    if (passage := state.passage) is None:
        return state
    result = upgraded(passage.result, passage.segment.audience.language)
    return state.but(passage=passage.but(result=result))
