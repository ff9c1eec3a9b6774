"""The parts of a cited provision, or of a text that someone pasted."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from index.answer import spans_as_json
from index.citations import resolve_if_citation
from index.clauses import Clause, clauses_of
from index.computed import tag_passage
from index.counsel import checked
from index.language import code_of, language
from index.law import Article, Law
from index.library import Library
from index.lists import within
from index.passage import Passage, passages_of
from inference.spans import Span

# The paragraphs of one text, each with spans that count from its own start.
Tagged = Sequence[tuple[Passage, Sequence[Span]]]


def explained(library: Library, subject: str) -> dict[str, Any]:
    """A citation's or a pasted text's spans and links, as `explain --json` prints them."""
    if cited := resolve_if_citation(subject, library.laws.values()):
        passages = cited.passages
        start = passages[0].paragraph.start
        text = passages[0].article.text[start : passages[-1].paragraph.end]
        tagged: Tagged = [(passage, library.spans(passage)) for passage in passages]
    else:
        start, text, tagged = 0, subject, pasted(library, subject)
    spans = tuple(span.shifted(-start) for span in spans_of(tagged))
    return {"text": text, "spans": spans_as_json(spans), "links": links_of(tagged)}


def pasted(library: Library, text: str) -> Tagged:
    """Offsets count in `text` as it was typed."""
    article = Article("", _unwrapped(checked(text)), unit="")
    code = code_of(text)
    models = language(code).models(library.models)
    passages = passages_of(Law("", "", (article,), language=code), article)
    return [(p, tag_passage(models.tagger, p) if models else ()) for p in passages]


def spans_of(tagged: Tagged) -> list[Span]:
    return [span.shifted(passage.paragraph.start) for passage, spans in tagged for span in spans]


def links_of(tagged: Tagged) -> list[dict[str, Any]]:
    """For each effectuation, what governs it. The numbers are places among `spans_of`."""
    links: list[dict[str, Any]] = []
    before = 0
    for passage, spans in tagged:
        governed = dict(pair for c in clauses_of(passage, spans) for pair in _governed(c, ()))
        places = {(span.kind, span.start): before + i for i, span in enumerate(spans)}
        for effect in (span for span in spans if span.kind == "effectuation"):
            governing = governed.get(effect.start)
            if governing is None:
                governing = _beside(effect, spans)
            link: dict[str, Any] = {"effectuation": places[effect.kind, effect.start]}
            for kind in ("requisite", "exception"):
                keys = {(kind, span.start) for span in governing if span.kind == kind}
                link[f"{kind}s"] = sorted(places[key] for key in keys & places.keys())
            links.append(link)
        before += len(spans)
    return links


def _governed(clause: Clause, inherited: Sequence[Span]) -> Iterator[tuple[int, list[Span]]]:
    """Where each effect starts, and what governs it."""
    governing = [*inherited, *(span for span in clause.spans if span.kind != "effectuation")]
    yield from ((span.start, governing) for span in clause.spans if span.kind == "effectuation")
    for item in clause.items:
        yield from _governed(item, governing)
    for proviso in clause.provisos:
        yield from _governed(proviso, ())


def _beside(effect: Span, spans: Sequence[Span]) -> list[Span]:
    """An effect inside a listed condition has only the requisites of its own proviso."""
    around = [s for s in spans if s.kind == "exception" and s.start <= effect.start < s.end]
    inside = (span for proviso in around for span in within(spans, (proviso.start, proviso.end)))
    return [span for span in inside if span.kind == "requisite"]


def _unwrapped(text: str) -> str:
    """Line breaks inside a sentence become spaces, so every offset stays where it was."""
    unwrapped = re.sub(r"\r|(?<!。)\n(?!\(\w{1,5}\) |[*•-] )", " ", text)
    # A list's last bullet ends with its line.
    ends = {bullet.end() for bullet in re.finditer(r"(?m)^[*•-] .*", text)}
    return "".join(text[i] if i in ends else letter for i, letter in enumerate(unwrapped))
