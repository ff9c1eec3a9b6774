"""What must be said wherever a provision is shown, because its own words are not the whole law."""

from collections.abc import Iterable, Iterator

from bot.dating import later_change
from bot.edition import Edition
from bot.present.provisions import listing
from bot.reply import Block
from bot.wording import tr
from index.citations import Cited
from index.passage import Passage
from index.supplements import supplements_to
from index.translations import differing_official_text

_MOST_NAMED = 6


def caveats(edition: Edition, cited: Cited) -> Iterator[str]:
    """Any of these stops a flat yes or no."""
    yield from map(tr, edition.notes.get((cited.law.id, cited.article.number), ()))
    if names := [passage.citation for passage in supplements_to(cited.passages)]:
        more = tr(" and {count} more", count=len(names) - _MOST_NAMED) * (len(names) > _MOST_NAMED)
        yield tr(
            "{citation} may not apply as it is written. Read it with {citations}.",
            citation=cited.article.citation(),
            citations=tr(", ").join(names[:_MOST_NAMED]) + more,
        )
    public = (law for law in edition.laws(None) if law.id not in edition.operator.access)
    if official := differing_official_text(cited.law, cited.article, public):
        yield tr(
            "{citation} is from an unofficial translation, and the official text, {title}, seems "
            "to differ here. It may have been amended or repealed.",
            citation=cited.article.citation(),
            title=official.title,
        )


def warnings_on(edition: Edition, cited: Cited) -> list[str]:
    """For a provision shown by itself, outside an answer."""
    withdrawn = [tr("The operator has withdrawn this provision from answers.")] * (
        (cited.law.id, cited.article.number) in edition.blocked
    )
    changes = (later_change(passage, edition.versions) for passage in cited.passages[:1])
    return [*withdrawn, *caveats(edition, cited), *filter(None, changes)]


def caveat_blocks(edition: Edition, cited: Cited, lead: str = "⚠") -> list[Block]:
    return [Block(f"{lead} {note}") for note in warnings_on(edition, cited)]


def excerpts(edition: Edition, passages: Iterable[Passage]) -> list[Block]:
    """Each stands for its whole article, so it has the whole article's warnings."""
    return [
        block
        for passage in passages
        for block in listing([passage])
        + caveat_blocks(edition, Cited(passage.law, passage.article))
    ]
