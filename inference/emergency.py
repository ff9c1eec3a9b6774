"""Notice that someone may be in danger: a linear model over a text's vector and its words."""

import re
from dataclasses import dataclass
from itertools import pairwise

from inference.encoder import Encoder


@dataclass(frozen=True)
class EmergencyDetector:
    """The bias holds the threshold: a score above zero is an alarm."""

    vector: list[float]
    words: dict[str, float]
    bias: float

    def score(self, encoder: Encoder, message: str) -> float:
        by_words = sum(self.words.get(cue, 0) for cue in cues(message))
        return self.bias + float(encoder.encode(message) @ self.vector) + by_words


def cues(text: str) -> set[str]:
    stems = [word[:6] for word in re.findall(r"[^\W\d]+", re.sub("['’]", "", text.lower()))]
    return {*stems, *map(" ".join, pairwise(stems))}
