"""The entailment model. One pass gives the stance on a claim, and marks the statute's words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from tokenizers import Tokenizer

from inference.recent import remembering
from inference.runtime import Floats, Model
from inference.spans import Range, overlap

MAX_TOKENS = 512
STANCES = ("yes", "depends", "no")
MARKS = ("none", "met", "unmet", "unknown", "answer")

# Each step of an interview begins with the same reading.
_READINGS_KEPT = 256


@dataclass(frozen=True)
class Pair:
    """The reader's input. `pieces` gives each passage's tokens: position, and offsets in it."""

    token_ids: list[int]
    pieces: tuple[dict[int, Range], ...]


@dataclass(frozen=True)
class MarkedPassage:
    """`relevance` is the log-odds that this passage decides the question."""

    relevance: float
    tokens: tuple[Range, ...]
    marks: Floats

    def chances(self, words: Range) -> dict[str, float]:
        inside = [i for i, token in enumerate(self.tokens) if overlap(token, words)]
        means = self.marks[inside].mean(axis=0) if inside else np.eye(len(MARKS))[0]
        return dict(zip(MARKS, means.tolist(), strict=True))

    def answer(self) -> tuple[Range, float]:
        """The run of words most likely to answer an open question, and its mean chance."""
        chances = self.marks[:, MARKS.index("answer")]
        totals = np.concatenate([[0], np.cumsum(chances - 0.35 * chances.max())])
        end = int(np.argmax((totals - np.minimum.accumulate(totals))[1:])) + 1
        start = int(np.argmin(totals[:end]))
        return (self.tokens[start][0], self.tokens[end - 1][1]), float(chances[start:end].mean())


@dataclass(frozen=True)
class Reading:
    """`direction` is the log-odds that the claim holds when the rule applies in full."""

    stance: dict[str, float]
    direction: float
    passages: tuple[MarkedPassage, ...]

    @property
    def relevance(self) -> float:
        return max(passage.relevance for passage in self.passages)

    def seconded(self, other: "Reading") -> "Reading":
        """With the mean of both readers' log-odds, so that it is sure only where they agree."""
        logits = np.log([[each.stance[name] + 1e-9 for name in STANCES] for each in (self, other)])
        direction = (self.direction + other.direction) / 2
        return replace(self, stance=_stance(logits.mean(axis=0)), direction=direction)


def build_pair(tokenizer: Tokenizer, passages: Sequence[str], facts: str, claim: str) -> Pair:
    encoding = tokenizer.encode(" ".join(filter(None, [*passages, facts])), claim)
    sides = zip(encoding.sequence_ids, encoding.offsets, strict=True)
    premise = [(i, span) for i, (side, span) in enumerate(sides) if side == 0]
    pieces, start = [], 0
    for passage in passages:
        end = start + len(passage)
        pieces.append(
            {i: (max(a - start, 0), b - start) for i, (a, b) in premise if start < b <= end}
        )
        start = end + 1
    return Pair(encoding.ids, tuple(pieces))


class Reader:
    def __init__(self, model: Model) -> None:
        self.tokenizer = model.tokenizer
        self._read = remembering(_READINGS_KEPT, partial(_read, model))

    def read(self, passages: Sequence[str], facts: str, claim: str) -> Reading:
        return self._read(passages, facts, claim)


def _read(model: Model, passages: Sequence[str], facts: str, claim: str) -> Reading:
    pair = build_pair(model.tokenizer, passages, facts, claim)
    if len(pair.token_ids) > MAX_TOKENS:
        raise ValueError(f"{len(pair.token_ids)} tokens: select at most {MAX_TOKENS}")
    (whole,), (tokens,) = model.run(token_ids=[pair.token_ids])
    marked = tuple(
        MarkedPassage(
            relevance=float(whole[-1] + tokens[list(piece), -1].mean()),
            tokens=tuple(piece.values()),
            marks=_softmax(tokens[list(piece), :-1]),
        )
        for piece in pair.pieces
    )
    return Reading(_stance(whole), float(whole[len(STANCES)]), marked)


def _stance(logits: Floats) -> dict[str, float]:
    return dict(zip(STANCES, _softmax(logits[: len(STANCES)]).tolist(), strict=True))


def _softmax(logits: Floats) -> Floats:
    raised = np.exp(logits - logits.max(axis=-1, keepdims=True))
    chances: Floats = raised / raised.sum(axis=-1, keepdims=True)
    return chances
