"""The options that commands share, and how their results are printed."""

import json
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.reply import Block
from bot.terminal import draw
from inference.errors import LawbotError

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value.")]
Batch = Annotated[
    Path | None, typer.Option(help='JSON Lines with a "text" key; - is standard input.')
]
Text = Annotated[list[str] | None, typer.Argument(metavar="TEXT", show_default=False)]


def in_language_of(argument: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Make a command word its output and its errors as that argument is written."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**given: Any) -> None:
            from bot.wording import speaking, tr_filled
            from index.language import code_of

            with speaking(code_of(" ".join(given[argument] or ()))):
                try:
                    command(**given)
                except LawbotError as error:
                    raise LawbotError(tr_filled(str(error))) from error

        return run

    return decorate


def print_json(value: Any) -> None:
    typer.echo(json.dumps(value))


def print_blocks(blocks: Sequence[Block]) -> None:
    typer.echo(draw(blocks))


def one_text(words: list[str] | None, batch: Path | None) -> str:
    if (words is None) == (batch is None):
        raise LawbotError("Give either a text or --batch FILE.")
    return " ".join(words or ())


def run_batch(path: Path, handle: Callable[[dict[str, Any]], Any]) -> None:
    """One line out for each row in, and exit status 1 if any row was bad."""
    try:
        lines = sys.stdin.buffer if str(path) == "-" else path.open("rb")
    except OSError as error:
        raise LawbotError(f"Can't read {path}: {error.strerror}") from error
    failed = False
    with lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                print_json(handle(_row(line)))
            except LawbotError as error:
                failed = True
                print_json({"error": f"line {number}: {error}"})
    if failed:
        raise typer.Exit(1)


def _row(line: bytes) -> dict[str, Any]:
    try:
        row = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise LawbotError(f"not JSON in UTF-8: {error}") from error
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        raise LawbotError('a row is an object whose "text" is a string')
    return row
