"""The queue's mechanics, with a dialogue that echoes."""

import asyncio
import sqlite3
import time
from contextlib import closing
from dataclasses import replace

import pytest

from bot.incoming import Incoming, Person
from bot.service import limits
from bot.service.courier import FAILED
from bot.service.desk import MOST_STARTS
from bot.service.inbox import DAY, Inbox
from bot.service.limits import QUEUE_FULL, TOO_FAST
from bot.service.transport import Arrival
from bot.settings import Settings
from inference.errors import LawbotError
from tests.servers.base import until
from tests.servers.harness import Scripted, drained, health, serving
from tests.servers.telegram import Telegram


@pytest.fixture
async def telegram():
    async with Telegram() as server:
        server.flood_limits = False
        yield server


@pytest.fixture
def script():
    script = Scripted()
    yield script
    script.gate.set()


@pytest.fixture
def service(tmp_path, telegram, script):
    return lambda **changes: serving(Settings(home=tmp_path), script, **telegram.settings | changes)


async def texts(telegram, count):
    return [posted.text for posted in await telegram.replies(count)]


async def stored(telegram):
    await until(lambda: not telegram.unconfirmed)


async def hold_the_models(telegram, script, user=9):
    script.gate.clear()
    telegram.write("slow", user=user)
    await until(lambda: "slow" in script.started)


def arrival(text, thread=""):
    return Arrival(Incoming(text, Person("telegram", "1"), "1", text, thread=thread), {"chat": "1"})


async def test_a_chat_keeps_its_order_through_faults_and_across_lanes(service, telegram):
    telegram.faults.extend(["500", "drop", "429"])
    async with service():
        for text in ("one", "/two", "three"):
            telegram.write(text)
        assert await texts(telegram, 3) == ["re one", "re /two", "re three"]


async def test_a_second_delivery_gets_no_reply_even_after_a_restart(service, telegram):
    async with service():
        update = telegram.write("one")
        telegram.deliver(update)
        await telegram.replies(1)
    async with service():
        telegram.deliver(update)
        telegram.write("two")
        assert await texts(telegram, 2) == ["re one", "re two"]


async def test_an_update_is_not_confirmed_until_it_is_stored(service, telegram, monkeypatch):
    attempts = []

    def full_disk(*_):
        attempts.append(1)
        raise LawbotError("database or disk is full")

    async with service():
        with monkeypatch.context() as patch:
            patch.setattr("bot.service.commits.transaction", full_disk)
            update = telegram.write("one")
            await until(lambda: len(attempts) >= 2)
            assert telegram.unconfirmed == [update]
        assert await texts(telegram, 1) == ["re one"]


async def test_commands_and_reloads_pass_a_busy_model(service, telegram, script):
    async with service():
        await hold_the_models(telegram, script)
        telegram.write("/reload", user=2)
        await telegram.replies(1)
        telegram.write("/help", user=3)
        assert await texts(telegram, 2) == ["re /reload", "re /help"]
        script.gate.set()


async def test_a_reload_holds_up_no_question(service, telegram, script):
    async with service():
        script.gate.clear()
        telegram.write("/reload slow")
        await until(lambda: script.started)
        telegram.write("question", user=2)
        assert await texts(telegram, 1) == ["re question"]
        script.gate.set()


async def test_someone_writing_in_many_chats_gets_one_turn_at_a_time(service, telegram, script):
    async with service():
        await hold_the_models(telegram, script)
        for number in range(1, 5):
            telegram.write(f"@law_bot greedy {number}", chat=-number)
        telegram.write("modest", user=2)
        # Screening is done in turn too, so by now every question waits for the models.
        telegram.write("@law_bot scared", chat=-5)
        await telegram.replies(1)
        script.gate.set()
        await telegram.replies(8)
    assert script.started.index("modest") < script.started.index("greedy 2")


async def test_a_flood_gets_one_notice_and_an_emergency_still_gets_through(service, telegram):
    async with service(rate_limit=2) as url:
        for text in ("one", "two", "three", "four", "i am scared"):
            telegram.write(text)
        await telegram.replies(4)
        await drained(telegram.session, url)
    assert sorted(await texts(telegram, 4)) == [TOO_FAST.text, "call 110", "re one", "re two"]


