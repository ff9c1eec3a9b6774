"""Statute text on the page: cited, marked, and laid out as a rule."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from bot.reply import Block, Mark, Style, bold
from index.citations import Cited
from index.explain import pasted_rules
from index.glossary import Glossary
from index.law import Article, Law
from index.library import SERVED_LANGUAGE, Library
from index.passage import Passage
from index.references import cited_articles
from inference.rules import Groups, Rule
from inference.spans import Span, SpanKind

STYLES: dict[SpanKind, Style] = {
    "requisite": "underline",
    "effectuation": "bold",
    "exception": "italic",
}
_NAMES: dict[SpanKind, str] = {
    "requisite": "condition",
    "effectuation": "effect",
    "exception": "exception",
}
_NOT_IN_FORCE = bold("This is not in force.")
# The layout's own keyword stands for this word.
_KEYWORD = re.compile(r"^(?:if|unless) ", re.I)
_MOST_GLOSSES = 4
_MOST_OPENED = 2


def law_name(law: Law) -> str:
    return f"{textwrap.shorten(law.title, 150, placeholder='…')} ({law.provenance})"


def source(law: Law, article: Article, citation: str = "") -> Block:
    citation = citation or article.citation()
    caption = (
        f": {textwrap.shorten(article.caption, 90, placeholder='…')}" if article.caption else ""
    )
    return Block(f"{citation}{caption}\n{law_name(law)}", marks=(Mark("bold", 0, len(citation)),))


def marked(text: str, spans: Iterable[Span]) -> Block:
    marks = (Mark(STYLES[span.kind], start, end) for span in spans for start, end in span.ranges)
    return Block(text, "quote", tuple(marks))


def legend(spans: Iterable[Span]) -> list[Block]:
    kinds = {span.kind for span in spans}
    text, marks = "Marked:", []
    for kind in (kind for kind in STYLES if kind in kinds):
        marks.append(Mark(STYLES[kind], len(text) + 1, len(text) + 1 + len(_NAMES[kind])))
        text += f" {_NAMES[kind]},"
    return [Block(text[:-1], "small", tuple(marks))] if marks else []


def glosses(glossary: Glossary, text: str) -> list[Block]:
    meanings = list(glossary.meanings(text).items())[:_MOST_GLOSSES]
    listed = "; ".join(f"{term} = {meaning}" for term, meaning in meanings)
    return [Block(f"In our words, not the law's: {listed}.", "small")] if meanings else []


def listing(passages: Iterable[Passage]) -> list[Block]:
    return [
        block
        for passage in passages
        for block in (
            source(passage.law, passage.article),
            Block(textwrap.shorten(passage.text, 160, placeholder=" …"), "quote"),
        )
    ]


def full_text(cited: Cited) -> list[Block]:
    law, article = cited.law, cited.article
    if article.repealed:
        return [source(law, article), Block(article.text, "quote"), _NOT_IN_FORCE]
    blocks = [source(law, article), *(Block(p.text, "quote") for p in cited.passages)]
    if others := cited_articles(law, article):
        blocks.append(
            Block(f"Refers to: {', '.join(other.citation() for other in others)}", "small")
        )
    return blocks


def explanation(library: Library, passages: Sequence[Passage]) -> list[Block]:
    blocks: list[Block] = []
    for passage in passages:
        blocks += [
            source(passage.law, passage.article, passage.citation),
            marked(passage.text, library.spans(passage)),
        ]
        if passage.article.repealed or passage.law.language != SERVED_LANGUAGE:
            blocks.append(
                _NOT_IN_FORCE
                if passage.article.repealed
                else Block("I can mark English laws only.")
            )
            continue
        blocks += [
            layout(rule, passage.citation) for rule in library.rules(passage) if rule.conditions
        ]
        opened = [
            p for p in library.leaned_on(passage) if all(p.key != shown.key for shown in passages)
        ]
        for other in opened if len(opened) <= _MOST_OPENED else []:
            blocks += [bold(f"It refers to {other.citation}"), Block(other.text, "quote")]
    spans = [span for passage in passages for span in library.spans(passage)]
    return [*blocks, *legend(spans), *glosses(library.glossary, " ".join(p.text for p in passages))]


def pasted_explanation(library: Library, text: str) -> list[Block]:
    spans, rules = pasted_rules(library, text)
    heading = bold("Your text, which I have not checked against any law")
    return [
        heading,
        marked(text, spans),
        *(layout(rule) for rule in rules if rule.conditions),
        *legend(spans),
    ]


def layout(rule: Rule, citation: str = "") -> Block:
    """IF … AND … THEN … UNLESS …, with the statute's own words between."""

    def lines(groups: Groups, first: str) -> Iterator[tuple[str, str]]:
        for i, group in enumerate(groups):
            for j, condition in enumerate(group):
                elsewhere = (
                    f" ({condition.citation})"
                    if citation and condition.citation != citation
                    else ""
                )
                words = _KEYWORD.sub("", condition.text) + elsewhere
                yield "   OR" if j else "AND" if i else first, words

    rows = [*lines(rule.requisites, "IF"), ("THEN", rule.effect)]
    rows += [row for groups in rule.exceptions for row in lines(groups, "UNLESS")]
    text, marks = "", []
    for keyword, words in rows:
        marks.append(Mark("bold", len(text), len(text) + len(keyword)))
        text += f"{keyword} {words}\n"
    return Block(text[:-1], marks=tuple(marks))
