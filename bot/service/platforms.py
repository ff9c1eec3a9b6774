"""Which platforms the settings turn on, and whether they let the bot in."""

import asyncio
from collections.abc import Callable

from bot.service.retries import persist
from bot.service.transport import CredentialsError, PlatformError, TransientError, Transport
from bot.settings import Settings
from inference.errors import LawbotError

Build = Callable[[Settings], Transport]

_CHECK_SECONDS = 2


# Each adapter is imported on demand: its library is slow to load, and may not be needed.
def _slack(settings: Settings) -> Transport:
    from bot.slack.adapter import SlackAdapter

    return SlackAdapter(settings)


def _telegram(settings: Settings) -> Transport:
    from bot.telegram.adapter import TelegramAdapter

    return TelegramAdapter(settings)


def configured(settings: Settings) -> dict[str, Build]:
    """Any one credential turns a platform on, so that half a set-up is reported."""
    adapters: dict[str, Build] = {}
    if (
        settings.slack_bot_token
        or settings.slack_app_token
        or settings.slack_signing_secret
        or settings.slack_client_id
        or settings.slack_client_secret
    ):
        adapters["slack"] = _slack
    if settings.telegram_token or settings.telegram_webhook_url:
        adapters["telegram"] = _telegram
    return adapters


async def sign_in(platform: str, transport: Transport, seconds: float) -> str:
    name = platform.title()
    try:
        identity = await persist(platform, transport.sign_in, seconds, on=(TransientError,))
    except CredentialsError as error:
        raise LawbotError(f"{name} refused {error}. See docs/{platform}.md.") from None
    except PlatformError as error:
        raise LawbotError(f"Can't sign in to {name}: {error}.") from None
    return f"{name}: {identity}"


def check_platforms(settings: Settings) -> list[tuple[bool, str]]:
    """For each platform that is set up, whether it works and a line that says so."""

    async def check(platform: str, build: Build) -> tuple[bool, str]:
        try:
            transport = build(settings)
            try:
                return True, await sign_in(platform, transport, _CHECK_SECONDS)
            finally:
                await transport.close()
        except LawbotError as error:
            return False, str(error)

    checks = [asyncio.run(check(*platform)) for platform in configured(settings).items()]
    return checks or [(True, "No Slack or Telegram token is set: only the JSON endpoint is served")]