def test_the_allowance_comes_back_with_time(monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(limits.time, "monotonic", lambda: now[0])
    door, message = limits.Limits(Settings(rate_limit=20)), arrival("one").incoming
    assert [door.refusal(message) for _ in range(21)] == [None] * 20 + [TOO_FAST]
    assert [door.should_tell(message), door.should_tell(message)] == [True, False]
    now[0] += 3
    assert [door.refusal(message), door.refusal(message)] == [None, TOO_FAST]
    assert door.should_tell(message)


async def test_a_full_queue_says_so_and_still_lets_an_admin_in(service, telegram, script):
    async with service(queue_limit=1, admins="telegram:7"):
        await hold_the_models(telegram, script)
        telegram.write("question")
        await telegram.replies(1)
        telegram.write("/status", user=7)
        assert await texts(telegram, 2) == [QUEUE_FULL.text, "Queue: 2 of 1\nTelegram: connected"]
        script.gate.set()


async def test_an_emergency_goes_ahead_of_its_own_chat(service, telegram, script):
    async with service():
        await hold_the_models(telegram, script, user=1)
        telegram.write("scared")
        assert await texts(telegram, 1) == ["call 110"]
        script.gate.set()
        assert await texts(telegram, 3) == ["call 110", "re slow", "warned re scared"]


async def test_fragments_merge_by_person_and_stop_at_a_command(service, telegram):
    async with service():
        for user, text in [(1, "no water..."), (2, "mine"), (1, "3 week..."), (1, "stop rent?")]:
            telegram.write(f"@law_bot {text}", user=user, chat=-1)
        telegram.write("@law_bot and...", chat=-1)
        telegram.write("/help", chat=-1)
        assert await texts(telegram, 4) == [
            "re no water...\n3 week...\nstop rent?",
            "re mine",
            "re and...",
            "re /help",
        ]


async def test_a_lone_fragment_is_answered_when_its_time_is_up(service, telegram, script):
    script.settle = 0.05
    async with service():
        telegram.write("no water...")
        assert await texts(telegram, 1) == ["re no water..."]


async def test_a_backlog_written_hours_apart_is_not_merged(service, telegram):
    telegram.write("morning...", date=int(time.time()) - 7200)
    telegram.write("noon")
    async with service():
        assert await texts(telegram, 2) == ["re morning...", "re noon"]


@pytest.mark.parametrize("text", ["boom", "oversize"])
async def test_a_failed_or_rejected_answer_becomes_an_apology(service, telegram, text):
    async with service():
        telegram.write(text)
        telegram.write("next")
        assert await texts(telegram, 2) == [FAILED.text, "re next"]


async def test_a_chat_that_blocked_the_bot_is_given_up_on(service, telegram):
    telegram.blocked.add(1)
    async with service() as url:
        telegram.write("one")
        await stored(telegram)
        await drained(telegram.session, url)
    assert telegram.posted == []


async def test_half_a_surrogate_pair_is_answered(service, telegram):
    async with service():
        telegram.write("a \ud83d b")
        assert await texts(telegram, 1) == ["re a ? b"]


async def test_a_message_that_keeps_crashing_the_process_is_given_up_on(
    service, telegram, script, tmp_path
):
    inbox = Inbox(tmp_path / "inbox.db")
    entry = await inbox.add(arrival("poison"))
    entry.starts = MOST_STARTS
    await inbox.update(entry)
    telegram.write("next")
    async with service():
        assert await texts(telegram, 2) == [FAILED.text, "re next"]
    assert script.started == ["next"]


async def test_stopping_finishes_the_answer_under_way_and_keeps_the_rest(service, telegram, script):
    async with service():
        await hold_the_models(telegram, script, user=1)
        telegram.write("later")
        await stored(telegram)
        asyncio.get_running_loop().call_later(1, script.gate.set)
    assert await texts(telegram, 1) in (["re slow"], ["re slow", "re later"])
    async with service():
        assert await texts(telegram, 2) == ["re slow", "re later"]


async def test_a_stored_reply_is_sent_without_asking_again(service, telegram, script, monkeypatch):
    monkeypatch.setattr("bot.service.run._REPLY_GRACE_SECONDS", 0)
    telegram.faults.append("hang")
    async with service():
        telegram.write("one")
        await until(lambda: telegram.faults_dealt)
    async with service():
        assert await texts(telegram, 1) == ["re one"]
    assert script.started == ["one"]


async def test_no_text_stays_on_disk_after_the_reply(service, telegram, script, tmp_path):
    def on_disk():
        return any(b"xylophone" in path.read_bytes() for path in tmp_path.iterdir())

    async with service() as url:
        script.gate.clear()
        telegram.write("slow " + "xylophone " * 400)
        await until(lambda: script.started)
        assert on_disk()
        script.gate.set()
        await drained(telegram.session, url)
        assert not on_disk()
    assert (tmp_path / "inbox.db").stat().st_mode & 0o077 == 0


async def test_expiry_runs_again_and_again(service, script, monkeypatch):
    monkeypatch.setattr("bot.service.run._EXPIRY_SECONDS", 0.01)
    async with service():
        assert await until(lambda: script.expiries >= 2)


@pytest.mark.parametrize(
    ("days", "kept"), [(1, [True, True, True]), (3, [True, True, False]), (31, [False] * 3)]
)
async def test_the_inbox_forgets_what_is_past_its_time(tmp_path, monkeypatch, days, kept):
    inbox, old = Inbox(tmp_path / "inbox.db"), arrival("old", thread="7")
    added = (await inbox.add(old)).received
    monkeypatch.setattr("bot.service.inbox.time.time", lambda: added + days * DAY)
    await inbox.expire(retention_days=30)
    text = bool(await inbox.unfinished())
    thread = bool(await inbox.add(replace(arrival("new", thread="7"), overheard=True)))
    assert [text, thread, await inbox.add(old) is None] == kept


async def test_deliveries_that_come_together_are_stored_once_and_in_order(tmp_path):
    inbox = Inbox(tmp_path / "inbox.db")
    added = await asyncio.gather(*(inbox.add(arrival(text)) for text in "abab"))
    assert [entry and entry.incoming.text for entry in added] == ["a", "b", None, None]
    assert [entry.incoming.text for entry in await inbox.unfinished()] == ["a", "b"]


async def test_an_inbox_from_a_newer_version_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "inbox.db")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(LawbotError, match="newer lawbot"):
        await Inbox(tmp_path / "inbox.db").unfinished()


async def test_a_stuck_model_fails_the_health_check(service, telegram, script, monkeypatch):
    monkeypatch.setattr("bot.service.lanes._STUCK_SECONDS", 0)
    async with service() as url:
        await hold_the_models(telegram, script)
        async with telegram.session.get(f"{url}/healthz") as response:
            assert response.status == 503
        script.gate.set()
        await telegram.replies(1)
        assert (await health(telegram.session, url))["status"] == "ok"
