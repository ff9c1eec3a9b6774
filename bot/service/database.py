"""SQLite files for private things."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

from sqlite_utils import Database

from inference.errors import LawbotError


def open_private(path: Path, migrations: Sequence[str]) -> Database:
    """Open a file that only its owner can read and that keeps no trace of a deleted row."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        database = Database(path)
        # A write-ahead log would hold deleted text until its next checkpoint.
        database.execute("PRAGMA journal_mode = TRUNCATE")
        database.execute("PRAGMA secure_delete = ON")
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if version > len(migrations):
            database.close()
            raise LawbotError(f"{path} was written by a newer lawbot. Upgrade lawbot.")
        for number, script in enumerate(migrations[version:], version + 1):
            database.conn.executescript(f"BEGIN; {script}; PRAGMA user_version = {number}; COMMIT")
    except (OSError, sqlite3.Error) as error:
        raise LawbotError(f"Can't open {path}: {error}") from None
    return database
