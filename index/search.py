"""Find the articles behind a question: FAISS vectors fused with n-gram scores."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from index.fusion import SIGNALS, fuse, weighted
from index.glossary import Glossary
from index.language import Language
from index.ngrams import NgramOptions, Positions, Scorer, ngrams
from index.passage import Passage
from index.rows import Mask, Rows
from index.vectors import Part, Vectors
from inference.errors import LawbotError
from inference.models import Models
from inference.question import QuestionKind
from inference.runtime import Floats

RANKED = 30
_CANDIDATES = 100
# In log-odds: a paragraph further behind has under a hundredth of the best one's chance.
_CONTENDING = 5.0


@dataclass(frozen=True)
class SearchOptions:
    """`only` names signals to add up in place of the fusion; `expansions` replaces the bundle's."""

    ngrams: NgramOptions = field(default_factory=NgramOptions)
    only: tuple[str, ...] = ()
    expansions: Mapping[str, Mapping[str, float]] | None = None
    use_asked: bool = True

    def __post_init__(self) -> None:
        if not set(self.only) <= set(SIGNALS):
            raise LawbotError(f"The search's signals are: {', '.join(SIGNALS)}.")


@dataclass(frozen=True)
class Hit:
    """An article, as its passages from the best down. `chance` is its share among the hits.

    `contenders` are those after the first that might as well be the one that is asked about.
    `by_words` says that a law still being embedded kept vectors out of the search.
    """

    passages: tuple[Passage, ...]
    score: float
    chance: float
    signals: Mapping[str, float]
    contenders: tuple[Passage, ...] = ()
    by_words: bool = False

    @property
    def passage(self) -> Passage:
        return self.passages[0]


class Searcher:
    def __init__(
        self,
        passages: Rows,
        models: Models,
        glossary: Glossary,
        options: SearchOptions,
        language: Language,
    ) -> None:
        self._terms = partial(language.terms, options.ngrams)
        self.passages, self._fusion, self._options = passages, models.calibration.fusion, options
        self._expansions = models.expansions if options.expansions is None else options.expansions
        self._articles, self.familiar = passages.articles, passages.familiar
        parts = [
            Part(holding.shard.arrays["vectors"], holding.shard.arrays["codes"], positions)
            for holding, positions in passages.parts
            if len(positions) and not holding.pending
        ]
        self._vectors = Vectors(parts, len(passages))
        self._orders = range(2, options.ngrams.order + 1)
        self._phrases = self._scorer("phrases")
        self._words = self._scorer("words"), self._scorer("article_words")
        self._asked = self._scorer("asked"), self._scorer("article_asked")
        self._everyday: dict[str, list[str]] = defaultdict(list)
        for term, entry in glossary.entries.items():
            for phrase in entry.everyday:
                self._everyday[" ".join(self._terms(phrase))] += self._terms(term)

    def within(self, laws: Collection[str]) -> Mask:
        return self.passages.within(laws)

    def search(
        self, text: str, vector: Floats | None, kind: QuestionKind, allowed: Mask
    ) -> list[Hit]:
        """With no vector, it goes by words alone."""
        hits = self._ranked(*self.signals(text, vector, allowed), kind) if allowed.any() else []
        return [replace(hit, by_words=vector is None) for hit in hits]

    def signals(self, text: str, vector: Floats | None, allowed: Mask) -> tuple[Positions, Floats]:
        """The candidate passages, and a column for each of SIGNALS."""
        sparse = self._sparse_signals(self._terms(text))
        found = _highest(sparse.sum(axis=0), np.flatnonzero(allowed), _CANDIDATES)
        if vector is not None:
            found = np.append(found, self._vectors.nearest(vector, _CANDIDATES, allowed))
        # An article is read as a whole, so each candidate brings its other paragraphs.
        candidates = np.flatnonzero(np.isin(self._articles, self._articles[found]) & allowed)
        if vector is None:
            meaning = np.zeros(len(candidates), np.float32)
        else:
            meaning = self._vectors.cosines(vector, candidates)
        return candidates, np.column_stack([meaning, sparse[:, candidates].T])

    def _scorer(self, name: str) -> Scorer:
        parts = [(each.shard.postings(name), positions) for each, positions in self.passages.parts]
        return Scorer(parts, len(self.passages), self._options.ngrams.weighting)

    def _sparse_signals(self, terms: list[str]) -> Floats:
        words = dict.fromkeys(terms, 1)
        related: dict[str, float] = defaultdict(float)
        for term in words:
            for other, weight in self._expansions.get(term, {}).items():
                related[other] += weight
        glossed = {
            own: 1 for gram in ngrams(terms, (1, 2, 3)) for own in self._everyday.get(gram, ())
        }
        (in_passage, in_article), (asked, asked_of_article) = self._words, self._asked
        rows = [
            in_passage.scores(words),
            self._phrases.scores(ngrams(terms, self._orders)),
            in_article.scores(words)[self._articles],
            in_passage.scores(related),
            in_passage.scores(glossed),
            asked.scores(words),
            asked_of_article.scores(words)[self._articles],
        ]
        return np.stack(rows)

    def _ranked(self, candidates: Positions, signals: Floats, kind: QuestionKind) -> list[Hit]:
        if self._options.only:
            scores = weighted(signals, dict.fromkeys(self._options.only, 1))
        else:
            scores = fuse(self._fusion, kind, signals, self.familiar[candidates])
        rows: dict[int, list[int]] = defaultdict(list)
        for row in np.argsort(-scores, kind="stable").tolist():
            rows[self._articles[candidates[row]]].append(row)
        best = np.array([scores[own[0]] for own in rows.values()])
        chances = np.exp(best - np.logaddexp.reduce(best))
        return [
            Hit(
                tuple(self.passages[candidates[row]] for row in own),
                float(scores[own[0]]),
                float(chance),
                dict(zip(SIGNALS, signals[own[0]].tolist(), strict=True)),
                tuple(
                    self.passages[candidates[row]]
                    for row in own[1:]
                    if scores[own[0]] - scores[row] < _CONTENDING
                ),
            )
            for own, chance in zip(list(rows.values())[:RANKED], chances, strict=False)
        ]


def _highest(scores: Floats, among: Positions, count: int) -> Positions:
    """Of equals, the earlier."""
    if len(among) > count:
        among = among[scores[among] >= np.partition(scores[among], -count)[-count]]
    return among[np.argsort(-scores[among], kind="stable")[:count]]
