"""Takes each message from arrival to reply."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from bot.dialogue import Dialogue
from bot.dialogue.tongue import language_for
from bot.incoming import Person
from bot.reply import Reply
from bot.service.bursts import Line, merge
from bot.service.courier import FAILED, Courier
from bot.service.inbox import Entry, Inbox
from bot.service.lanes import Lanes
from bot.service.limits import Limits
from bot.service.logs import log, log_failure
from bot.service.metrics import MESSAGES, REPLY_SECONDS
from bot.service.transport import Address, Arrival, PlatformError, Transport
from bot.settings import Settings
from bot.wording import notice_in

# A message that was under way in this many crashes is probably their cause.
MOST_STARTS = 3
_TYPING_SECONDS = 4
_HOME_SECONDS = 30


class Desk:
    def __init__(
        self,
        settings: Settings,
        dialogue: Dialogue,
        inbox: Inbox,
        transports: Mapping[str, Transport],
        questions_at_once: Callable[[], int],
    ) -> None:
        self.limits = Limits(settings)
        self.lanes = Lanes(questions_at_once)
        self._dialogue = dialogue
        self._inbox = inbox
        self._transports = transports
        self._courier = Courier(transports)
        self._lines: dict[tuple[str, str], Line] = {}
        self._screenings: dict[Entry, asyncio.Task[None]] = {}
        self._being_warned: set[tuple[str, str]] = set()
        self._opening_home: set[Person] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    async def resume(self) -> None:
        """Queue what the last run left unfinished."""
        for entry in await self._inbox.unfinished():
            if entry.incoming.person.platform in self._transports:
                self._enqueue(entry)

    async def accept(self, arrival: Arrival) -> None:
        # JSON can carry half a surrogate pair, which nothing downstream can encode.
        text = arrival.incoming.text.encode(errors="replace").decode()
        incoming = replace(arrival.incoming, text=text)
        platform = incoming.person.platform
        entry = await self._inbox.add(replace(arrival, incoming=incoming))
        if entry is None:
            MESSAGES.labels(platform, "ignored").inc()
            return
        if incoming.action:
            self._signal(self._transports[platform].acknowledge_press, entry)
        if refusal := self.limits.refusal(incoming):
            notice = refusal if self.limits.should_tell(incoming) else None
            self._spawn(self._turn_away(entry, notice))
        else:
            self._enqueue(entry)
        fate = refusal.outcome if refusal else "accepted"
        MESSAGES.labels(platform, fate).inc()
        log("received", logging.DEBUG, platform=platform, message=entry.number, fate=fate)

    def show_home(self, person: Person, address: Address) -> None:
        if person not in self._opening_home:
            self._opening_home.add(person)
            self._spawn(self._publish_home(person, address))

    async def close(self, grace: float) -> None:
        """Finish the replies under way. The rest stay in the inbox for the next start."""
        self.lanes.close()
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=grace)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _enqueue(self, entry: Entry) -> None:
        self.limits.enter(entry.incoming.person)
        self._screenings[entry] = self._spawn(self._screen(entry))
        key = (entry.incoming.chat_key, entry.incoming.thread)
        if key not in self._lines:
            self._lines[key] = Line()
            self._spawn(self._work_through(key))
        self._lines[key].append(entry)

    async def _work_through(self, key: tuple[str, str]) -> None:
        line = self._lines[key]
        while line.entries:
            first, burst = line.entries[0], line.entries[:1]
            if first.reply is None:
                burst, first.reply = await self._answer(line)
                # The reply need not wait for the disk, and the inbox keeps its writes in order.
                self._spawn(self._inbox.update(first, absorbed=burst[1:]))
            await self._courier.deliver(first.arrival, first.reply)
            await self._inbox.finish(first)
            for entry in burst:
                line.entries.remove(entry)
                self.limits.leave(entry.incoming.person)
                del self._screenings[entry]
            seconds = round(time.time() - first.received, 3)
            REPLY_SECONDS.observe(seconds)
            log("finished", message=first.number, outcome=first.reply.outcome, seconds=seconds)
        del self._lines[key]

    async def _answer(self, line: Line) -> tuple[list[Entry], Reply]:
        first, burst = line.entries[0], line.entries[:1]
        if first.starts >= MOST_STARTS:
            log_failure("abandoned", None, message=first.number)
            return burst, _worded_for(first, FAILED)
        try:
            lane = self._dialogue.lane(first.incoming)
            if lane != "quick":
                self._show_typing(first)
            burst = await line.burst(self._dialogue)
            for entry in burst:
                await self._screenings[entry]
            incoming = merge(burst)
            warned = any(entry.warned for entry in burst)
            respond = partial(self._dialogue.respond, incoming, warned=warned)
            lane = self._dialogue.lane(incoming)
            on_start = partial(self._note_start, first, lane)
            return burst, await self.lanes.run(lane, incoming.person.key, respond, on_start)
        except Exception as error:
            log_failure("answer_failed", error, message=first.number)
            return burst, _worded_for(first, FAILED)

    async def _note_start(self, entry: Entry, lane: str) -> None:
        entry.starts += 1
        noted = self._spawn(self._inbox.update(entry))
        # Only what an earlier run left can be what crashed it, so nothing else waits for the disk.
        if entry.resumed:
            await noted
        if lane != "quick" and time.time() - entry.received > _TYPING_SECONDS:
            self._show_typing(entry)

    async def _screen(self, entry: Entry) -> None:
        """Send the emergency contacts at once, if the message calls for them."""
        incoming, person = entry.incoming, entry.incoming.person
        if entry.warned:
            return
        try:
            check = partial(self._dialogue.urgent, incoming)
            warning = await self.lanes.run("urgent", person.key, check)
        except Exception as error:
            log_failure("screening_failed", error, message=entry.number)
            return
        key = (person.key, incoming.chat)
        if warning is None or key in self._being_warned:
            return
        self._being_warned.add(key)
        entry.warned = await self._courier.send(person.platform, entry.arrival.address, warning)
        self._being_warned.remove(key)
        await self._inbox.update(entry)

    async def _turn_away(self, entry: Entry, notice: Reply | None) -> None:
        await self._screen(entry)
        if notice:
            await self._courier.deliver(entry.arrival, _worded_for(entry, notice))
        await self._inbox.finish(entry)

    async def _publish_home(self, person: Person, address: Address) -> None:
        try:
            home = await self.lanes.run("quick", person.key, partial(self._dialogue.home, person))
            await self._courier.send(person.platform, address, home, seconds=_HOME_SECONDS)
        finally:
            self._opening_home.remove(person)

    def _show_typing(self, entry: Entry) -> None:
        self._signal(self._transports[entry.incoming.person.platform].show_typing, entry)

    def _signal(self, signal: Callable[[Address], Awaitable[None]], entry: Entry) -> None:
        """A sign of life is of no use late, so it gets one try."""

        async def attempt() -> None:
            with suppress(PlatformError):
                await signal(entry.arrival.address)

        self._spawn(attempt())

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        if not task.cancelled() and (error := task.exception()):
            log_failure("task_failed", error)


def _worded_for(entry: Entry, notice: Reply) -> Reply:
    """By the message alone: a flood or a fault is no time to read the store."""
    return notice_in(language_for(entry.incoming), notice)
