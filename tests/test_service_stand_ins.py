"""The other tests mean little unless the stand-ins refuse what the platforms refuse."""

import pytest

from tests.servers import block_kit, telegram
from tests.servers.base import Refusal
from tests.servers.slack import Slack, bot_token


def bold(offset, length):
    return {"type": "bold", "offset": offset, "length": length}


def rich(text, **run):
    section = {"type": "rich_text_section", "elements": [{"type": "text", "text": text, **run}]}
    return {"type": "rich_text", "elements": [section]}


def buttons(*labels):
    plain = [{"type": "plain_text", "text": label} for label in labels]
    each = [{"type": "button", "action_id": "a", "value": "v", "text": text} for text in plain]
    return {"type": "actions", "elements": each}


@pytest.mark.parametrize(
    "form",
    [
        {"text": " "},
        {"text": "x" * 4097},
        {"text": "😀", "entities": [bold(0, 1)]},
        {"text": "ab", "entities": [bold(1, 2)]},
        {"text": "ab", "entities": [bold(0, 1)] * 101},
        {"text": "a", "reply_markup": {"inline_keyboard": [[{"text": "a", "callback_data": ""}]]}},
    ],
)
def test_telegram_refuses(form):
    with pytest.raises(Refusal):
        telegram.check_message({"chat_id": 1, **form})


@pytest.mark.parametrize(
    "blocks",
    [
        [rich("")],
        [rich("a")] * 51,
        [rich("a" * 2000)] * 7,
        [rich("a", style={"blink": True})],
        [{"type": "rich_text", "elements": []}],
        [{"type": "context", "elements": [{"type": "plain_text", "text": "a" * 3001}]}],
        [buttons("a" * 76)],
        [buttons("same id", "twice")],
    ],
)
def test_slack_refuses(blocks):
    with pytest.raises(Refusal):
        block_kit.check_message({"blocks": blocks}, "C1")


async def test_both_refuse_a_flood():
    async def statuses(server, path, **request):
        for _ in range(50):
            async with server.session.post(server.url + path, **request) as response:
                yield response.status

    async with telegram.Telegram() as server:
        server.write("hello")
        path, form = f"/bot{telegram.TOKEN}/sendMessage", {"chat_id": "1", "text": "a"}
        assert {status async for status in statuses(server, path, data=form)} == {200, 429}
    async with Slack() as server:
        body = {"channel": server.message("hello")["channel"], "text": "a"}
        request = {"json": body, "headers": {"Authorization": f"Bearer {bot_token()}"}}
        sent = statuses(server, "/api/chat.postMessage", **request)
        assert {status async for status in sent} == {200, 429}
