"""The BiLSTM-MLP-CRF tagger: scores from ONNX, the best path found here."""

from collections.abc import Iterator

import numpy as np
from tokenizers import Tokenizer

from inference.runtime import Floats, Model
from inference.spans import LAYERS, Span, tags_to_spans, word_ranges

_WINDOW_PIECES = 500


class Tagger:
    def __init__(self, model: Model) -> None:
        self._model = model

    def tag(self, sentence: str) -> tuple[Span, ...]:
        return tags_to_spans(word_ranges(sentence), self.tags(sentence))

    def tags(self, sentence: str) -> list[list[str]]:
        layers: list[list[str]] = [[] for _ in LAYERS]
        for token_ids, word_starts in word_windows(self._model.tokenizer, sentence):
            scores, transitions = self._model.run(token_ids=[token_ids], word_starts=word_starts)
            for tags, names, path in zip(
                layers, LAYERS, best_paths(scores, transitions), strict=True
            ):
                tags.extend(names[tag] for tag in path)
        return layers


def word_windows(tokenizer: Tokenizer, sentence: str) -> Iterator[tuple[list[int], list[int]]]:
    """Token ids, and where each word starts among them, in stretches that the encoder can take."""
    first, last = tokenizer.encode("").ids
    token_ids, starts = [first], []
    for start, end in word_ranges(sentence):
        # Some characters have no piece, but every word needs a position.
        pieces = tokenizer.encode(sentence[start:end], add_special_tokens=False).ids[:8] or [last]
        starts.append(len(token_ids))
        token_ids += pieces
        if len(token_ids) >= _WINDOW_PIECES:
            yield [*token_ids, last], starts
            token_ids, starts = [first], []
    if starts:
        yield [*token_ids, last], starts


def best_paths(scores: Floats, transitions: Floats) -> list[list[int]]:
    """Viterbi for all layers at once: scores are (words, layers, tags), ends included."""
    best, steps = scores[0], []
    for word_scores in scores[1:]:
        options = best[:, :, None] + transitions
        steps.append(options.argmax(axis=1).tolist())
        best = options.max(axis=1) + word_scores
    paths = [[int(tag)] for tag in np.argmax(best, axis=1)]
    for step in reversed(steps):
        for path, previous in zip(paths, step, strict=True):
            path.append(previous[path[-1]])
    return [path[::-1] for path in paths]
