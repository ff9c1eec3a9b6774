"""Weigh the search's signals into one score, which is a log-probability up to a constant."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from inference.question import QuestionKind
from inference.runtime import Floats

GENERAL_SIGNALS = ("meaning", "words", "phrases", "article_words", "expanded", "glossary")
# Only a familiar law has these: the words of the questions that were asked about it.
SIGNALS = (*GENERAL_SIGNALS, "asked", "article_asked")

_UNFITTED = {"meaning": 20.0, "words": 3.0, "phrases": 3.0}


def fusion_name(kind: QuestionKind, familiar: bool) -> str:
    """Examiners borrow the statute's words and citizens don't, so each has its own weights."""
    return ("statement" if kind == "statement" else "question") + ", familiar law" * familiar


def weighted(signals: Floats, weights: Mapping[str, float]) -> Floats:
    return signals @ np.array([weights.get(name, 0) for name in SIGNALS], np.float32)


def fuse(
    fusion: Mapping[str, Mapping[str, float]],
    kind: QuestionKind,
    signals: Floats,
    familiar: NDArray[np.bool_],
) -> Floats:
    general = fusion.get(fusion_name(kind, False), _UNFITTED)
    scores = weighted(signals, general)
    if familiar.any():
        # Earlier questions reorder a law's articles, but win it no share from the other laws.
        better = weighted(signals[familiar], fusion.get(fusion_name(kind, True), general))
        scores[familiar] = (
            better - np.logaddexp.reduce(better) + np.logaddexp.reduce(scores[familiar])
        )
    return scores
