"""What the bot remembers of people: recent turns, ratings, language, and choices of law and day."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from sqlite_utils import Database

from bot.incoming import Incoming, Person
from bot.reply import Reply
from index.answer import Query
from index.database import transaction


@dataclass(frozen=True)
class Turn:
    """A reply that buttons or a later message may come back to.

    `passages` are keys of the evidence, `laws` the date of each law shown, and `pages` the reply
    itself when it didn't fit one message.
    """

    id: str
    laws: dict[str, str]
    models: str
    query: Query | None = None
    # The countries that the person has named in this conversation.
    place: str = ""
    verdict: str = ""
    follow_up: str | None = None
    passages: tuple[tuple[str, str, int], ...] = ()
    others: tuple[tuple[str, str, int], ...] = ()
    pages: tuple[Reply, ...] = ()
    created: float = 0.0
    # Of `laws`, those that the reply showed as today's.
    current: tuple[str, ...] = ()
    # The articles that were blocked when the reply was written.
    blocked: frozenset[tuple[str, str]] = frozenset()


_TURN = TypeAdapter(Turn)
# A choice of day lapses, so that someone who comes back with a new problem gets today's law.
_DAY_CHOSEN_SECONDS = 86400


def _create_tables(database: Database) -> None:
    place = dict.fromkeys(("id", "person", "chat", "thread"), str)
    columns = {"private": bool, "question": bool, "created": float, "rating": int, "shared": bool}
    turns = database.table("turns").create({**place, **columns, "turn": str}, pk="id")
    turns.create_index(["person", "chat", "created"])
    database.table("told").create(
        {"person": str, "notice": str, "turn": str, "created": float}, pk=("person", "notice")
    )
    database.table("choices").create(
        {"chat": str, "person": str, "law": str}, pk=("chat", "person")
    )


def _create_days(database: Database) -> None:
    database.table("days").create(
        {"chat": str, "person": str, "day": str, "created": float}, pk=("chat", "person")
    )


def _create_languages(database: Database) -> None:
    database.table("languages").create({"person": str, "code": str, "created": float}, pk="person")


class Conversations:
    def __init__(self, home: Path, retention_days: int) -> None:
        self._path, self._retention = home / "conversations.db", retention_days * 86400

    def save(self, incoming: Incoming, turn: Turn) -> None:
        row = {
            "id": turn.id,
            "person": incoming.person.key,
            "chat": incoming.chat_key,
            "thread": incoming.thread,
            "private": incoming.private,
            "question": turn.query is not None,
            "created": turn.created,
            "turn": _TURN.dump_json(turn).decode(),
        }
        with self._open() as database:
            database.table("turns").insert(row, replace=True)

    def own(self, incoming: Incoming, turn_id: str) -> Turn | None:
        return self._visible(incoming, "id = ?", [turn_id])

    def last_question(self, incoming: Incoming, besides: str, any_thread: bool) -> Turn | None:
        where = "question AND id != ? AND (? OR thread = ?)"
        return self._visible(incoming, where, [besides, any_thread, incoming.thread])

    def trace(self, turn_id: str) -> Turn | None:
        return self._newest("id = ?", [turn_id])

    def rate(self, turn_id: str, **values: int) -> None:
        with self._open() as database:
            database.table("turns").update(turn_id, values)

    def feedback(self) -> Iterator[dict[str, Any]]:
        """No ids and no times, and a question's text only where its asker agreed."""
        self.expire()
        with self._open() as database:
            rows = list(database.table("turns").rows_where("rating IS NOT NULL", order_by="id"))
        for row in rows:
            turn = _TURN.validate_json(row["turn"])
            yield {
                "rating": "up" if row["rating"] > 0 else "down",
                "verdict": turn.verdict,
                "articles": list(
                    dict.fromkeys(f"{law}:{number}" for law, number, _ in turn.passages)
                ),
                "models": turn.models,
                "text": turn.query.text if row["shared"] and turn.query else None,
            }

    def first_time(self, incoming: Incoming, notice: str, turn_id: str) -> bool:
        """True once for each person and notice, and again only when that turn is redone."""
        key = {"person": incoming.person.key, "notice": notice}
        with self._open() as database:
            told = database.table("told").insert(
                {**key, "turn": turn_id, "created": time.time()}, ignore=True
            )
            return bool(told.get(tuple(key.values()))["turn"] == turn_id)

    def chosen_law(self, incoming: Incoming) -> str:
        """A choice made privately is that person's own, and comes before the chat's."""
        where, values = "chat = ? AND person IN ('', ?)", [incoming.chat_key, _owner(incoming)]
        with self._open() as database:
            rows = database.table("choices").rows_where(where, values, "person DESC")
            return next((str(row["law"]) for row in rows), "")

    def choose_law(self, incoming: Incoming, law_id: str) -> None:
        row = {"chat": incoming.chat_key, "person": _owner(incoming), "law": law_id}
        with self._open() as database:
            database.table("choices").insert(row, replace=True)

    def chosen_day(self, incoming: Incoming) -> str:
        """Always the person's own: nobody else in a group is given an old text unasked."""
        values = [incoming.chat_key, incoming.person.key, time.time() - _DAY_CHOSEN_SECONDS]
        with self._open() as database:
            rows = database.table("days").rows_where(
                "chat = ? AND person = ? AND created > ?", values
            )
            return next((str(row["day"]) for row in rows), "")

    def choose_day(self, incoming: Incoming, day: str) -> None:
        row = {"chat": incoming.chat_key, "person": incoming.person.key, "day": day}
        with self._open() as database:
            database.table("days").insert(row | {"created": time.time()}, replace=True)

    def language(self, person: Person) -> str:
        """That of their latest message, in any chat."""
        with self._open() as database:
            rows = database.table("languages").rows_where("person = ?", [person.key])
            return next((str(row["code"]) for row in rows), "")

    def remember_language(self, person: Person, code: str) -> None:
        row = {"person": person.key, "code": code, "created": time.time()}
        with self._open() as database:
            database.table("languages").insert(row, replace=True)

    def forget(self, incoming: Incoming) -> None:
        with self._open() as database:
            for table in ("turns", "told", "choices", "days", "languages"):
                database.table(table).delete_where("person = ?", [incoming.person.key])

    def expire(self) -> None:
        with self._open() as database:
            for table in ("turns", "told", "days", "languages"):
                database.table(table).delete_where("created < ?", [time.time() - self._retention])

    def _visible(self, incoming: Incoming, where: str, values: list[Any]) -> Turn | None:
        """Only the asker gets a turn back, in its own chat, and a private one only privately."""
        mine = [incoming.person.key, incoming.chat_key, incoming.private]
        return self._newest(
            f"person = ? AND chat = ? AND (? OR NOT private) AND {where}", mine + values
        )

    def _newest(self, where: str, values: list[Any]) -> Turn | None:
        with self._open() as database:
            rows = database.table("turns").rows_where(
                f"created > ? AND {where}",
                [time.time() - self._retention, *values],
                "created DESC",
                limit=1,
            )
            return next((_TURN.validate_json(row["turn"]) for row in rows), None)

    def _open(self) -> AbstractContextManager[Database]:
        return transaction(self._path, [_create_tables, _create_days, _create_languages])


def _owner(incoming: Incoming) -> str:
    return incoming.person.key if incoming.private else ""
