"""The parts that the models share. Padding never changes a result."""

from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn

SIZE = 64

_DROPOUT = 0.1
_NEVER = -1e4


class Text(NamedTuple):
    """A batch of texts, padded on the right. `present` is false on the padding."""

    token_ids: Tensor
    vectors: Tensor
    present: Tensor


class BiLstm(nn.Module):
    """Two one-way LSTMs: packed sequences are slow on a CPU, and awkward in ONNX."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.onward = nn.LSTM(inputs, SIZE // 2, batch_first=True)
        self.backward = nn.LSTM(inputs, SIZE // 2, batch_first=True)

    def forward(self, vectors: Tensor, present: Tensor) -> Tensor:
        mirror = (present.sum(1, keepdim=True) - present.long().cumsum(1))[..., None]
        backward = self.backward(_rows(vectors, mirror))[0]
        return torch.cat([self.onward(vectors)[0], _rows(backward, mirror)], -1)

    def last_states(self, vectors: Tensor, present: Tensor) -> Tensor:
        states = self(vectors, present)
        last = _rows(states, present.sum(1)[:, None, None] - 1)
        return torch.cat([last[:, 0, : SIZE // 2], states[:, 0, SIZE // 2 :]], -1)


def feed_forward(*sizes: int) -> nn.Sequential:
    layers = ((nn.Linear(a, b), nn.ReLU(), nn.Dropout(_DROPOUT)) for a, b in pairwise(sizes))
    return nn.Sequential(*(part for layer in layers for part in layer))


def classifier(*sizes: int) -> nn.Sequential:
    # Legal texts pool to much the same vector. Left uncentred, training settles on one answer.
    return nn.Sequential(nn.BatchNorm1d(sizes[0]), feed_forward(*sizes), nn.Linear(sizes[-1], 1))


def compared(first: Tensor, second: Tensor) -> Tensor:
    return torch.cat([first, second, first - second, first * second], -1)


def attended(scores: Tensor, vectors: Tensor, present: Tensor) -> Tensor:
    """For each row of `scores`, the mean of `vectors` weighted by its softmax."""
    return scores.masked_fill(~present[:, None], _NEVER).softmax(-1) @ vectors


def sums(vectors: Tensor, groups: Tensor) -> Tensor:
    """One sum for each row of `groups`, which flags its tokens."""
    # Normalised, so that a text's length doesn't drown its words.
    return nn.functional.layer_norm(groups.float() @ vectors, [SIZE])


def total(vectors: Tensor, present: Tensor) -> Tensor:
    return sums(vectors, present[:, None])[:, 0]


def mean_and_most(vectors: Tensor, present: Tensor) -> Tensor:
    flags = present[..., None]
    mean = (vectors * flags.float()).sum(1) / flags.float().sum(1)
    return torch.cat([mean, vectors.masked_fill(~flags, _NEVER).amax(1)], -1)


def _rows(vectors: Tensor, positions: Tensor) -> Tensor:
    return vectors.gather(1, positions.expand(-1, -1, vectors.shape[2]))
