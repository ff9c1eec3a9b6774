"""The one tagger, with layers for several tasks."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
from tokenizers import Tokenizer

from inference.decoding import Decoder, chain_states
from inference.errors import LawbotError
from inference.runtime import Floats
from inference.spans import RULE, Part, Range, Span, rule_spans, tags_to_parts, word_ranges
from inference.tagger_input import (
    MOST_FEATURES,
    Encoded,
    Integers,
    Layout,
    Words,
    batches,
    encode,
    graph_inputs,
)

_MOST_WORDS = 300
_ITEM = re.compile(r"[:;—] {0,2}(?:(?:and|or) )?(?=\((?:[a-z]{1,2}|[ivx]{1,5}|\d{1,2})\) )")


class Graph(Protocol):
    tokenizer: Tokenizer

    def run(self, **inputs: Any) -> list[Floats]: ...


class Tagger:
    def __init__(self, graph: Graph, batch_tokens: int = 1536) -> None:
        self._graph, self._batch_tokens = graph, batch_tokens
        _, transitions, described = graph.run(
            token_ids=[[0, 0]], word_starts=[[1]], features=[[[0] * MOST_FEATURES]]
        )
        self.layout = Layout.model_validate_json(described.tobytes())
        self.tasks = {layer.task for layer in self.layout.layers}
        self._decoders = {
            task: Decoder(chain_states(self.layout, [task]), transitions) for task in self.tasks
        }

    def tag(self, sentence: str) -> tuple[Span, ...]:
        return self.spans([sentence])[0]

    def spans(self, sentences: Sequence[str]) -> list[tuple[Span, ...]]:
        return [rule_spans(parts) for parts in self.parts(RULE, sentences)]

    def parts(self, task: str, sentences: Sequence[str]) -> list[tuple[Part, ...]]:
        """What the task finds in each sentence, in order. An inline list is read item by item."""
        stretches = [(i, words) for i, text in enumerate(sentences) for words in _items(text)]
        texts = [Words([sentences[i][a:b] for a, b in words]) for i, words in stretches]
        found: list[list[Part]] = [[] for _ in sentences]
        for (i, words), layers in zip(stretches, self.tags(task, texts), strict=True):
            found[i] += [part for tags in layers.values() for part in tags_to_parts(words, tags)]
        return [
            tuple(sorted(parts, key=lambda part: (part.ranges[0][0], -part.ranges[-1][1])))
            for parts in found
        ]

    def tags(self, task: str, sentences: Sequence[Words]) -> list[dict[str, list[str]]]:
        """Each word's tag in each of the task's layers."""
        if task not in self.tasks:
            raise LawbotError(f"This bundle's tagger wasn't trained to find {task} spans.")
        depths = self.layout.depths(task)
        layers = [self.layout.layers[depth] for depth in depths]
        cut = [(i, piece) for i, sentence in enumerate(sentences) for piece in _pieces(sentence)]
        encoded = encode(self._graph.tokenizer, self.layout, [piece for _, piece in cut])
        found: list[dict[str, list[str]]] = [{one.name: [] for one in layers} for _ in sentences]
        for (i, _), paths in zip(cut, self.paths(encoded, [task]), strict=True):
            for layer, path in zip(layers, paths.T[depths].tolist(), strict=True):
                found[i][layer.name] += [layer.tags[tag] for tag in path]
        return found

    def paths(self, sentences: Sequence[Encoded], tasks: Collection[str]) -> list[Integers]:
        """The numbers of each sentence's best tags for these tasks, as (words, all layers)."""
        found: dict[int, Integers] = {}
        layers = len(self.layout.layers)
        for batch in batches([len(one.token_ids) for one in sentences], self._batch_tokens):
            inputs = graph_inputs([sentences[i] for i in batch])
            lengths = np.count_nonzero(inputs["word_starts"], axis=1)
            # Each pass of a cascade settles one more layer.
            for _ in range(layers if self.layout.cascade else 1):
                scores = self._graph.run(**inputs)[0]
                paths = np.sum([self._decoders[t].best_tags(scores, lengths) for t in tasks], 0)
                if self.layout.cascade:
                    inputs["features"][..., -layers:] = paths
            found |= {i: path[:n] for i, path, n in zip(batch, paths, lengths, strict=True)}
        return [found[i] for i in range(len(sentences))]


def _items(text: str) -> Iterator[list[Range]]:
    """The words of a lead-in and of each item, as the labels have them."""
    cuts = [item.end() for item in _ITEM.finditer(text)]
    for start, end in pairwise([0, *(cuts if len(cuts) > 1 else []), len(text)]):
        yield [(start + a, start + b) for a, b in word_ranges(text[start:end])]


def _pieces(sentence: Words) -> Iterator[Words]:
    """A very long sentence is cut after a semicolon, or else a comma, where there is one."""
    words, start = sentence.words, 0
    while start < len(words):
        end = start + _MOST_WORDS
        if end < len(words):
            places = range(start + _MOST_WORDS // 3, end)
            end = 1 + max(places, key=lambda i: (words[i] == ";", words[i] == ",", i))
        yield Words(words[start:end], [column[start:end] for column in sentence.columns])
        start = end
