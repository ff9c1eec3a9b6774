"""What a bundle has learnt about its own scores: fitted weights, and thresholds on them."""

import math
from collections.abc import Mapping

from pydantic import BaseModel


class Gate(BaseModel):
    """A logistic model over named signals. Unfitted, it never opens."""

    weights: dict[str, float] = {}
    bias: float = 0.0
    threshold: float = 1.0

    def chance(self, signals: Mapping[str, float]) -> float:
        score = self.bias + sum(weight * signals[name] for name, weight in self.weights.items())
        return 0.5 + 0.5 * math.tanh(score / 2)

    def opens(self, signals: Mapping[str, float]) -> bool:
        return self.chance(signals) > self.threshold


class Calibration(BaseModel):
    # The weight of each search signal, for questions and for statements.
    fusion: dict[str, dict[str, float]] = {}
    # How much the reader's relevance counts beside the search score, in choosing an article.
    rerank: float = 0.5
    uncovered: Gate = Gate()
    lean: Gate = Gate()
    verdict: Gate = Gate()
    depends: Gate = Gate()
    quote: Gate = Gate()
    article: Gate = Gate()
    # The size of `Reading.direction` from which an interview may end in a yes or a no.
    direction: float = 1e9
    # In a language's part: the version of the main reader whose second opinion was fitted too.
    second_reader: str = ""

    def without_verdicts(self) -> "Calibration":
        """For a reader that these thresholds were not fitted on."""
        return self.model_copy(update={"verdict": Gate(), "quote": Gate(), "direction": 1e9})
