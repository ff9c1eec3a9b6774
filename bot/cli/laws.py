"""Commands that manage the laws."""

import re
from dataclasses import replace
from datetime import date as Date
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.output import AsJson, print_json
from inference.errors import LawbotError

if TYPE_CHECKING:
    from index.law import Law

app = typer.Typer()

Title = Annotated[str | None, typer.Option(help="The name that replies give it.")]
TextDate = Annotated[
    str | None, typer.Option("--date", help="The date of this text, as YYYY-MM-DD.")
]
Jurisdiction = Annotated[str | None, typer.Option(help="Whose law it is, such as Japan.")]


@app.command()
def add(
    sources: Annotated[list[Path], typer.Argument(help="Files, folders or archives.")],
    law_id: Annotated[str | None, typer.Option("--id", help="A short name, such as civil.")] = None,
    title: Title = None,
    date: TextDate = None,
    jurisdiction: Jurisdiction = None,
    as_json: AsJson = False,
) -> None:
    """Read statutes, and store them. If anything fails, the store stays as it was."""
    details = _details(id=law_id, title=title, date=date, jurisdiction=jurisdiction)
    from bot.known_laws import recognise
    from bot.settings import load_settings
    from index.library import Library
    from index.readers import Skipped, read_laws
    from index.store import Store
    from inference.models import Models

    settings = load_settings()
    read = [found for source in sources for found in read_laws(source)]
    laws = [found for found in read if not isinstance(found, Skipped)]
    for skipped in (found for found in read if isinstance(found, Skipped)):
        typer.echo(f"Skipped {skipped.name}: {skipped.reason}", err=True)
    if not laws:
        raise LawbotError("No law was found there.")
    if len(laws) > 1 and (law_id or title):
        raise LawbotError(f"--id and --title name one law, and {len(laws)} were found.")
    laws = [
        replace(law, jurisdiction=known.jurisdiction) if (known := recognise(law)) else law
        for law in laws
    ]
    laws = [replace(law, **details) for law in laws]  # type: ignore[arg-type]
    if len({(law.id, law.date) for law in laws}) < len(laws):
        raise LawbotError(
            "Two of these texts have the same id and date. Add them one by one, with --id."
        )
    models = Models(settings.bundle)
    for law in laws:
        Library([law], models, settings.home).compute()
    Store(settings.home).add(laws)
    _print_laws(laws, as_json, "Added ")
    for law in (law for law in laws if not law.date):
        typer.echo(f"{law.id} has no date. Set it: lawbot set {law.id} --date YYYY-MM-DD", err=True)


@app.command("set")
def set_details(
    law_id: Annotated[str, typer.Argument(metavar="ID")],
    title: Title = None,
    date: TextDate = None,
    jurisdiction: Jurisdiction = None,
) -> None:
    """Correct a law's title, date or jurisdiction."""
    from bot.settings import load_settings
    from index.store import Store

    details = _details(title=title, date=date, jurisdiction=jurisdiction)
    if not details:
        raise LawbotError("Give --title, --date or --jurisdiction.")
    Store(load_settings().home).change(law_id, **details)
    typer.echo(f"Changed {law_id}.")


@app.command()
def remove(
    law_id: Annotated[str, typer.Argument(metavar="ID")],
    date: Annotated[str | None, typer.Option(help="Remove only the text of this date.")] = None,
    as_json: AsJson = False,
) -> None:
    """Remove a law."""
    from bot.operator import FILE_NAME, read_operator
    from bot.settings import load_settings
    from index.store import Store

    home = load_settings().home
    operator = read_operator(home)
    Store(home).remove(law_id, date)
    if not date and law_id in operator.laws_named:
        typer.echo(f"{home / FILE_NAME} still names {law_id}. Edit it before you reload.", err=True)
    print_json({"removed": law_id}) if as_json else typer.echo(f"Removed {law_id}.")


@app.command("laws")
def list_laws(as_json: AsJson = False) -> None:
    """List the laws that answers come from."""
    from bot.settings import load_settings
    from index.store import Store

    store = Store(load_settings().home)
    in_force = store.in_force()
    _print_laws(in_force, as_json)
    current = {(law.id, law.date) for law in in_force}
    for law in (law for law in store.texts() if (law.id, law.date) not in current):
        typer.echo(f"Kept, but not in force today: {law.id} of {law.date}", err=True)


def _print_laws(laws: list["Law"], as_json: bool, verb: str = "") -> None:
    def described(law: "Law") -> dict[str, Any]:
        known = {"date": law.date or None, "jurisdiction": law.jurisdiction or None}
        return {
            "id": law.id,
            "title": law.title,
            "articles": law.article_count,
            **known,
            "sample": law.sample,
        }

    if as_json:
        return print_json([described(law) for law in laws])
    for law in laws:
        typer.echo(f"{verb}{law.id}: {law.title} ({law.provenance}), {law.article_count} articles")
    return None


def _details(**given: str | None) -> dict[str, str]:
    details = {name: value.strip() for name, value in given.items() if value is not None}
    if empty := [name for name, value in details.items() if not value]:
        raise LawbotError(f"--{empty[0]} is empty.")
    if not re.fullmatch(r"\w[\w.-]{0,59}", details.get("id", "law")):
        raise LawbotError("An id has up to 60 letters, digits, dots and hyphens, and no spaces.")
    if "date" in details:
        try:
            details["date"] = Date.fromisoformat(details["date"]).isoformat()
        except ValueError as error:
            raise LawbotError(
                f"{details['date']!r} is not a date. Write it as YYYY-MM-DD."
            ) from error
    return details
