"""The one way in which this package opens a SQLite file."""

import sqlite3
from collections.abc import Callable
from pathlib import Path

from tenacity import retry, retry_if_exception_message, stop_after_delay, wait_random

from explicitate.core.errors import ExplicitateError

_PATIENCE = 120


def connect(
    path: Path,
    schema: str,
    version: int,
    migrate: Callable[[sqlite3.Connection, int], None] | None = None,
) -> sqlite3.Connection:
    """Open or create a versioned database that threads and processes can share.

    `migrate` brings an older version's rows up to date, once `schema` has added what is missing.
    """
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # Stores and caches reveal what is being translated.
        connection = sqlite3.connect(path, timeout=_PATIENCE, check_same_thread=False)
        (found,) = connection.execute("PRAGMA user_version").fetchone()
        if found == 0:
            _use_write_ahead_log(connection)
            connection.executescript(
                f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {version}; COMMIT;"
            )
        elif found < version and migrate:
            with connection:
                connection.executescript(f"BEGIN IMMEDIATE; {schema}")
                # Another process may have been quicker.
                if (found := connection.execute("PRAGMA user_version").fetchone()[0]) < version:
                    migrate(connection, found)
                    connection.execute(f"PRAGMA user_version = {version}")
        connection.execute("PRAGMA synchronous = NORMAL")
    except (OSError, sqlite3.DatabaseError) as error:
        raise ExplicitateError(f"cannot open {path}: {error}") from None
    if found > version:
        connection.close()
        raise ExplicitateError(f"{path} was written by a newer explicitate: please upgrade")
    return connection


def temporary(schema: str) -> sqlite3.Connection:
    """A database on disk that goes with its connection, even if the process is killed."""
    connection = sqlite3.connect("", check_same_thread=False)
    connection.executescript(schema)
    return connection


@retry(
    retry=retry_if_exception_message("database is locked"),
    stop=stop_after_delay(_PATIENCE),
    wait=wait_random(0, 0.05),
    reraise=True,
)
def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Where two processes do this at once, SQLite fails one instead of letting it wait."""
    connection.execute("PRAGMA journal_mode = WAL")
