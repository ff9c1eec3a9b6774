"""`add` and `serve` on a real Ray cluster, whose replicas have a model cache of their own."""

import asyncio
import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
from aiohttp import ClientTimeout

from bot.dialogue import Dialogue
from bot.incoming import Person
from index.computed import Computed
from index.store import Store
from inference.models import Models
from tests.extras import needs_cluster
from tests.miniature import build_bundle
from tests.servers.base import until
from tests.servers.harness import Server, free_port, health
from tests.servers.ray_cluster import SLOW, local_cluster
from tests.servers.telegram import Telegram
from tests.talking import HOUSING

DEPOSIT = "Must the landlord return the deposit within days, xylophone?"
ROWS = [
    {"text": DEPOSIT},
    {"text": DEPOSIT, "as_of": "2021-01-01"},
    {"text": "Perhaps the landlord must repair the roof, xylophone?"},
    {"text": "xylophone"},
    {"text": "Must the neighbour share the cost, xylophone?", "given": ["6"]},
]


def housing(days, date):
    articles = (replace(a, text=a.text.replace("14", str(days))) for a in HOUSING.articles)
    return replace(HOUSING, articles=tuple(articles), date=date)


@pytest.fixture(scope="module")
def cluster():
    with local_cluster() as head:
        yield head


class Front:
    def __init__(self, server, telegram):
        self._url, self._telegram = server.url, telegram

    async def ask(self, row):
        url, limit = f"{self._url}/ask", ClientTimeout(SLOW)
        async with self._telegram.session.post(url, json=row, timeout=limit) as response:
            return await response.json()

    async def say(self, text):
        count = len(self._telegram.posted)
        self._telegram.write(text, user=9)
        await until(lambda: len(self._telegram.posted) > count, SLOW)
        return self._telegram.posted[-1].text

    async def has_every_replica(self):
        return "Replicas: 2 of 2 running" in await self.say("/status")

    async def has_questions(self):
        return (await health(self._telegram.session, self._url))["waiting"]

    async def outages(self):
        async with self._telegram.session.get(f"{self._url}/metrics") as response:
            return "lawbot_cluster_outages_total 0.0" not in await response.text()

    async def ask_during(self, work):
        task, answers = asyncio.create_task(work), []
        while not task.done():
            answers.append(await self.ask(ROWS[0]))
            await asyncio.sleep(0.2)
        return task.result(), answers


def in_one_process(settings):
    dialogue = Dialogue(settings)
    return [json.loads(json.dumps(dialogue.ask_json(row, Person("http", "api")))) for row in ROWS]


@needs_cluster
def test_add_computes_on_the_cluster_what_one_process_would(
    cluster, lawbot, settings, tmp_path, monkeypatch
):
    rules = (f"Article {n}  If a gate falls, a seller must pay {n} yen." for n in range(1, 251))
    (tmp_path / "long.txt").write_text("\n".join(["Gates Code", *rules]))
    lawbot("add", "long.txt", "code.txt", "--date", "2024-01-01")
    wanted = sorted(Computed(settings.home, Models(settings.bundle)).rows())

    monkeypatch.setenv("LAWBOT_HOME", str(tmp_path / "other"))
    monkeypatch.setenv("LAWBOT_CLUSTER", cluster.address)
    monkeypatch.setenv("LAWBOT_CACHE", str(tmp_path / "cache"))
    command = ["-c", "from bot.cli import main; main()", "add", "long.txt", "code.txt", "--json"]
    added = subprocess.run([sys.executable, *command], capture_output=True, text=True)
    assert len(json.loads(added.stdout)) == 2, added.stderr
    assert sorted(Computed(tmp_path / "other", Models(settings.bundle)).rows()) == wanted
    assert list(cluster.cache.glob("encoder-*"))
    assert not list((tmp_path / "cache").glob("encoder-*"))


