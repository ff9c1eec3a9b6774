"""Sentence vectors."""

from functools import partial

import numpy as np

from inference.recent import remembering
from inference.runtime import Floats, Model

WINDOW_TOKENS = 254
# Training keeps a question further than this from a law that doesn't cover it.
UNCOVERED_COSINE = 0.3
# The emergency check, the pinned answers and the search all ask for one message's vector.
_TEXTS_KEPT = 32


class Encoder:
    def __init__(self, model: Model) -> None:
        self._vector = remembering(_TEXTS_KEPT, partial(_vector, model))

    def encode(self, text: str) -> Floats:
        """A unit vector. A long text is read in windows, whose vectors are averaged."""
        return self._vector(text).copy()


def _vector(model: Model, text: str) -> Floats:
    first, *body, last = model.tokenizer.encode(text).ids
    windows = np.array_split(body, len(body) // (WINDOW_TOKENS + 1) + 1)
    vectors = [model.run(token_ids=[[first, *ids, last]])[0][0] for ids in windows]
    total: Floats = np.sum(vectors, axis=0)
    return total / np.linalg.norm(total)
