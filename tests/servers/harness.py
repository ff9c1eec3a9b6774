"""Ways to run the service against the stand-ins: in this process, or as `lawbot serve`."""

import asyncio
import os
import socket
import sys
import threading
from contextlib import asynccontextmanager
from unittest.mock import patch

from bot.reply import say
from bot.service.run import running
from bot.settings import Settings
from tests.servers.base import PATIENCE, until


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def changed(settings, **changes):
    return Settings(**(settings.model_dump() | changes))


def _environment():
    """Without a proxy, which would take calls to the stand-ins off this machine."""
    return {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}


@asynccontextmanager
async def serving(settings, dialogue, **changes):
    """The service's URL."""
    with (
        patch.dict(os.environ, _environment(), clear=True),
        patch("bot.service.retries.FIRST_PAUSE", 0.02),
    ):
        async with running(changed(settings, **({"port": 0} | changes)), dialogue) as port:
            yield f"http://127.0.0.1:{port}"


def listen_in(dialogue):
    """A list that fills with the messages that reach the dialogue."""
    heard, respond = [], dialogue.respond

    def record(incoming, warned=False):
        heard.append(incoming)
        return respond(incoming, warned=warned)

    dialogue.respond = record
    return heard


async def health(session, url):
    async with session.get(f"{url}/healthz") as response:
        return await response.json()


async def drained(session, url):
    async with asyncio.timeout(PATIENCE):
        while (await health(session, url))["waiting"]:  # noqa: ASYNC110
            await asyncio.sleep(0.01)


class Server:
    """`lawbot serve --demo` in a process of its own, which logs to a file."""

    def __init__(self, log, patience=PATIENCE, **settings):
        self.log, self._patience = log, patience
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        inherited = {k: v for k, v in _environment().items() if not k.startswith("LAWBOT_")}
        own = {f"LAWBOT_{k.upper()}": str(v) for k, v in (settings | {"port": port}).items()}
        self._environment = inherited | own

    async def __aenter__(self):
        try:
            await self.start()
        except BaseException:
            await self.kill()
            raise
        return self

    async def __aexit__(self, *_):
        await self.kill()

    async def launch(self):
        command = ["-c", "from bot.cli import main; main()", "serve", "--demo"]
        with self.log.open("a") as log:
            self.process = await asyncio.create_subprocess_exec(
                sys.executable, *command, env=self._environment, stdout=log, stderr=log
            )

    async def start(self):
        self.log.touch()
        earlier = self._starts()
        await self.launch()
        await until(
            lambda: self._starts() > earlier or self.process.returncode is not None, self._patience
        )
        assert self.process.returncode is None, self.log.read_text()

    async def kill(self):
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()

    def _starts(self):
        return self.log.read_text().count('"event": "serving"')


class Scripted:
    """A dialogue that echoes, for tests of the queue.

    A question waits while `gate` is clear. One that ends in "..." is a fragment.
    """

    def __init__(self):
        self.gate = threading.Event()
        self.gate.set()
        self.started = []
        self.expiries = 0
        self.settle = PATIENCE

    def respond(self, incoming, warned=False):
        self.started.append(incoming.text)
        if "slow" in incoming.text:
            self.gate.wait(PATIENCE)
        if "boom" in incoming.text:
            raise ValueError(incoming.text)
        if incoming.text == "/status":
            return say("\n".join(self.extra_status()))
        if incoming.text == "oversize":
            return say("x" * 5000)
        return say(f"{'warned ' if warned else ''}re {incoming.text}")

    def lane(self, incoming):
        if incoming.text.startswith("/reload"):
            return "reload"
        return "quick" if incoming.text.startswith("/") else "models"

    def settle_seconds(self, incoming):
        return self.settle if incoming.text.endswith("...") else 0

    def joins(self, incoming):
        return not incoming.text.startswith("/")

    def urgent(self, incoming):
        return say("call 110", "emergency") if "scared" in incoming.text else None

    def ask_json(self, row, person):
        self.started.append(row["text"])
        self.gate.wait(PATIENCE)
        return {"verdict": "unsure"}

    def expire(self):
        self.expiries += 1
