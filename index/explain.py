"""The parts of a cited provision, or of a text that someone pasted."""

import re
from typing import Any

from index.answer import spans_as_json
from index.citations import looks_like_citation, resolve
from index.computed import tag_passage
from index.counsel import checked
from index.decompose import rules_of
from index.law import Article, Law
from index.library import Library
from index.passage import passages_of
from inference.rules import Rule
from inference.spans import Span


def explained(library: Library, subject: str) -> dict[str, Any]:
    """A citation's or a pasted text's spans, as `explain --json` prints them."""
    if not looks_like_citation(subject):
        return {"text": subject, "spans": spans_as_json(pasted_rules(library, subject)[0])}
    passages = resolve(subject, library.laws.values()).passages
    start, end = passages[0].paragraph.start, passages[-1].paragraph.end
    spans = tuple(
        span.shifted(p.paragraph.start - start) for p in passages for span in library.spans(p)
    )
    return {"text": passages[0].article.text[start:end], "spans": spans_as_json(spans)}


def pasted_rules(library: Library, text: str) -> tuple[tuple[Span, ...], list[Rule]]:
    """Offsets count in `text` as it was typed."""
    article = Article("", _unwrapped(checked(text)), unit="")
    spans: list[Span] = []
    rules: list[Rule] = []
    for passage in passages_of(Law("", "", (article,)), article):
        own = tag_passage(library.models.tagger, passage)
        spans += [span.shifted(passage.paragraph.start) for span in own]
        rules += rules_of(passage, own)
    return tuple(spans), rules


def _unwrapped(text: str) -> str:
    """Line breaks inside a sentence become spaces, so every offset stays where it was."""
    return re.sub(r"\r|\n(?!\(\w{1,5}\) )", " ", text)
