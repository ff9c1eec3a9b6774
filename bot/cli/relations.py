"""The command that finds rights, duties and definitions."""

from typing import Any

import typer

from bot.cli.asking import AsOf, day_of, report_gaps
from bot.cli.output import AsJson, Batch, Text, one_text, print_blocks, print_json, run_batch
from bot.reply import Block, bold

app = typer.Typer()

_NORM_FIELDS = {name: name for name in ("bearer", "action", "object", "beneficiary", "against")}
_DEFINITION_FIELDS = {"term": "bearer"}


@app.command()
def relations(
    words: Text = None, as_of: AsOf = None, as_json: AsJson = False, batch: Batch = None
) -> None:
    """List the rights, duties and definitions in a citation or a text."""
    text = one_text(words, batch)
    from bot.caveats import caveat_blocks
    from bot.edition import load_edition
    from bot.present.provisions import not_in_force, source
    from bot.safeguards import warned
    from bot.settings import load_settings
    from index.citations import resolve_if_citation
    from index.relations import Extractor
    from index.relations.stated import relations_in

    settings = load_settings()
    edition = load_edition(settings, day := day_of(as_of))
    report_gaps(edition.versions, day)
    extractor = Extractor(settings.home, edition.library.models)

    def found(subject: str) -> dict[str, Any]:
        rows = relations_in(edition.library, extractor, subject)
        cited = resolve_if_citation(subject, edition.laws(None))
        return {"relations": rows} | warned(edition, cited)

    if batch:
        run_batch(batch, lambda row: found(row["text"]))
    elif as_json:
        print_json(found(text))
    else:
        blocks = [block for row in found(text)["relations"] for block in _blocks(row)]
        blocks = blocks or [Block("I found no right, duty or definition there.")]
        if cited := resolve_if_citation(text, edition.laws(None)):
            blocks = [source(cited.law, cited.article), *blocks, *caveat_blocks(edition, cited)]
            blocks += [not_in_force()] * cited.article.repealed
        print_blocks(blocks)


def _blocks(row: dict[str, Any]) -> list[Block]:
    fields = _DEFINITION_FIELDS if row["kind"] == "definition" else _NORM_FIELDS
    stated = "\n".join(f"{label}: {row[key]}" for label, key in fields.items() if row[key])
    heading = bold(row["kind"].capitalize())
    return [
        Block(f"{heading.text}\n{stated}".strip(), marks=heading.marks),
        Block(row["text"], "quote"),
    ]
