"""Many people at once, through both stand-ins, with reloads, kills and faults.

    python -m benchmarks.soak

It runs `lawbot serve --demo` on loopback with the tests' miniature models, so it measures the
service and says nothing of the real models' speed or size. It exits 1 if a check fails.
"""

import argparse
import asyncio
import json
import random
import re
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from bot.service.courier import FAILED
from bot.service.limits import QUEUE_FULL, TOO_FAST
from tests.miniature import build_bundle
from tests.servers.base import Posted
from tests.servers.harness import Server, drained
from tests.servers.slack import ACK_SECONDS, BOT_USER, Slack
from tests.servers.telegram import BOT, Telegram

ADMIN = 999_999
QUESTIONS = (
    "I lent my cousin money and we never agreed a date. Can I ask for it back?",
    "Can a minor cancel a contract made without a parent's consent?",
    "Who has to repair the roof of a rented house?",
    "My neighbour's branches hang over my land. May I cut them?",
)
MOST_GROWTH = 0.05


class Ledger:
    """Ties each reply to its message: by the message it quotes, its thread, or an echoed tag."""

    def __init__(self, slack: Slack, telegram: Telegram) -> None:
        self._unread = {slack: 0, telegram: 0}
        self._expected: dict[str, tuple[str, asyncio.Future[Posted]]] = {}
        self.counts: Counter[str] = Counter()

    def expect(self, tag: str, chat: object) -> asyncio.Future[Posted]:
        self._expected[tag] = (str(chat), asyncio.get_running_loop().create_future())
        return self._expected[tag][1]

    @property
    def lost(self) -> int:
        return sum(reply.cancelled() or not reply.done() for _, reply in self._expected.values())

    async def keep_reading(self) -> None:
        while True:
            self.read()
            await asyncio.sleep(0.02)

    def read(self) -> None:
        for server, start in self._unread.items():
            self._unread[server] = len(server.posted)
            for posted in server.posted[start:]:
                self.counts[self._enter(posted)] += 1

    def _enter(self, posted: Posted) -> str:
        if posted.text in (FAILED.text, QUEUE_FULL.text, TOO_FAST.text):
            self.counts["apologies"] += 1
        echoed = re.search(r"parcel\d+x\d+", posted.text)
        tag = echoed[0] if echoed else posted.reply_to or posted.thread
        chat, reply = self._expected.get(tag, ("", None))
        if reply is None or posted.chat != chat:
            return "wrong_chat"
        if reply.done():
            return "repeated"
        reply.set_result(posted)
        return "answered"


