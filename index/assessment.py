"""Search for a question's article and read it: everything that the models have to say."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from index.citations import Cited, resolve
from index.language import code_of, language_of
from index.library import Library
from index.passage import Passage
from index.premise import Premise, select_premise
from index.rows import Mask
from index.search import Hit
from inference.encoder import UNCOVERED_COSINE
from inference.errors import LawbotError
from inference.follow_up import Exchange, with_history
from inference.question import Question
from inference.reader import MarkedPassage, Reading

_SHORT_ARTICLE_TOKENS = 90
_USUAL_TOKENS = 150
_MOST_TOKENS = 330
_MOST_READINGS = 3
# The relevance that an unread article is credited with, in deciding whether to read it.
_HOPED_RELEVANCE = 1.5
_ALSO_RELEVANT = 0.25


@dataclass(frozen=True)
class Candidate:
    """`reading` takes in the stance of `second`, where the language has a second reader."""

    hit: Hit
    premise: Premise
    reading: Reading
    second: Reading | None = None

    @property
    def marked(self) -> list[tuple[Passage, int, MarkedPassage]]:
        """Each passage read, with its excerpt's offset, from the most relevant down."""
        read = zip(self.premise.excerpts, self.reading.passages, strict=True)
        ranked = sorted(
            read,
            key=lambda pair: -pair[1].relevance - (pair[0].passage.key == self.hit.passage.key),
        )
        return [(excerpt.passage, excerpt.start, marked) for excerpt, marked in ranked]


@dataclass(frozen=True)
class Assessment:
    """`share` is the chosen candidate's chance against all the hits, read or not."""

    question: Question
    hits: tuple[Hit, ...]
    chosen: Candidate | None
    share: float
    given: bool


def libraries_for(
    library: Library, text: str, laws: Sequence[str] | None, given: Sequence[str] = ()
) -> list[Library]:
    """Those whose models can search these laws for the text, the text's own language first."""
    in_play = [c.law for c in given_articles(library, laws, given)] or library.chosen(laws)
    codes, asked_in = dict.fromkeys(law.language for law in in_play), code_of(text)
    found = filter(None, map(library.in_language, sorted(codes, key=asked_in.__ne__)))
    return [own for own in found if given or asked_in in own.language.asked_in]


def find(
    library: Library,
    text: str,
    question: Question,
    laws: Sequence[str] | None,
    given: Sequence[str] = (),
) -> list[Hit]:
    """Among the laws in the library's own language."""
    cited = given_articles(library, laws, given)
    own = {law.id: law for law in library.chosen(laws) if law.language == library.language.code}
    if not any(not article.repealed for law in own.values() for article in law.articles):
        return []
    searcher, searched = library.searcher, [c.law for c in cited] or own.values()
    # While any of them has no vectors, none is favoured for having some.
    vector = None if any(law.pending for law in searched) else library.models.encoder.encode(text)

    def search(allowed: Mask) -> list[Hit]:
        return searcher.search(text, vector, question.kind, allowed)

    if cited:
        return search(searcher.passages.among(p for c in cited for p in c.passages))
    hits = [h for h in search(searcher.within(own)) if not h.by_words or h.signals["words"] > 0]
    mentioned = language_of(text).mentioned_numbers
    numbers = {(law.id, number) for law in own.values() for number in mentioned(text, law)}
    return search(searcher.passages.numbered(numbers)) + [
        hit
        for hit in hits
        if (hit.passage.law.id, hit.passage.article.number.lower()) not in numbers
    ]


def given_articles(
    library: Library, laws: Sequence[str] | None, given: Sequence[str]
) -> list[Cited]:
    cited = [resolve(citation, library.chosen(laws)) for citation in given]
    if repealed := next((c.article for c in cited if c.article.repealed), None):
        raise LawbotError(f"{repealed.citation()} is repealed, so nothing is answered from it.")
    return cited


