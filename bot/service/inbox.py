"""Messages on disk, from before the platform is told of their arrival until they are replied to.

Calls are synchronous and made on the event loop: checking, storing and queueing a message is then
one step that no second delivery can come between.
"""

import hashlib
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from bot.incoming import Incoming
from bot.reply import Reply
from bot.service.database import open_private
from bot.service.logs import log_failure
from bot.service.transport import Arrival

DAY = 86_400
# Both platforms give up on a delivery within a day.
_SEEN_SECONDS = 2 * DAY
_MIGRATIONS = (
    """
    CREATE TABLE messages (
        number INTEGER PRIMARY KEY AUTOINCREMENT,
        arrival BLOB NOT NULL,
        received REAL NOT NULL,
        reply BLOB,
        warned INTEGER NOT NULL DEFAULT 0,
        starts INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE seen (digest BLOB PRIMARY KEY, at REAL NOT NULL) WITHOUT ROWID;
    CREATE TABLE threads (digest BLOB PRIMARY KEY, at REAL NOT NULL) WITHOUT ROWID
    """,
)
_ARRIVAL = TypeAdapter(Arrival)
_REPLY = TypeAdapter(Reply)


@dataclass(eq=False)
class Entry:
    """`starts` counts the times that the dialogue began on this message."""

    number: int
    arrival: Arrival
    received: float
    reply: Reply | None = None
    warned: bool = False
    starts: int = 0

    @property
    def incoming(self) -> Incoming:
        return self.arrival.incoming


class Inbox:
    def __init__(self, path: Path) -> None:
        self._db = open_private(path, _MIGRATIONS)

    def has_seen(self, incoming: Incoming) -> bool:
        return self._holds("seen", _message_digest(incoming))

    def follows(self, incoming: Incoming) -> bool:
        """Whether this person has spoken to the bot in this thread."""
        return self._holds("threads", _thread_digest(incoming))

    def add(self, arrival: Arrival) -> Entry:
        now, incoming = time.time(), arrival.incoming
        with self._db.atomic():
            self._db.execute("INSERT INTO seen VALUES (?, ?)", [_message_digest(incoming), now])
            if incoming.thread:
                self._db.execute(
                    "REPLACE INTO threads VALUES (?, ?)", [_thread_digest(incoming), now]
                )
            cursor = self._db.execute(
                "INSERT INTO messages (arrival, received) VALUES (?, ?)",
                [_ARRIVAL.dump_json(arrival), now],
            )
        return Entry(cursor.lastrowid or 0, arrival, now)

    def unfinished(self) -> list[Entry]:
        return [
            Entry(
                row["number"],
                _ARRIVAL.validate_json(row["arrival"]),
                row["received"],
                _REPLY.validate_json(row["reply"]) if row["reply"] else None,
                bool(row["warned"]),
                row["starts"],
            )
            for row in self._db.query("SELECT * FROM messages ORDER BY number")
        ]

    def update(self, entry: Entry, absorbed: Sequence[Entry] = ()) -> None:
        """Save an entry's progress, and drop the fragments that its reply also answers."""
        reply = _REPLY.dump_json(entry.reply) if entry.reply else None
        self._write(
            (
                "UPDATE messages SET reply = ?, warned = ?, starts = ? WHERE number = ?",
                [reply, entry.warned, entry.starts, entry.number],
            ),
            *(_deletion(fragment) for fragment in absorbed),
        )

    def finish(self, entry: Entry) -> None:
        self._write(_deletion(entry))

    def expire(self, retention_days: int) -> None:
        now = time.time()
        self._write(
            ("DELETE FROM seen WHERE at < ?", [now - _SEEN_SECONDS]),
            ("DELETE FROM threads WHERE at < ?", [now - retention_days * DAY]),
            ("DELETE FROM messages WHERE received < ?", [now - retention_days * DAY]),
        )

    def close(self) -> None:
        self._db.close()

    def _holds(self, table: str, digest: bytes) -> bool:
        found = self._db.execute(f"SELECT 1 FROM {table} WHERE digest = ?", [digest])
        return bool(found.fetchall())

    def _write(self, *statements: tuple[str, Sequence[object]]) -> None:
        # A full disk must not hold back a reply. At worst it is sent again after a restart.
        try:
            with self._db.atomic():
                for sql, values in statements:
                    self._db.execute(sql, values)
        except sqlite3.Error as error:
            log_failure("inbox_write_failed", error)


def _deletion(entry: Entry) -> tuple[str, Sequence[object]]:
    return "DELETE FROM messages WHERE number = ?", [entry.number]


def _message_digest(incoming: Incoming) -> bytes:
    return _digest(incoming.person.platform, incoming.id)


def _thread_digest(incoming: Incoming) -> bytes:
    return _digest(incoming.person.key, incoming.chat, incoming.thread)


def _digest(*parts: str) -> bytes:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=16).digest()
