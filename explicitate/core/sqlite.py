"""The one way in which this package opens a SQLite file."""

import sqlite3
from pathlib import Path

from explicitate.core.errors import ExplicitateError


def connect(path: Path, schema: str, version: int) -> sqlite3.Connection:
    """Open or create a versioned database that threads and processes can share."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # Stores and caches reveal what is being translated.
        connection = sqlite3.connect(path, timeout=120, check_same_thread=False)
        (found,) = connection.execute("PRAGMA user_version").fetchone()
        if found == 0:
            connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript(
                f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {version}; COMMIT;"
            )
        connection.execute("PRAGMA synchronous = NORMAL")
    except (OSError, sqlite3.DatabaseError) as error:
        raise ExplicitateError(f"cannot open {path}: {error}") from None
    if found > version:
        connection.close()
        raise ExplicitateError(f"{path} was written by a newer explicitate: please upgrade")
    return connection
