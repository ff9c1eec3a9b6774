"""The command that lays out a rule."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.cli.asking import AsOf, day_of, report_gaps
from bot.cli.output import AsJson, Batch, Text, one_text, print_blocks, print_json, run_batch
from bot.reply import Picture
from inference.errors import LawbotError

app = typer.Typer()

PictureFile = Annotated[
    Path | None,
    typer.Option(
        "--picture", metavar="FILE", help="Draw the rules in a PNG file; more go in FILE-2 and on."
    ),
]


@app.command()
def explain(
    words: Text = None,
    as_of: AsOf = None,
    as_json: AsJson = False,
    batch: Batch = None,
    picture: PictureFile = None,
) -> None:
    """Mark the requisites, effectuations and exceptions of a citation or a sentence."""
    text = one_text(words, batch)
    if picture and (batch or as_json):
        raise LawbotError("--picture goes with neither --json nor --batch.")
    if picture and picture.suffix.lower() != ".png":
        raise LawbotError(f"A picture's name must end in .png, and {picture} does not.")
    from bot.caveats import caveat_blocks
    from bot.edition import load_edition
    from bot.present.explanation import explanation, pasted_explanation
    from bot.present.illustration import illustration, pasted_illustration
    from bot.safeguards import warned
    from bot.settings import load_settings
    from index.citations import resolve_if_citation
    from index.explain import explained

    edition = load_edition(load_settings(), day := day_of(as_of))
    report_gaps(edition.versions, day)
    library, laws = edition.library, edition.library.laws.values()

    def result(subject: str) -> dict[str, Any]:
        return explained(library, subject) | warned(edition, resolve_if_citation(subject, laws))

    if batch:
        return run_batch(batch, lambda row: result(row["text"]))
    if as_json:
        return print_json(result(text))
    cited = resolve_if_citation(text, laws)
    if picture:
        notes = [note.text for note in caveat_blocks(edition, cited, "Note:")] if cited else []
        reply = (
            illustration(library, cited.passages, notes)
            if cited
            else pasted_illustration(library, text)
        )
        _save(reply.pictures, picture)
        return print_blocks(reply.blocks)
    if cited:
        return print_blocks(explanation(library, cited.passages) + caveat_blocks(edition, cited))
    return print_blocks(pasted_explanation(library, text))


def _save(pictures: Sequence[Picture], first: Path) -> None:
    for number, picture in enumerate(pictures, 1):
        path = first.with_stem(f"{first.stem}-{number}") if number > 1 else first
        try:
            path.write_bytes(picture.png)
        except OSError as error:
            raise LawbotError(f"Can't write {path}: {error.strerror}") from error
        typer.echo(f"Wrote {path}")
