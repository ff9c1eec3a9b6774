"""`lawbot serve` as a real process: killed, restarted, stopped, and what it logs."""

import json

from tests.servers.base import until
from tests.servers.harness import Server, drained
from tests.servers.slack import Slack
from tests.servers.telegram import Telegram

RULE = "If the buyer receives xylophone {}, the buyer must pay."


def logged(server):
    """Each line must be JSON, with no secret and nothing that a person wrote."""
    text = server.log.read_text()
    assert "secret" not in text
    assert "xylophone" not in text
    return [json.loads(line)["event"] for line in text.splitlines() if line.startswith("{")]


def own(settings):
    return {"home": settings.home, "models": settings.models, "log_level": "DEBUG"}


async def test_nothing_acknowledged_is_lost_to_kill_9(settings, tmp_path):
    async with (
        Slack() as slack,
        Telegram() as telegram,
        Server(tmp_path / "log", **own(settings), **slack.settings, **telegram.settings) as server,
    ):
        # Slack's first reply is lost on the way. Telegram's is posted, but the bot never hears so.
        slack.faults.extend(["500", "drop", "hang"])
        telegram.faults.append("mute")
        for number in (1, 2):
            await slack.command("/explain", RULE.format(number))
            telegram.write(f"/explain {RULE.format(number)}")
        await until(lambda: telegram.posted and not (slack.faults or telegram.unconfirmed))
        await server.kill()
        telegram.write(f"/explain {RULE.format(3)}")

        await server.start()
        await telegram.replies(4)
        await drained(slack.session, server.url)
        for platform, numbers in ((slack, [1, 2]), (telegram, [1, 1, 2, 3])):
            for posted, number in zip(platform.posted, numbers, strict=True):
                assert RULE.format(number) in posted.text

        server.process.terminate()
        assert await server.process.wait() == 0
    assert logged(server)[-2:] == ["stopping", "stopped"]


async def test_a_wrong_token_stops_the_start_and_is_never_shown(settings, tmp_path):
    async with Telegram() as telegram:
        wrong = telegram.settings | {"telegram_token": "1:wrong-secret"}
        server = Server(tmp_path / "log", **own(settings), **wrong)
        await server.launch()
        try:
            assert await until(lambda: server.process.returncode)
        finally:
            await server.kill()
    assert "serving" not in logged(server)
    assert "Telegram refused LAWBOT_TELEGRAM_TOKEN" in server.log.read_text()
