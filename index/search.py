"""Find the articles behind a question: FAISS vectors fused with n-gram scores."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import faiss
import numpy as np
from numpy.typing import NDArray

from index.glossary import Glossary
from index.ngrams import NgramIndex, NgramOptions, ngrams
from index.passage import Passage
from inference.errors import LawbotError
from inference.question import QuestionKind
from inference.runtime import Floats

Mask = NDArray[np.bool_]
Expansions = Mapping[str, Mapping[str, float]]

SIGNALS = ("meaning", "words", "phrases", "article_words", "expanded", "glossary")
RANKED = 30
_CANDIDATES = 100
_UNFITTED = {"meaning": 20.0, "words": 3.0, "phrases": 3.0}


@dataclass(frozen=True)
class SearchOptions:
    """`only` names signals to add up in place of the fusion; `expansions` replaces the bundle's."""

    ngrams: NgramOptions = field(default_factory=NgramOptions)
    only: tuple[str, ...] = ()
    expansions: Expansions | None = None

    def __post_init__(self) -> None:
        if not set(self.only) <= set(SIGNALS):
            raise LawbotError(f"The search's signals are: {', '.join(SIGNALS)}.")


@dataclass(frozen=True)
class Hit:
    """An article, as its passages from the best down. `chance` is its share among the hits."""

    passages: tuple[Passage, ...]
    score: float
    chance: float
    signals: Mapping[str, float]

    @property
    def passage(self) -> Passage:
        return self.passages[0]


class Searcher:
    def __init__(
        self,
        passages: Sequence[Passage],
        vectors: Floats,
        fusion: Mapping[str, Mapping[str, float]],
        expansions: Expansions,
        glossary: Glossary,
        options: SearchOptions,
    ) -> None:
        self.passages, self._fusion, self._options = passages, fusion, options
        self._expansions = expansions if options.expansions is None else options.expansions
        self._vectors = faiss.IndexFlatIP(vectors.shape[1])
        self._vectors.add(vectors)
        self._laws = np.array([passage.law.id for passage in passages])
        numbers: dict[tuple[str, str], int] = {}
        self._articles = np.array(
            [numbers.setdefault(p.key[:2], len(numbers)) for p in passages], int
        )
        terms = [options.ngrams.terms(passage.search_text) for passage in passages]
        whole: list[Counter[str]] = [Counter() for _ in numbers]
        for article, passage_terms in zip(self._articles, terms, strict=True):
            whole[article].update(passage_terms)
        self._orders = range(2, options.ngrams.order + 1)
        weighting = options.ngrams.weighting
        self._words = NgramIndex([Counter(own) for own in terms], weighting)
        self._phrases = NgramIndex([ngrams(own, self._orders) for own in terms], weighting)
        self._article_words = NgramIndex(whole, weighting)
        self._everyday: dict[str, list[str]] = defaultdict(list)
        for term, entry in glossary.entries.items():
            for phrase in entry.everyday:
                self._everyday[" ".join(options.ngrams.terms(phrase))] += options.ngrams.terms(term)

    def within(self, laws: Collection[str]) -> Mask:
        return np.isin(self._laws, list(laws))

    def among(self, passages: Iterable[Passage]) -> Mask:
        keys = {passage.key for passage in passages}
        return np.array([passage.key in keys for passage in self.passages])

    def search(self, text: str, vector: Floats, kind: QuestionKind, allowed: Mask) -> list[Hit]:
        return self.rank(*self.signals(text, vector, allowed), kind) if allowed.any() else []

    def signals(self, text: str, vector: Floats, allowed: Mask) -> tuple[NDArray[np.int64], Floats]:
        """The candidate passages, and a column for each of SIGNALS."""
        terms = self._options.ngrams.terms(text)
        related: dict[str, float] = defaultdict(float)
        for term in set(terms):
            for other, weight in self._expansions.get(term, {}).items():
                related[other] += weight
        glossed = {
            own: 1 for gram in ngrams(terms, (1, 2, 3)) for own in self._everyday.get(gram, ())
        }
        words = dict.fromkeys(terms, 1)
        sparse = np.stack(
            [
                self._words.scores(words),
                self._phrases.scores(ngrams(terms, self._orders)),
                self._article_words.scores(words)[self._articles],
                self._words.scores(related),
                self._words.scores(glossed),
            ],
            axis=1,
        )
        bitmap = np.packbits(allowed, bitorder="little")
        within = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bitmap))
        _, (nearest,) = self._vectors.search(vector[None], _CANDIDATES, params=within)
        by_words = np.argsort(np.where(allowed, -sparse.sum(axis=1), 1), kind="stable")[
            :_CANDIDATES
        ]
        # An article is read as a whole, so each candidate brings its other paragraphs.
        found = self._articles[np.union1d(nearest[nearest >= 0], by_words)]
        candidates = np.flatnonzero(np.isin(self._articles, found) & allowed)
        meaning = self._vectors.reconstruct_batch(candidates) @ vector
        return candidates, np.column_stack([meaning, sparse[candidates]])

    def rank(self, candidates: NDArray[np.int64], signals: Floats, kind: QuestionKind) -> list[Hit]:
        weights = dict.fromkeys(self._options.only, 1.0) or self._fusion.get(
            fusion_name(kind), _UNFITTED
        )
        scores = signals @ np.array([weights.get(name, 0) for name in SIGNALS])
        rows: dict[int, list[int]] = defaultdict(list)
        for row in np.argsort(-scores, kind="stable"):
            rows[self._articles[candidates[row]]].append(row)
        best = np.array([scores[own[0]] for own in rows.values()])
        chances = np.exp(best - np.logaddexp.reduce(best))
        return [
            Hit(
                tuple(self.passages[candidates[row]] for row in own),
                float(scores[own[0]]),
                float(chance),
                dict(zip(SIGNALS, signals[own[0]].tolist(), strict=True)),
            )
            for own, chance in zip(list(rows.values())[:RANKED], chances, strict=False)
        ]


def fusion_name(kind: QuestionKind) -> str:
    """Examiners borrow the statute's words and citizens don't, so each has its own weights."""
    return "statement" if kind == "statement" else "question"
