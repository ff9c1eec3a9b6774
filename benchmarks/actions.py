"""The time of every command and chat action, with the real models.

    python -m benchmarks.actions [sample] [civil] [HOME ...]

A command runs in a new process. A chat action goes through `lawbot serve` and the local stand-ins
of Telegram and Slack, and is timed from the message's delivery to the reply's arrival. A named home
is copied, without its conversations, and stays as it is. `update` needs a publisher, and `train`
and `eval` have figures of their own, so those three are left out.
"""

import argparse
import asyncio
import os
import random
import re
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.scale import CIVIL
from index.law import Law
from index.shard import characters_in
from index.store import SAMPLE_FILE, Store
from tests.servers.base import PATIENCE, Posted
from tests.servers.harness import Server, drained
from tests.servers.slack import Slack
from tests.servers.telegram import Telegram
from training.questions import own_questions

Times = dict[str, dict[str, list[float]]]

SOURCES = {"sample": SAMPLE_FILE, "civil": CIVIL}
SETTINGS = ("threads", "device", "cache", "models")
PRIVATE = ("inbox.db*", "conversations.db*", "slack.db*")
ADMIN, EARLIER_DAY = 999_999, "1950-01-01"
QUESTIONS_A_ROUND = 5
PARTIES = ("tenant", "person", "employer", "buyer", "seller")
TERMS = ("security deposit", "employee", "thing")
RULE = "If the buyer receives the goods, the buyer must pay the price, unless they are damaged."
# Each button that a reply may offer, and the row that it counts in.
BUTTONS = {
    "Check my case": "Interview button",
    "Not sure": "Interview button",
    "Explain": "Explain",
    "Picture": "Picture",
    "Full text": "Full text",
    "Other articles": "Other articles",
    "More": "More",
    "Define:": "Define button",
    "👍": "👍",
}


class Subjects:
    """What is asked: model-written questions, and articles of the home's largest law."""

    def __init__(self, law: Law, sample: bool) -> None:
        self.law, self._random = law, random.Random(0)
        rows = own_questions("calibration-sample" if sample else "calibration")
        self._questions = [row.text for row in rows if row.text.endswith("?")]
        self._random.shuffle(self._questions)

    def question(self) -> str:
        self._questions.insert(0, self._questions.pop())
        return self._questions[0]

    def citation(self) -> str:
        in_force = [a for a in self.law.articles if a.unit and not a.repealed]
        return f"{self.law.id}:{self._random.choice(in_force).number}"

    def letter(self) -> str:
        article = self._random.choice(self.law.articles)
        return f"We refer you to {article.citation()} of the {self.law.title}, and ask you to pay."

    def commands(self, turn: int) -> Iterator[str]:
        yield from (f"/{side} {PARTIES[turn % len(PARTIES)]}" for side in ("rights", "duties"))
        yield from (f"/{name} {self.citation()}" for name in ("article", "explain", "diff"))
        yield from (f"/search {self.question()}", f"/explain {RULE}", f"/cite {self.letter()}")
        yield from (f"/define {TERMS[turn % len(TERMS)]}", f"/use {self.law.id}", "/use all")
        yield from ("/help", "/laws", "/human", "/forget")


class Arrivals(list[Posted]):
    """A stand-in's record, which notes when it last grew."""

    def __init__(self) -> None:
        self.grown, self.at = asyncio.Event(), 0.0

    def append(self, posted: Posted) -> None:
        super().append(posted)
        self.at = time.perf_counter()
        self.grown.set()


class Chat:
    """One person at a time, on one platform."""

    def __init__(self, platform: Slack | Telegram, url: str, times: Times) -> None:
        self._platform, self._url, self._times, self.user = platform, url, times, 0
        platform.posted = self._arrivals = Arrivals()
        platform.flood_limits = False

    async def say(self, text: str, row: str = "") -> None:
        """Then each button under the reply is pressed, and under the replies to those."""
        replies = [await self._timed(row or text.split()[0], lambda: self._write(text))]
        for label, pressed in BUTTONS.items():
            offers = [r for r in replies if any(shown.startswith(label) for shown in r.buttons)]
            if offers:
                replies.append(await self._timed(pressed, partial(self._press, offers[0], label)))

    async def _write(self, text: str) -> None:
        user, (name, _, rest) = f"U{self.user}", text.partition(" ")
        if isinstance(self._platform, Telegram):
            self._platform.write(text, self.user)
        elif name.startswith("/"):
            await self._platform.command(name, rest, user, f"D{user}")
        else:
            await self._platform.write(text, user)

    async def _press(self, posted: Posted, label: str) -> None:
        if isinstance(self._platform, Telegram):
            self._platform.press(posted, label, self.user)
        else:
            await self._platform.press(posted, label, f"U{self.user}")

    async def _timed(self, row: str, act: Callable[[], Awaitable[None]]) -> Posted:
        self._arrivals.grown.clear()
        started = time.perf_counter()
        async with asyncio.timeout(PATIENCE):
            await act()
            await self._arrivals.grown.wait()
        # Emergency contacts would come first, and the reply after them.
        await drained(self._platform.session, self._url)
        self._times[row][type(self._platform).__name__].append(self._arrivals.at - started)
        return self._arrivals[-1]


