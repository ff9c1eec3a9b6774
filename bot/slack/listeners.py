"""The Bolt app: which of Slack's requests go where."""

import re

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltContext
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient

from bot.incoming import Person
from bot.service.transport import Reception
from bot.slack.read import Payload, read_command, read_message, read_press
from bot.slack.workspaces import Workspaces

_ANY = re.compile(".*")


def build_app(
    reception: Reception, workspaces: Workspaces, client: AsyncWebClient, signing_secret: str
) -> AsyncApp:
    # Bolt's own would call Slack for every event, inside the three seconds allowed for the ack.
    async def authorize(enterprise_id: str | None, team_id: str | None) -> AuthorizeResult | None:
        workspace = workspaces.find(team_id or "")
        if workspace is None:
            return None
        return AuthorizeResult(
            enterprise_id=enterprise_id,
            team_id=team_id,
            bot_user_id=workspace.bot_user,
            bot_token=workspace.token,
        )

    app = AsyncApp(
        name="lawbot",
        client=client,
        signing_secret=signing_secret,
        authorize=authorize,  # type: ignore[arg-type]
        # Otherwise Bolt acknowledges an event before its listener has stored it.
        process_before_response=True,
    )

    # One listener for all events: in Socket Mode an event that has none is never acknowledged.
    @app.event(_ANY)
    async def on_event(event: Payload, context: AsyncBoltContext) -> None:
        await _route_event(event, context, reception, workspaces)

    @app.command(_ANY)
    async def on_command(ack: AsyncAck, command: Payload, context: AsyncBoltContext) -> None:
        await reception.accept(read_command(command, context.team_id or ""))
        await ack()

    @app.action(_ANY)
    async def on_press(ack: AsyncAck, body: Payload, context: AsyncBoltContext) -> None:
        await reception.accept(read_press(body, context.team_id or ""))
        await ack()

    return app


async def _route_event(
    event: Payload, context: AsyncBoltContext, reception: Reception, workspaces: Workspaces
) -> None:
    team = context.team_id or ""
    match event:
        case {"type": "message" | "app_mention"}:
            if arrival := read_message(event, team, context.bot_user_id or ""):
                await reception.accept(arrival)
        case {"type": "app_home_opened", "tab": "home", "user": user}:
            reception.show_home(Person("slack", user, team), {"team": team, "home": user})
        case {"type": "app_uninstalled"} | {"type": "tokens_revoked", "tokens": {"bot": [_, *_]}}:
            workspaces.remove(team)
