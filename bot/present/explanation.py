"""A provision with its parts marked, and laid out as a rule."""

from collections.abc import Collection, Iterator, Sequence

from bot.present.layout import Row, keyword_shown, layout, with_borrowed
from bot.present.provisions import glosses, legend, marked, not_in_force, seen_from, source
from bot.reply import Block, Mark, bold
from bot.wording import speaking, spoken, tr
from index.clauses import clauses_of
from index.explain import Tagged, pasted, spans_of
from index.language import code_of
from index.library import Library
from index.passage import Passage

UNCHECKED = "Your text, which I have not checked against any law"
_INDENT = "   "
# Characters of other provisions quoted under one paragraph. The rest are named.
_ROOM_TO_OPEN = 1200
_MOST_OPENED, _MOST_NAMED = 3, 12
Blocked = Collection[tuple[str, str]]


def explanation(
    library: Library, passages: Sequence[Passage], blocked: Blocked = ()
) -> list[Block]:
    """Outside a conversation, in the law's own language. A `blocked` article is only named."""
    with speaking(spoken(passages[0].law.language)):
        return _explanation(library, passages, blocked)


def _explanation(library: Library, passages: Sequence[Passage], blocked: Blocked) -> list[Block]:
    blocks: list[Block] = []
    shown = {passage.key for passage in passages}
    for passage in passages:
        blocks += [
            bold(passage.citation)
            if blocks
            else source(passage.law, passage.article, passage.citation),
            marked(passage.text, library.spans(passage)),
        ]
        if passage.article.repealed:
            blocks.append(not_in_force())
        elif library.serves(passage.law):
            blocks += _as_text(rule_rows(library, passage, passages))
            blocks += _opened(library, passage, shown, blocked)
    if not library.serves(passages[0].law):
        blocks.append(Block(tr("I can't mark laws in this language.")))
    spans = [span for passage in passages for span in library.spans(passage)]
    return [*blocks, *legend(spans), *glosses(library.glossary, " ".join(p.text for p in passages))]


def pasted_explanation(library: Library, text: str) -> list[Block]:
    tagged = pasted(library, text)
    spans = spans_of(tagged)
    with speaking(spoken(code_of(text))):
        rules = _as_text(pasted_rows(tagged))
        return [bold(tr(UNCHECKED)), marked(text, spans), *rules, *legend(spans)]


def rule_rows(library: Library, passage: Passage, beside: Sequence[Passage]) -> list[list[Row]]:
    rules = layout(passage.text, clauses_of(passage, library.spans(passage)))
    first, shown = library.rules(passage)[0], {other.citation for other in beside}
    return [*(with_borrowed(rows, passage.text, first, shown) for rows in rules[:1]), *rules[1:]]


def pasted_rows(tagged: Tagged) -> list[list[Row]]:
    return [rows for p, spans in tagged for rows in layout(p.text, clauses_of(p, spans))]


def _as_text(rules: Sequence[Sequence[Row]]) -> Iterator[Block]:
    """Nothing, if the rows would only repeat the paragraph."""
    if all(row.part == "effectuation" for rows in rules for row in rows):
        return
    for number, rows in enumerate(rules, 1):
        text = (tr("Rule {number} of {count}", number=number, count=len(rules)) + "\n") * (
            len(rules) > 1
        )
        marks = []
        for row in rows:
            text += _INDENT * row.depth
            joiner, keyword = keyword_shown(row.joiner), keyword_shown(row.keyword)
            for words, ours in ((joiner, True), (row.label, False), (keyword, True)):
                if words and ours:
                    marks.append(Mark("bold", len(text), len(text) + len(words)))
                text += f"{words} " * bool(words)
            text += " ".join(filter(None, (row.words, row.aside))) + "\n"
        yield Block(text[:-1], marks=tuple(marks))


def _opened(
    library: Library, passage: Passage, shown: set[tuple[str, str, int]], blocked: Blocked
) -> list[Block]:
    """The provisions that change this one, then those that it refers to. Each is shown once."""

    def name(other: Passage) -> str:
        return seen_from(passage.law, other.law, other.citation)

    related = [
        (p, tr("{citation} changes it in some cases", citation=p.citation))
        for p in library.changed_by(passage)
    ]
    cited = (*library.leaned_on(passage), *passage.cited)
    related += [(p, tr("It refers to {citation}", citation=name(p))) for p in cited]
    blocks: list[Block] = []
    room, unopened = _ROOM_TO_OPEN, []
    for other, heading in related:
        if other.key in shown:
            continue
        shown.add(other.key)
        if (
            len(other.text) <= room
            and len(blocks) < 2 * _MOST_OPENED
            and other.key[:2] not in blocked
        ):
            room -= len(other.text)
            blocks += [bold(heading), Block(other.text, "quote")]
        else:
            unopened.append(name(other))
    if unopened:
        more = tr(" and {count} more", count=len(unopened) - _MOST_NAMED) * (
            len(unopened) > _MOST_NAMED
        )
        blocks.append(
            Block(
                tr(
                    "Read it with: {citations}{more}.",
                    citations=tr(", ").join(unopened[:_MOST_NAMED]),
                    more=more,
                ),
                "small",
            )
        )
    return blocks
