"""Set-up, the operator's endpoints and the logs."""

import asyncio
import json
import logging

import pytest
from aiohttp import ClientSession

from bot.service import check_platforms
from bot.service.logs import PrivateFormatter
from bot.settings import Settings
from inference.errors import LawbotError
from tests.servers.base import until
from tests.servers.harness import Scripted, serving
from tests.servers.slack import Slack
from tests.servers.telegram import Telegram

ROW = {"text": "Can a minor cancel a contract?"}


@pytest.fixture
async def session():
    async with ClientSession() as session:
        yield session


@pytest.fixture
def bare(tmp_path):
    return Settings(home=tmp_path)


async def ask(session, url, **request):
    async with session.post(f"{url}/ask", **request) as response:
        return response.status, await response.json()


async def test_the_json_endpoint_alone_answers_and_is_counted(settings, dialogue, session):
    async with serving(settings, dialogue) as url:
        status, answer = await ask(session, url, json=ROW)
        assert (status, "evidence" in answer) == (200, True)
        for bad in ("{", "[]", "{}", '{"text": " "}', "[" * 100_000, b"\xff"):
            status, failure = await ask(session, url, data=bad)
            assert (status, list(failure)) == (400, ["error"])
        async with session.get(f"{url}/metrics") as response:
            counted = f'lawbot_replies_total{{outcome="{answer["verdict"]}",platform="http"}}'
            assert counted in await response.text()


@pytest.mark.parametrize(
    "header", [{"X-Forwarded-For": "proxied"}, {"Origin": "null"}, {"Host": "bot.example"}]
)
async def test_without_a_token_a_relayed_request_is_refused(bare, session, header):
    async with serving(bare, Scripted()) as url:
        assert (await ask(session, url, json=ROW, headers=header))[0] == 403


async def test_a_port_that_takes_webhooks_needs_the_token(bare, session):
    async with Slack() as slack:
        webhooks = slack.settings | {"slack_app_token": None, "slack_signing_secret": "s"}
        async with serving(bare, Scripted(), **webhooks) as url:
            assert (await ask(session, url, json=ROW))[0] == 403
        async with serving(bare, Scripted(), api_token="key", **webhooks) as url:
            for given, status in [("", 401), ("Bearer kéy", 401), ("Bearer key", 200)]:
                headers = {"Authorization": given}
                assert (await ask(session, url, json=ROW, headers=headers))[0] == status


async def test_callers_cannot_pile_up(bare, session):
    script = Scripted()
    script.gate.clear()
    async with serving(bare, script, rate_limit=1) as url:
        first = asyncio.create_task(ask(session, url, json=ROW))
        await until(lambda: script.started)
        second = await ask(session, url, json=ROW)
        script.gate.set()
        assert ((await first)[0], second[0]) == (200, 429)


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"slack_bot_token": "xoxb"}, "LAWBOT_SLACK_APP_TOKEN"),
        ({"slack_app_token": "xapp"}, "LAWBOT_SLACK_BOT_TOKEN"),
        ({"slack_client_id": "1"}, "LAWBOT_SLACK_CLIENT_SECRET"),
        ({"telegram_webhook_url": "http://127.0.0.1/"}, "LAWBOT_TELEGRAM_TOKEN"),
        ({"telegram_token": "1:a", "telegram_webhook_secret": "a b"}, "WEBHOOK_SECRET"),
    ],
)
async def test_half_a_set_up_names_what_is_missing(bare, changes, named):
    with pytest.raises(LawbotError, match=named):
        async with serving(bare, Scripted(), **changes):
            pass


async def test_a_home_or_a_port_in_use_is_reported(bare, tmp_path):
    async with serving(bare, Scripted()) as url:
        elsewhere = {"home": tmp_path / "other", "port": url.rpartition(":")[2]}
        for changes, message in [({}, "Another `lawbot serve`"), (elsewhere, "LAWBOT_PORT")]:
            with pytest.raises(LawbotError, match=message):
                async with serving(bare, Scripted(), **changes):
                    pass


async def test_the_check_tells_good_tokens_from_bad_and_repeats_none(tmp_path):
    async with Slack() as slack, Telegram() as telegram:

        async def check(**changes):
            good = slack.settings | telegram.settings
            return await asyncio.to_thread(check_platforms, Settings(**good | changes))

        assert await check() == [
            (True, "Slack: in workspace T1, by Socket Mode"),
            (True, "Telegram: @law_bot, by polling"),
        ]
        assert await check(slack_app_token="xapp-wrong", telegram_token="1:wrong") == [
            (False, "Slack refused LAWBOT_SLACK_APP_TOKEN (invalid_auth). See docs/slack.md."),
            (False, "Telegram refused LAWBOT_TELEGRAM_TOKEN. See docs/telegram.md."),
        ]


def test_a_library_line_keeps_its_place_and_loses_its_words():
    private = "my landlord"
    try:
        try:
            raise KeyError(private)
        except KeyError as cause:
            raise ValueError(private) from cause
    except ValueError as error:
        caught = (ValueError, error, error.__traceback__)
    record = logging.LogRecord("httpx", logging.ERROR, "a/b.py", 7, private, None, caught)
    line = PrivateFormatter().format(record)
    assert private not in line
    assert json.loads(line)["at"] == "a/b.py:7"
    assert [error["type"] for error in json.loads(line)["errors"]] == ["ValueError", "KeyError"]
