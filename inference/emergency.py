"""Notice that someone may be in danger: a linear model over a text's vector and its words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from inference.encoder import Encoder

_MOST_PARTS = 6


@dataclass(frozen=True)
class EmergencyDetector:
    """The bias holds the threshold: a score above zero is an alarm."""

    vector: list[float]
    words: dict[str, float]
    bias: float

    def score(self, encoder: Encoder, message: str) -> float:
        return self.bias + max(
            float(encoder.encode(part) @ self.vector)
            + sum(self.words.get(cue, 0) for cue in cues(part))
            for part in parts(message)
        )


def parts(message: str) -> Iterator[str]:
    """The danger may be one clause of a long story, so its stretches are scored apart too."""
    yield message
    sentences = re.split(r"(?<=[.?!])\s+|\n+", message.strip())
    if len(sentences) > 2:
        size = -(-len(sentences) // _MOST_PARTS)
        yield from (
            " ".join(sentences[i : i + size + 1]) for i in range(0, len(sentences) - 1, size)
        )


def cues(text: str) -> set[str]:
    stems = [word[:6] for word in re.findall(r"[^\W\d]+", re.sub("['’]", "", text.lower()))]
    return {*stems, *map(" ".join, pairwise(stems))}
