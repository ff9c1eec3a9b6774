"""Sparse scoring over word n-grams (Nguyen 2018, chapter 5)."""

import re
import threading
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import Stemmer
from scipy import sparse

from inference.grammar import word_set
from inference.runtime import Floats

STOP_WORDS = word_set(
    "a an the and or but if of to in on at by for from with as is are was were be been being am "
    "it its this that these those there i me my we us our you your he him his she her they them "
    "their do does did has have had can could may might must shall should will would so than then "
    "such any which who whom what s t"
)
_WORD = re.compile(r"[^\W_]+")
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75
_stemmer, _stemmer_lock = Stemmer.Stemmer("english"), threading.Lock()


@dataclass(frozen=True)
class NgramOptions:
    order: int = 3
    stem: bool = True
    drop_stop_words: bool = True
    weighting: Literal["bm25", "tfidf"] = "bm25"

    def terms(self, text: str) -> list[str]:
        words = _WORD.findall(text.lower())
        if self.drop_stop_words:
            words = [word for word in words if word not in STOP_WORDS]
        with _stemmer_lock:
            return _stemmer.stemWords(words) if self.stem else words


def ngrams(terms: Sequence[str], orders: Iterable[int]) -> Counter[str]:
    return Counter(" ".join(terms[i : i + n]) for n in orders for i in range(len(terms) - n + 1))


class NgramIndex:
    """Scores lie between 0 and about 1, whatever the question's length or the law's size."""

    def __init__(self, documents: Sequence[Counter[str]], weighting: str) -> None:
        self._columns: dict[str, int] = {}
        self._cosine = weighting == "tfidf"
        columns = [self._columns.setdefault(g, len(self._columns)) for d in documents for g in d]
        rows = np.repeat(np.arange(len(documents)), [len(document) for document in documents])
        counts = np.array([count for d in documents for count in d.values()], np.float32)
        filled = max(1, sum(map(bool, documents)))
        self._unseen = np.log(2 + filled)
        self._rarity = self._unseen - np.log(1 + np.bincount(columns, minlength=1))
        if self._cosine:
            weights = counts * self._rarity[columns]
            weights /= np.sqrt(np.bincount(rows, weights**2, 1))[rows]
        else:
            lengths = np.bincount(rows, counts, 1)
            norm = (
                1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths[rows] / max(1, lengths.sum() / filled)
            )
            weights = counts * (_SATURATION + 1) / (counts + _SATURATION * norm)
        shape = (len(documents), len(self._columns))
        self._weights = sparse.csc_array((weights, (rows, columns)), shape, np.float32)

    def scores(self, query: Mapping[str, float]) -> Floats:
        known = {
            self._columns[gram]: weight for gram, weight in query.items() if gram in self._columns
        }
        columns = list(known)
        weights = np.array(list(known.values())) * self._rarity[columns]
        if self._cosine:
            scale = np.linalg.norm(weights) or 1
        else:
            # Between the mean and the sum: a long story matches more words, but not in proportion.
            scale = 3 * self._unseen * np.sqrt(max(1, sum(query.values())))
        scores: Floats = self._weights[:, columns] @ (weights / scale).astype(np.float32)
        return scores