@needs_cluster
async def test_serve_loses_no_question_and_reloads_everywhere_or_nowhere(
    cluster, settings, tmp_path
):
    settings = settings.model_copy(update={"models": build_bundle(tmp_path / "models")})
    Store(settings.home).add([housing(30, "2020-01-01"), HOUSING])
    old = in_one_process(settings)
    assert ["30 days" in json.dumps(answer) for answer in old[:2]] == [False, True]
    own = {"home": settings.home, "models": settings.models, "cluster": cluster.address}
    own |= {"admins": "telegram:9", "rate_limit": 100, "cache": tmp_path / "cache"}
    async with (
        Telegram() as telegram,
        Server(tmp_path / "log", SLOW, **own, **telegram.settings) as server,
    ):
        telegram.flood_limits, front = False, Front(server, telegram)
        assert await front.has_every_replica()
        assert [await front.ask(row) for row in ROWS] == old
        refused = await front.ask({"text": DEPOSIT, "given": ["xylophone"]})
        assert "a citation" in refused["error"]

        # The replica is frozen first, so that it dies with questions in hand. Its replacement
        # has only what Ray brings it.
        shutil.rmtree(settings.models)
        shutil.rmtree(cluster.cache)
        victim = min(cluster.replicas())
        os.kill(victim, signal.SIGSTOP)
        load = asyncio.gather(*map(front.ask, ROWS * 10))
        while not (load.done() or await front.has_questions()):  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        await asyncio.wait([load], timeout=0.5)
        os.kill(victim, signal.SIGKILL)
        assert await load == old * 10
        # In this order: until Ray starts the replacement, its count includes the dead replica.
        await eventually(lambda: len(cluster.replicas() - {victim}) == 2)
        async with asyncio.timeout(SLOW):
            while not await front.has_every_replica():  # noqa: ASYNC110
                await asyncio.sleep(1)
        first = cluster.replicas()

        # New models and a new text, which the front end can load and the replicas can't.
        build_bundle(settings.models, seed=1)
        Store(settings.home).add([housing(7, "2025-01-01")])
        new = in_one_process(settings)
        assert "7 days" in json.dumps(new[0])
        cluster.cache.rename(tmp_path / "aside")
        cluster.cache.touch()
        reply, answers = await front.ask_during(front.say("/reload"))
        assert "Not reloaded: A replica can't start" in reply
        assert all(answer == old[0] for answer in answers)
        assert await asyncio.gather(*map(front.ask, ROWS * 4)) == old * 4

        cluster.cache.unlink()
        reply, answers = await front.ask_during(front.say("/reload"))
        assert reply.startswith("Reloaded.")
        assert all(answer in (old[0], new[0]) for answer in answers)
        assert await asyncio.gather(*map(front.ask, ROWS * 4)) == new * 4
        assert "7 days" in await front.say(DEPOSIT)
        await eventually(lambda: first.isdisjoint(cluster.replicas()))
        assert not await front.outages()

        # With every replica gone for good, the front end answers by itself.
        shutil.rmtree(cluster.cache)
        cluster.cache.touch()
        for replica in cluster.replicas():
            os.kill(replica, signal.SIGKILL)
        assert await asyncio.gather(*map(front.ask, ROWS[:2])) == new[:2]
        assert await front.outages()

        server.process.terminate()
        assert await server.process.wait() == 0
    await eventually(lambda: not cluster.replicas())
    cluster.cache.unlink()
    assert b"Replica" in cluster.logs()
    assert b"xylophone" not in cluster.logs() + server.log.read_bytes()


async def eventually(condition):
    for _ in range(2 * SLOW):
        if condition():
            return
        await asyncio.sleep(0.5)
    pytest.fail("It never happened.")


@needs_cluster
def test_a_cluster_that_is_not_there_is_named_and_nothing_is_added(lawbot, monkeypatch):
    monkeypatch.setenv("LAWBOT_CLUSTER", address := f"127.0.0.1:{free_port()}")
    assert f"Can't join the Ray cluster at {address}" in lawbot("add", "code.txt", status=1)
    assert "FAIL Can't join" in lawbot("doctor", status=1)
    assert "Housing" not in lawbot("laws")


def test_a_bad_address_and_a_missing_extra_are_named(lawbot, monkeypatch):
    monkeypatch.setenv("LAWBOT_CLUSTER", "ray://head")
    assert "HOST:PORT" in lawbot("add", "code.txt", status=1)
    monkeypatch.setenv("LAWBOT_CLUSTER", f"127.0.0.1:{free_port()}")
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.delitem(sys.modules, "bot.cluster.adding", raising=False)
    assert ".[cluster]" in lawbot("add", "code.txt", status=1)


def test_the_default_imports_no_ray():
    code = "import sys, bot.cli, bot.service, bot.intake; sys.exit('ray' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
