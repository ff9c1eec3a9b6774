"""The one retry policy for calls to a platform."""

import asyncio
import logging
import random
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from bot.service.logs import log
from bot.service.metrics import RETRIES
from bot.service.transport import CredentialsError, PlatformError, TransientError

Result = TypeVar("Result")

FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 60.0


async def persist(
    platform: str,
    call: Callable[[], Awaitable[Result]],
    seconds: float,
    on: tuple[type[Exception], ...] = (TransientError, CredentialsError),
) -> Result:
    """Repeat a call that fails with one of `on` for up to `seconds`, then let the failure out."""
    deadline, backoff = time.monotonic() + seconds, FIRST_PAUSE
    while True:
        try:
            return await call()
        except on as error:
            asked = error.wait if isinstance(error, TransientError) else None
            # The jitter keeps chats that were refused together from returning together.
            pause = asked + random.uniform(0, 0.25) if asked else backoff * random.uniform(0.5, 1)
            if time.monotonic() + pause > deadline:
                raise
            log_platform_error("retrying", platform, error, seconds=round(pause, 1))
        RETRIES.labels(platform).inc()
        backoff = min(backoff * 2, _LONGEST_PAUSE)
        await asyncio.sleep(pause)


def log_platform_error(event: str, platform: str, error: Exception, **fields: object) -> None:
    if isinstance(error, PlatformError):
        log(event, logging.WARNING, None, platform=platform, reason=str(error), **fields)
    else:
        log(event, logging.ERROR, error, platform=platform, **fields)