def relevant(library: Library, hits: Sequence[Hit]) -> list[Passage]:
    """The articles needed: the best, its close rivals, and a few that it leans on."""
    if not hits:
        return []
    leaned_on = library.leaned_on(hits[0].passage)
    needed = [hit.passage for hit in hits[:3] if hit is hits[0] or hit.chance >= _ALSO_RELEVANT]
    ranked = {hit.passage.key[:2] for hit in hits[:8]}
    needed += [p for p in leaned_on if len(leaned_on) <= 3 or p.key[:2] in ranked]
    return list({passage.key[:2]: passage for passage in needed}.values())


def any_near(hits: Sequence[Hit]) -> bool:
    """Whether one is close enough in meaning for the law to cover the question."""
    return any(hit.signals["meaning"] > UNCOVERED_COSINE for hit in hits)


def assess(library: Library, question: Question, hits: Sequence[Hit], given: bool) -> Assessment:
    weight = library.models.calibration.rerank
    scores = [hit.score for hit in hits]
    read: dict[int, Candidate] = {}
    for rank, hit in enumerate(hits[: _MOST_READINGS if any_near(hits) and not given else 1]):
        if read and hit.score + weight * _HOPED_RELEVANCE < max(scores[i] for i in read):
            break
        # The thresholds are fitted on the whole search, so nothing is made of half of it.
        candidate = None if hit.by_words else _read(library, question, hit, hits if given else ())
        if candidate is None:
            break
        read[rank] = candidate
        scores[rank] += weight * candidate.reading.relevance
    if not read:
        return Assessment(question, tuple(hits), None, 0.0, given)
    best = max(read, key=scores.__getitem__)
    share = math.exp(scores[best] - np.logaddexp.reduce(scores))
    return Assessment(question, tuple(hits), _seconded(library, question, read[best]), share, given)


def reassess(library: Library, first: Assessment, history: Sequence[Exchange]) -> Assessment:
    if not (first.chosen and history):
        return first
    question = with_history(first.question, history)
    chosen = _read(library, question, first.chosen.hit, first.hits if first.given else ())
    return replace(first, question=question, chosen=chosen and _seconded(library, question, chosen))


def _seconded(library: Library, question: Question, candidate: Candidate) -> Candidate:
    """Where the language has a second reader, it gives its stance on the same passages."""
    reader = library.models.second_reader
    if reader is None or question.kind == "open":
        return candidate
    passages = [passage for passage, _, _ in candidate.marked]
    premise = select_premise(reader.tokenizer, question, passages, _MOST_TOKENS)
    if premise is None or not premise.complete:
        return replace(candidate, premise=replace(candidate.premise, complete=False))
    opinion = reader.read(premise.texts, premise.facts, question.claim)
    return replace(candidate, reading=candidate.reading.seconded(opinion), second=opinion)


def _read(library: Library, question: Question, hit: Hit, given: Sequence[Hit]) -> Candidate | None:
    """Of the articles that the caller gave, every paragraph is read that fits."""
    lead, also = hit.passage, given[1:]
    leaned_on = library.leaned_on(lead)
    own = [p for p in lead.cited if p.article is lead.article]
    passages = [
        lead,
        *(other.passage for other in also),
        *leaned_on[:3],
        *own,
        *library.changed_by(lead),
    ]
    reader = library.models.reader

    def size(texts: Sequence[Passage]) -> int:
        return sum(len(reader.tokenizer.encode(passage.text)) for passage in texts)

    # A paragraph is understood better beside the one that it contrasts with, but time is short.
    whole = given or [hit] * (size(hit.passages) <= _SHORT_ARTICLE_TOKENS)
    passages += [p for each in whole for p in each.passages[1:]] or hit.contenders
    needed = [lead, *leaned_on[:2], *(p for other in also for p in other.passages)]
    budget = min(max(size(needed), _USUAL_TOKENS), _MOST_TOKENS)
    premise = select_premise(reader.tokenizer, question, passages, budget)
    return (
        Candidate(hit, premise, reader.read(premise.texts, premise.facts, question.claim))
        if premise
        else None
    )