async def converse(chat: Chat, subjects: Subjects, rounds: int) -> None:
    for turn in range(rounds):
        for _ in range(QUESTIONS_A_ROUND):
            chat.user += 1
            await chat.say(subjects.question(), "A question")
        for command in subjects.commands(turn):
            await chat.say(command)
    await chat.say(f"/asof {EARLIER_DAY}")
    await chat.say(subjects.question(), "The first question after /asof")
    await chat.say("/asof today")
    chat.user = ADMIN
    for command in ("/status", "/verdicts on"):
        await chat.say(command)


async def serve(home: Path, subjects: Subjects, rounds: int) -> None:
    times: Times = defaultdict(lambda: defaultdict(list))
    own = {"admins": f"telegram:{ADMIN},slack:T1:U{ADMIN}", "rate_limit": 10_000, **settings(home)}
    log, started = home / "log", time.perf_counter()
    async with (
        Telegram() as telegram,
        Slack() as slack,
        Server(log, **own, **slack.settings, **telegram.settings) as server,
    ):
        start = time.perf_counter() - started
        chats = [Chat(platform, server.url, times) for platform in (telegram, slack)]
        for chat in chats:
            await converse(chat, subjects, rounds)
        await chats[0].say("my landlord kept the deposit", "A fragment, which waits for more")
        for _ in range(QUESTIONS_A_ROUND * rounds):
            row, started = {"text": subjects.question()}, time.perf_counter()
            async with slack.session.post(f"{server.url}/ask", json=row) as response:
                response.raise_for_status()
            times["POST /ask"]["HTTP"].append(time.perf_counter() - started)
        serving = peak_gigabytes(server)
        for chat in chats:
            await chat.say("/reload")
        reloading = peak_gigabytes(server)
    times["Acknowledgement"]["Slack"] = slack.ack_seconds
    print_table("Action", ("Telegram", "Slack", "HTTP"), times)
    print(f"`lawbot serve` starts in {start:.1f} s. Its peak memory is {serving:.2f} GB,", end=" ")
    print(f"and {reloading:.2f} GB during /reload.\n")
    if failed := re.findall(r'"outcome": "(?:refused|error)"', log.read_text()):
        print(f"**{len(failed)} of these replies were refusals or errors.**\n")


def peak_gigabytes(server: Server) -> float:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1e6


def settings(home: Path) -> dict[str, str]:
    """No token is passed on, so no real platform is reached."""
    given = {name: os.environ.get(f"LAWBOT_{name.upper()}", "") for name in SETTINGS}
    return given | {"home": str(home)}


def command_lines(subjects: Subjects) -> list[list[str]]:
    return [
        *([name] for name in ("--help", "laws", "config", "feedback")),
        *([name, subjects.question()] for name in ("ask", "search")),
        *([name, subjects.citation()] for name in ("show", "explain", "relations", "diff")),
        ["cite", subjects.letter()],
    ]


def measure(name: str, home: Path, rounds: int, runs: int) -> None:
    times: Times = defaultdict(lambda: defaultdict(list))
    environment = {key: value for key, value in os.environ.items() if not key.startswith("LAWBOT_")}
    environment |= {f"LAWBOT_{key.upper()}": value for key, value in settings(home).items()}

    def run(*arguments: str) -> None:
        command = [sys.executable, "-c", "from bot.cli import main; main()", *arguments]
        started = time.perf_counter()
        done = subprocess.run(command, env=environment, input="", capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"lawbot {arguments[0]} failed: {done.stdout}{done.stderr}")
        times[f"`lawbot {arguments[0]}`"]["Time"].append(time.perf_counter() - started)

    if name in SOURCES:
        run("add", str(SOURCES[name]), "--id", name, "--date", "2020-04-01")
    else:
        shutil.copytree(name, home, ignore=shutil.ignore_patterns(*PRIVATE))
    law = max(Store(home).in_force(), key=characters_in)
    # For /asof and /diff.
    Store(home).add([replace(law, date=EARLIER_DAY, articles=law.articles[:-1])])
    subjects = Subjects(law, sample=name == "sample")
    print(f"### {name}\n")
    asyncio.run(serve(home, subjects, rounds))
    for arguments in (line for _ in range(runs) for line in command_lines(subjects)):
        run(*arguments)
    run("remove", law.id, "--date", EARLIER_DAY)
    run("export", "--law", law.id)
    run("doctor")
    run("chat")
    run("set", law.id, "--title", "Another title")
    print_table("Command, in a new process", ("Time",), times)


def print_table(title: str, columns: Sequence[str], times: Times) -> None:
    def cell(seconds: list[float]) -> str:
        if not seconds:
            return ""
        median, high = np.percentile(seconds, (50, 95)) * 1000
        return f"{median:,.0f} / {high:,.0f} ({len(seconds)})"

    print(f"| {title}: median / 95th percentile in ms (runs) | {' | '.join(columns)} |")
    print("|---" * (1 + len(columns)) + "|")
    for row, own in times.items():
        print(f"| {row} | {' | '.join(cell(own[column]) for column in columns)} |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("homes", nargs="*", default=list(SOURCES))
    parser.add_argument("--rounds", type=int, default=2, help="of chat actions")
    parser.add_argument("--runs", type=int, default=2, help="of each command but the longest")
    options = parser.parse_args()
    for name in options.homes:
        with TemporaryDirectory() as folder:
            measure(name, Path(folder) / "home", options.rounds, options.runs)


if __name__ == "__main__":
    main()
