"""A chat's messages in order, with a burst of fragments taken as one."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace

from bot.dialogue import Dialogue
from bot.incoming import Incoming
from bot.service.inbox import Entry

# So that someone who never stops typing does not hold up a group.
_MOST_FRAGMENTS = 10
# Telegram dates messages in whole seconds.
_CLOCK_STEP = 1.0


class Line:
    """The messages of one chat or thread that still need a reply."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._grown = asyncio.Event()

    def append(self, entry: Entry) -> None:
        self.entries.append(entry)
        self._grown.set()

    async def burst(self, dialogue: Dialogue) -> list[Entry]:
        """The first entry, and those by the same person that carry it on."""
        burst = self.entries[:1]
        if not dialogue.joins(burst[0].incoming):
            return burst
        while len(burst) < _MOST_FRAGMENTS:
            last = burst[-1]
            window = dialogue.settle_seconds(last.incoming)
            following = await self._next_after(last, window) if window else None
            if not (following and _continues(last, following, window)):
                break
            if not dialogue.joins(following.incoming):
                break
            burst.append(following)
        return burst

    async def _next_after(self, last: Entry, window: float) -> Entry | None:
        with suppress(TimeoutError):
            async with asyncio.timeout(min(last.received + window - time.time(), window)):
                while True:
                    for entry in self.entries[self.entries.index(last) + 1 :]:
                        if entry.incoming.person == last.incoming.person:
                            return entry
                    self._grown.clear()
                    await self._grown.wait()
        return None


def _continues(last: Entry, following: Entry, window: float) -> bool:
    # After downtime, messages that were written hours apart are received together.
    return (
        following.received - last.received <= window
        and following.arrival.sent - last.arrival.sent <= window + _CLOCK_STEP
        and following.incoming.private == last.incoming.private
    )


def merge(burst: list[Entry]) -> Incoming:
    """It takes the last id, so a burst that has grown since a crash is not taken for a repeat."""
    text = "\n".join(entry.incoming.text for entry in burst)
    return replace(burst[0].incoming, id=burst[-1].incoming.id, text=text)
