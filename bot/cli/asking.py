"""Commands that put something to the laws."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.output import (
    AsJson,
    Batch,
    Text,
    in_language_of,
    one_text,
    print_blocks,
    print_json,
    run_batch,
)
from bot.terminal import PERSON

if TYPE_CHECKING:
    from index.versions import Versions

app = typer.Typer()

AsOf = Annotated[
    str | None, typer.Option(metavar="DATE", help="Use the texts in force on this day, YYYY-MM-DD.")
]

_LISTED = 10


@app.command()
def ask(
    words: Text = None,
    given: Annotated[
        list[str] | None, typer.Option(help="Use this article instead of searching.")
    ] = None,
    as_of: AsOf = None,
    as_json: AsJson = False,
    batch: Batch = None,
) -> None:
    """Answer one question."""
    as_of = day_of(as_of)
    row = {"text": one_text(words, batch), "given": given, "as_of": as_of}
    from bot.dialogue import Dialogue
    from bot.settings import load_settings

    dialogue = Dialogue(load_settings(), prepare=False)
    if batch:
        run_batch(batch, lambda row: dialogue.ask_json({"as_of": as_of} | row, PERSON))
    elif as_json:
        print_json(dialogue.ask_json(row, PERSON))
    else:
        print_blocks(dialogue.ask_once(row, PERSON))


@app.command()
def chat() -> None:
    """Hold a conversation. Choose a button by its number; leave with /quit."""
    from bot import terminal
    from bot.dialogue import Dialogue
    from bot.settings import load_settings

    dialogue = Dialogue(load_settings())
    dialogue.expire()
    terminal.chat(dialogue)


@app.command()
@in_language_of("words")
def search(
    words: Text = None, as_of: AsOf = None, as_json: AsJson = False, batch: Batch = None
) -> None:
    """Rank the articles for a text, with no verdict."""
    text, day = one_text(words, batch), day_of(as_of)
    from bot import groups
    from bot.caveats import excerpts
    from bot.edition import load_edition
    from bot.reply import Block
    from bot.safeguards import unread, warned
    from bot.settings import load_settings
    from bot.wording import tr
    from index.assessment import relevant
    from index.citations import Cited
    from index.passage import Passage

    edition = load_edition(load_settings(), day)
    laws = edition.laws(None)
    report_gaps(edition.versions, day)

    def named(passage: Passage) -> dict[str, Any]:
        return {"law": passage.law.id, "article": passage.article.number}

    def result(row: dict[str, Any]) -> dict[str, Any]:
        hits = groups.search(edition, row["text"], laws)
        return {
            "ranked": [
                named(hit.passage)
                | {"score": round(hit.score, 4)}
                | warned(edition, Cited(hit.passage.law, hit.passage.article))
                for hit in hits
            ],
            "relevant": [named(passage) for passage in relevant(edition.library, hits)],
        }

    if batch:
        run_batch(batch, result)
    elif as_json:
        print_json(result({"text": text}))
    else:
        found = excerpts(edition, (h.passage for h in groups.search(edition, text, laws)[:_LISTED]))
        print_blocks(
            found or [Block(" ".join([tr("I found nothing."), *unread(edition.library, laws)]))]
        )


@app.command()
@in_language_of("citation")
def show(citation: list[str], as_of: AsOf = None, as_json: AsJson = False) -> None:
    """Print a provision, with what it cites and what cites it."""
    from bot.caveats import caveat_blocks
    from bot.edition import load_edition
    from bot.present.provisions import full_text, linked
    from bot.safeguards import warned
    from bot.settings import load_settings
    from index.citations import resolve

    edition = load_edition(load_settings(), day := day_of(as_of))
    versions, links = edition.versions, edition.library.links
    report_gaps(versions, day)
    cited = resolve(" ".join(citation), edition.laws(None))
    if not as_json:
        return print_blocks(full_text(cited, links, versions.texts) + caveat_blocks(edition, cited))
    references, cited_by = (
        [{"law": other.law.id, "article": other.article.number} for other in others]
        for others in linked(cited, links, versions.texts)
    )
    return print_json(
        {
            "law": cited.law.id,
            "article": cited.article.number,
            "caption": cited.article.caption,
            "text": "\n".join(passage.text for passage in cited.passages),
            "references": references,
            "cited_by": cited_by,
            **warned(edition, cited),
        }
    )


@app.command()
@in_language_of("subject")
def diff(
    subject: Annotated[list[str] | None, typer.Argument(metavar="LAW_OR_CITATION")] = None,
    since: Annotated[
        str | None, typer.Option("--from", metavar="DATE", help="Start from this day's text.")
    ] = None,
    until: Annotated[
        str | None, typer.Option("--to", metavar="DATE", help="End at this day's text.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show what changed in an article or a law. With no dates, its latest change."""
    from bot.present.changes import comparison_blocks, comparison_json
    from bot.settings import load_settings
    from index.changes import compare
    from index.store import Store

    versions = Store(load_settings().home).versions()
    comparison = compare(versions, " ".join(subject or ()), day_of(since), day_of(until))
    if as_json:
        return print_json(comparison_json(comparison))
    return print_blocks(comparison_blocks(comparison))


def day_of(option: str | None) -> str:
    from index.versions import parse_day

    return "" if option is None else parse_day(option)


def report_gaps(versions: "Versions", day: str) -> None:
    from bot.wording import tr_filled

    for gap in versions.gaps(day) if day else ():
        typer.echo(tr_filled(gap), err=True)
