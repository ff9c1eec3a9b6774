"""Who is let into the queue."""

import time
from collections import Counter

from bot.incoming import Incoming, Person
from bot.reply import Reply, say
from bot.settings import Settings

_MINUTE = 60
_NOTICE_SECONDS = 30
TOO_FAST = say(
    "You are sending messages faster than I can take them, so I skipped the latest. "
    "Please wait a minute, then send it again.",
    "rate_limited",
)
QUEUE_FULL = say(
    "I have too many questions waiting and could not take yours. "
    "Please send it again in a few minutes.",
    "queue_full",
)


class Limits:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.waiting = 0
        self._places: Counter[str] = Counter()
        # A token bucket in one number: when this person's allowance will be whole again.
        self._refilled_at: dict[str, float] = {}
        self._told_at: dict[tuple[str, str], float] = {}

    def crowding(self, person: Person) -> Reply | None:
        """Why the queue has no place for this person, if it has none."""
        if self._places[person.key] >= self._settings.rate_limit:
            return TOO_FAST
        return QUEUE_FULL if self.waiting >= self._settings.queue_limit else None

    def refusal(self, incoming: Incoming) -> Reply | None:
        """Why this message is turned away. If it is not, it is charged to its sender."""
        person = incoming.person
        # /status and /reload matter most when the queue is full.
        if self._settings.is_admin(person.key) and not person.anonymous:
            return None
        if crowded := self.crowding(person):
            return crowded
        now = time.monotonic()
        debt = max(self._refilled_at.get(person.key, now) - now, 0)
        cost = _MINUTE / self._settings.rate_limit
        if debt > _MINUTE - cost:
            return TOO_FAST
        self._refilled_at[person.key] = now + debt + cost
        self._told_at.pop((person.key, incoming.chat), None)
        return None

    def should_tell(self, incoming: Incoming) -> bool:
        """One notice covers a run of refusals, or a flood would be answered with a flood."""
        key, now = (incoming.person.key, incoming.chat), time.monotonic()
        if key in self._told_at and now - self._told_at[key] < _NOTICE_SECONDS:
            return False
        self._told_at[key] = now
        return True

    def enter(self, person: Person) -> None:
        self.waiting += 1
        self._places[person.key] += 1

    def leave(self, person: Person) -> None:
        self.waiting -= 1
        self._places[person.key] -= 1

    def forget_idle(self) -> None:
        now = time.monotonic()
        self._places = +self._places
        self._refilled_at = {key: at for key, at in self._refilled_at.items() if at > now}
        self._told_at = {k: at for k, at in self._told_at.items() if now - at < _NOTICE_SECONDS}
