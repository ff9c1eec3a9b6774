"""The workspaces that the bot is in, and how one is added through OAuth."""

import secrets
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from slack_bolt.oauth.async_oauth_flow import AsyncOAuthFlow
from slack_bolt.oauth.async_oauth_settings import AsyncOAuthSettings
from slack_sdk.oauth.installation_store import Installation
from slack_sdk.oauth.installation_store.async_installation_store import AsyncInstallationStore
from slack_sdk.oauth.state_store.async_state_store import AsyncOAuthStateStore
from slack_sdk.web.async_client import AsyncWebClient

from bot.service.database import open_private
from bot.settings import Settings, reveal

SCOPES = (
    "app_mentions:read",
    "channels:history",
    "chat:write",
    "commands",
    "groups:history",
    "im:history",
)
_MIGRATIONS = (
    "CREATE TABLE workspaces (team TEXT PRIMARY KEY, bot_user TEXT NOT NULL, token TEXT NOT NULL)",
)
_STATE_SECONDS = 600
_MOST_STATES = 1000


@dataclass(frozen=True)
class Workspace:
    team: str
    bot_user: str
    token: str = field(repr=False)


class Workspaces(AsyncInstallationStore):
    """`own` is the workspace of LAWBOT_SLACK_BOT_TOKEN. Those installed by OAuth are on disk."""

    def __init__(self, path: Path | None) -> None:
        self.own: Workspace | None = None
        self._db = open_private(path, _MIGRATIONS) if path else None

    def find(self, team: str) -> Workspace | None:
        if self._db is None or (self.own and self.own.team == team):
            return self.own
        rows = list(self._db.query("SELECT * FROM workspaces WHERE team = ?", [team]))
        return Workspace(**rows[0]) if rows else None

    async def async_save(self, installation: Installation) -> None:
        values = [installation.team_id, installation.bot_user_id, installation.bot_token]
        self._write("REPLACE INTO workspaces VALUES (?, ?, ?)", values)

    def remove(self, team: str) -> None:
        self._write("DELETE FROM workspaces WHERE team = ?", [team])

    def close(self) -> None:
        if self._db:
            self._db.close()

    def _write(self, sql: str, values: list[str | None]) -> None:
        if self._db:
            with self._db.atomic():
                self._db.execute(sql, values)


class _States(AsyncOAuthStateStore):
    """In memory and bounded. The library's store leaves a file for every visit to the page."""

    def __init__(self) -> None:
        self._expiries: dict[str, float] = {}

    async def async_issue(self, *args: Any, **kwargs: Any) -> str:
        if len(self._expiries) >= _MOST_STATES:
            del self._expiries[next(iter(self._expiries))]
        state = secrets.token_urlsafe()
        self._expiries[state] = time.time() + _STATE_SECONDS
        return state

    async def async_consume(self, state: str) -> bool:
        return time.time() < self._expiries.pop(state, 0)


def oauth_flow(
    settings: Settings, workspaces: Workspaces, client: AsyncWebClient
) -> AsyncOAuthFlow:
    flow_settings = AsyncOAuthSettings(
        client_id=settings.slack_client_id,
        client_secret=reveal(settings.slack_client_secret),
        scopes=SCOPES,
        user_scopes=(),
        install_page_rendering_enabled=False,
        installation_store=workspaces,
        state_store=_States(),
    )
    return AsyncOAuthFlow(client=client, settings=flow_settings)
