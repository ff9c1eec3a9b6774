"""Messages on disk, from before the platform hears of their arrival until they are replied to."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter
from sqlite_utils import Database

from bot.incoming import Incoming
from bot.reply import Reply
from bot.service.commits import Commits
from bot.service.logs import log_failure
from bot.service.transport import Arrival
from inference.errors import LawbotError

Statement = tuple[str, Sequence[object]]

DAY = 86_400
# Both platforms give up on a delivery within a day.
SEEN_SECONDS = 2 * DAY
_ARRIVAL = TypeAdapter(Arrival)
_REPLY = TypeAdapter(Reply)


def _create_tables(database: Database) -> None:
    database.execute(
        """CREATE TABLE messages (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            arrival BLOB NOT NULL,
            received REAL NOT NULL,
            reply BLOB,
            warned INTEGER NOT NULL DEFAULT 0,
            starts INTEGER NOT NULL DEFAULT 0
        )"""
    )
    for name in ("seen", "threads"):
        database.table(name).create({"digest": bytes, "at": float}, pk="digest")


@dataclass(eq=False)
class Entry:
    """`starts` counts the times that the dialogue began on this message."""

    number: int
    arrival: Arrival
    received: float
    reply: Reply | None = None
    warned: bool = False
    starts: int = 0
    resumed: bool = False

    @property
    def incoming(self) -> Incoming:
        return self.arrival.incoming


class Inbox:
    def __init__(self, path: Path) -> None:
        self._commits = Commits(path, [_create_tables])

    async def add(self, arrival: Arrival) -> Entry | None:
        """None for a second delivery, and for talk overheard in a thread that isn't followed."""
        now, incoming, stored = time.time(), arrival.incoming, _ARRIVAL.dump_json(arrival)
        message = _digest(incoming.person.platform, incoming.id)
        thread = _digest(incoming.person.key, incoming.chat, incoming.thread)

        def add(database: Database) -> Entry | None:
            followed = not arrival.overheard or _holds(database, "threads", thread)
            if not followed or _holds(database, "seen", message):
                return None
            database.execute("INSERT INTO seen VALUES (?, ?)", [message, now])
            if arrival.covers:
                covered = _digest(incoming.person.platform, arrival.covers)
                database.execute("REPLACE INTO seen VALUES (?, ?)", [covered, now])
            if incoming.thread:
                database.execute("REPLACE INTO threads VALUES (?, ?)", [thread, now])
            cursor = database.execute(
                "INSERT INTO messages (arrival, received) VALUES (?, ?)", [stored, now]
            )
            return Entry(cursor.lastrowid or 0, arrival, now)

        return await self._commits.run(add)

    async def unfinished(self) -> list[Entry]:
        everything = "SELECT * FROM messages ORDER BY number"
        return [
            Entry(
                row["number"],
                _ARRIVAL.validate_json(row["arrival"]),
                row["received"],
                _REPLY.validate_json(row["reply"]) if row["reply"] else None,
                bool(row["warned"]),
                row["starts"],
                resumed=True,
            )
            for row in await self._commits.run(lambda database: list(database.query(everything)))
        ]

    async def update(self, entry: Entry, absorbed: Sequence[Entry] = ()) -> None:
        """Save an entry's progress, and drop the fragments that its reply also answers."""
        reply = _REPLY.dump_json(entry.reply) if entry.reply else None
        await self._write(
            (
                "UPDATE messages SET reply = ?, warned = ?, starts = ? WHERE number = ?",
                [reply, entry.warned, entry.starts, entry.number],
            ),
            *map(_deletion, absorbed),
        )

    async def finish(self, entry: Entry) -> None:
        await self._write(_deletion(entry))

    async def expire(self, retention_days: int) -> None:
        now = time.time()
        await self._write(
            ("DELETE FROM seen WHERE at < ?", [now - SEEN_SECONDS]),
            ("DELETE FROM threads WHERE at < ?", [now - retention_days * DAY]),
            ("DELETE FROM messages WHERE received < ?", [now - retention_days * DAY]),
        )

    async def close(self) -> None:
        await self._commits.close()

    async def _write(self, *statements: Statement) -> None:
        def write(database: Database) -> None:
            for sql, values in statements:
                database.execute(sql, values)

        # A full disk must not hold back a reply. At worst it is sent again after a restart.
        try:
            await self._commits.run(write)
        except LawbotError as error:
            log_failure("inbox_write_failed", error)


def _deletion(entry: Entry) -> Statement:
    return "DELETE FROM messages WHERE number = ?", [entry.number]


def _holds(database: Database, table: str, digest: bytes) -> bool:
    return bool(database.table(table).count_where("digest = ?", [digest]))


def _digest(*parts: str) -> bytes:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=16).digest()
