"""What the service and a platform's adapter expect of each other."""

from dataclasses import dataclass
from typing import Protocol

from aiohttp import web

from bot.incoming import Incoming, Person
from bot.reply import Reply

# Where a reply goes. Only the adapter that wrote it reads it.
Address = dict[str, str]


@dataclass(frozen=True)
class Arrival:
    """`sent` is by the platform's clock. An `overheard` message was not addressed to the bot:
    it counts only if its writer has already spoken to the bot in that thread. `covers` is
    the id of a message that needs no reply of its own if it comes after this one.
    """

    incoming: Incoming
    address: Address
    sent: float = 0.0
    overheard: bool = False
    covers: str = ""


class PlatformError(Exception):
    """Its message is logged, so it holds a fixed phrase or an error code, never a payload."""


class TransientError(PlatformError):
    """Worth another try: after `wait` seconds, if the platform named a time."""

    def __init__(self, reason: str, wait: float | None = None) -> None:
        super().__init__(reason)
        self.wait = wait


class CredentialsError(PlatformError):
    """Stops a start. Later on, replies are kept for when the operator has fixed it."""


class RejectedError(PlatformError):
    """The same request would fail again."""


class Reception(Protocol):
    async def accept(self, arrival: Arrival) -> None:
        """Once this returns, the message is on disk and the platform may be told so."""

    def show_home(self, person: Person, address: Address) -> None: ...


class Transport(Protocol):
    """Each call makes one attempt, and fails with a PlatformError. The service retries."""

    connected: bool

    async def sign_in(self) -> str:
        """Check the credentials, changing nothing on the platform, and say who the bot is."""

    def routes(self, reception: Reception) -> list[web.RouteDef]: ...

    async def receive(self, reception: Reception) -> None:
        """One poll, or the life of one connection. Called again as soon as it returns."""

    async def send(self, address: Address, reply: Reply) -> None: ...

    async def acknowledge_press(self, address: Address) -> None: ...

    async def show_typing(self, address: Address) -> None: ...

    async def close(self) -> None: ...