class Soak:
    def __init__(
        self, plan: argparse.Namespace, slack: Slack, telegram: Telegram, server: Server
    ) -> None:
        self.plan, self.slack, self.telegram, self.server = plan, slack, telegram, server
        self.ledger = Ledger(slack, telegram)
        self.done = 0
        self.kills = 0
        self.reloads: Counter[str] = Counter()
        self.megabytes: list[float] = []

    async def person(self, user: int) -> None:
        """Writes again only once answered. Even turns are in public, odd ones in private."""
        choose = random.Random(user)
        write = self._on_slack if user % 2 else self._on_telegram
        for turn in range(self.plan.messages // self.plan.users):
            await asyncio.sleep(choose.uniform(0, 2))
            tag = f"parcel{user}x{turn}" if turn % 2 else ""
            rule = f"If the buyer receives {tag}, the buyer must pay the price."
            await write(user, rule if tag else choose.choice(QUESTIONS), tag)
            self.done += 1

    async def _on_slack(self, user: int, text: str, tag: str) -> None:
        if tag:
            reply = self.ledger.expect(tag, f"DU{user}")
            await self.slack.command("/explain", text, f"U{user}", f"DU{user}")
        else:
            channel = f"C{user % 40}"
            event = self.slack.message(f"<@{BOT_USER}> {text}", f"U{user}", channel)
            reply = self.ledger.expect(event["ts"], channel)
            await asyncio.gather(
                self.slack.event(event), self.slack.event(event | {"type": "app_mention"})
            )
        await reply

    async def _on_telegram(self, user: int, text: str, tag: str) -> None:
        if tag:
            self.telegram.write(f"/explain {text}", user)
            await self.ledger.expect(tag, user)
        else:
            await self._in_group(f"@{BOT['username']} {text}", user, -1 - user % 80)

    async def _in_group(self, text: str, user: int, chat: int) -> Posted:
        update = self.telegram.write(text, user, chat)
        return await self.ledger.expect(str(update["message"]["message_id"]), chat)

    async def upset(self, models: Path) -> None:
        """The kills come in the first half, which leaves one long life to watch memory in."""
        plan = self.plan
        reloads = [((n + 0.5) / plan.reloads, n) for n in range(plan.reloads)]
        kills = [((n + 1) / plan.kills / 2, -1) for n in range(plan.kills)]
        for share, number in sorted(reloads + kills):
            while self.done < share * plan.messages:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
            if number < 0:
                await self.server.kill()
                await self.server.start()
                self.kills += 1
                continue
            await self._reload(models / "reader.onnx", broken=number % 3 == 2)
            if self.kills == plan.kills:
                self.megabytes.append(await self._resident_megabytes())

    async def _reload(self, graph: Path, broken: bool) -> None:
        whole = await asyncio.to_thread(graph.read_bytes)
        await asyncio.to_thread(graph.write_bytes, b"broken" if broken else whole)
        reply = await self._in_group("/reload", ADMIN, -ADMIN)
        await asyncio.to_thread(graph.write_bytes, whole)
        right = reply.text.startswith("Not reloaded" if broken else "Reloaded")
        self.reloads["wrong" if not right else "refused" if broken else "swapped"] += 1

    async def _resident_megabytes(self) -> float:
        async with self.slack.session.get(f"{self.server.url}/metrics") as response:
            found = re.findall(r"^process_resident_memory_bytes (\S+)", await response.text(), re.M)
        return round(float(found[0]) / 1e6, 1)

    async def run(self, models: Path) -> bool:
        started = time.monotonic()
        self.slack.fault_rate = self.telegram.fault_rate = self.plan.faults
        reading = asyncio.create_task(self.ledger.keep_reading())
        with suppress(TimeoutError):
            async with asyncio.timeout(self.plan.seconds):
                people = map(self.person, range(1, self.plan.users + 1))
                await asyncio.gather(self.upset(models), *people)
                await drained(self.slack.session, self.server.url)
        reading.cancel()
        self.ledger.read()
        return self._report(time.monotonic() - started)

    def _report(self, seconds: float) -> bool:
        counts, servers = self.ledger.counts, (self.slack, self.telegram)
        acks, settled = self.slack.ack_seconds, self.megabytes[len(self.megabytes) // 3 :]
        faults = {
            "unfinished": self.plan.messages // self.plan.users * self.plan.users - self.done,
            "lost": self.ledger.lost,
            "wrong_chat": counts["wrong_chat"],
            "wrong_reloads": self.reloads["wrong"],
            "apologies": counts["apologies"],
            "refused_as_malformed": sum(len(server.refusals) for server in servers),
            "memory_grew": bool(settled) and settled[-1] > max(settled[:2]) * (1 + MOST_GROWTH),
        }
        figures = {
            "seconds": round(seconds),
            "messages": self.done,
            "kills": self.kills,
            "reloads": self.reloads,
            "injected_faults": sum(server.faults_dealt for server in servers),
            "flood_refusals": sum(server.floods for server in servers),
            "repeated": counts["repeated"],
            "slack_ack_median": round(statistics.median(acks), 3),
            "slack_ack_slowest": round(max(acks), 3),
            f"slack_acks_over_{ACK_SECONDS}s": self.slack.late_acks,
            "megabytes_after_each_reload": self.megabytes,
        }
        print(json.dumps(figures | faults, indent=2))
        return not any(faults.values())


async def soak(plan: argparse.Namespace, folder: Path) -> bool:
    models = folder / "models"
    build_bundle(models)
    async with Slack() as slack, Telegram() as telegram:
        own = {"home": folder / "home", "models": models, "cache": folder / "cache"}
        own |= {"admins": f"telegram:{ADMIN}"}
        async with Server(folder / "log", **own, **slack.settings, **telegram.settings) as server:
            return await Soak(plan, slack, telegram, server).run(models)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    defaults = {"messages": 2000, "users": 200, "reloads": 20, "kills": 5, "faults": 0.1}
    for name, default in (defaults | {"seconds": 540}).items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(0 if asyncio.run(soak(parser.parse_args(), Path(folder))) else 1)


if __name__ == "__main__":
    main()
